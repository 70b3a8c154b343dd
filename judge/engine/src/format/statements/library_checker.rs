//! Obeys the commands in Library Checker's `task.md`, such as `@{lang.en}` and `@{param.N_MAX}`.

use std::collections::BTreeSet;

use judge_statement::NEXT_SAMPLE;
use regex_lite::Regex;

use crate::config::SETTINGS_LIMIT;
use crate::location::Location;

pub(super) const SETTINGS: &str = "info.toml";
/// A longer value is not filled in, so that the parameters cannot multiply the statement's size.
const LONGEST_VALUE: usize = 100;

fn command() -> &'static Regex {
    regex!(r"@\{(lang|keyword|param|example)\.([\w.-]{1,100})\}")
}

pub(super) fn languages(text: &str) -> BTreeSet<String> {
    let named = command().captures_iter(text).filter(|found| &found[1] == "lang" && &found[2] != "end");
    named.map(|found| found[2].to_owned()).collect()
}

/// Gives the statement in one language, of the problem in the folder `top`. A command that is not known stays.
pub(super) fn markdown(text: &str, language: Option<&str>, top: &Location) -> String {
    let parameters = parameters(top).unwrap_or_default();
    let mut markdown = String::new();
    let mut is_shown = true;
    let mut copied = 0;
    for found in command().captures_iter(text) {
        let whole = found.get(0).expect("it is the whole match");
        let name = &found[2];
        let value = match &found[1] {
            "lang" => Some(String::new()),
            "keyword" => heading(name).map(str::to_owned),
            "param" => parameters.get(name).map(in_tex).filter(|value| value.len() <= LONGEST_VALUE),
            _ => Some(NEXT_SAMPLE.to_owned()),
        };
        if is_shown {
            markdown += &text[copied..whole.start()];
            markdown += value.as_deref().unwrap_or(whole.as_str());
        }
        copied = whole.end();
        if &found[1] == "lang" {
            is_shown = name == "end" || Some(name) == language;
            // The command's own line is no empty line of the text.
            copied += usize::from(text[copied..].starts_with('\n'));
        }
    }
    if is_shown { markdown + &text[copied..] } else { markdown }
}

fn parameters(top: &Location) -> Option<toml::Table> {
    let text = top.join(SETTINGS).read(SETTINGS_LIMIT).ok()?.into_string().ok()?;
    text.parse::<toml::Table>().ok()?.remove("params")?.as_table().cloned()
}

fn heading(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "statement" => "Statement",
        "constraints" => "Constraints",
        "input" => "Input",
        "output" => "Output",
        "sample" => "Samples",
        _ => return None,
    })
}

/// A large round number is written as a power.
fn in_tex(value: &toml::Value) -> String {
    match *value {
        toml::Value::Integer(number) if number > 0 && number % 100_000 == 0 => {
            let digits = number.to_string();
            let factor = digits.trim_end_matches('0');
            let power = format!("10^{{{}}}", digits.len() - factor.len());
            if factor == "1" { power } else { format!("{factor} \\times {power}") }
        }
        toml::Value::Integer(number) if number > 100_000 && number.count_ones() == 1 => {
            format!("2^{{{}}}", number.ilog2())
        }
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Float(number) => number.to_string(),
        ref other => other.as_str().unwrap_or("?").to_owned(),
    }
}
