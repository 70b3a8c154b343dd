//! The result of `judge doctor`.

use judge_engine::{Diagnosis, LanguageDiagnosis, Obstacle, show_size};

use super::{BAD, BOLD, DIM, GOOD, count, one_line, plain};

const NAME_WIDTH: usize = 11;

pub(crate) fn diagnosis(diagnosis: &Diagnosis) -> String {
    let mut text = format!("{BOLD}Confinement{BOLD:#}\n");
    for tier in &diagnosis.tiers {
        let state = if diagnosis.isolation == Some(tier.isolation) { "in use" } else { "ok" };
        let enforces = tier.enforces.iter().map(|&line| line.to_owned()).collect();
        text += &entry(tier.isolation.name(), state, enforces, tier.obstacle.as_ref());
    }
    text += &format!("\n{BOLD}Languages{BOLD:#}\n");
    for language in &diagnosis.languages {
        text += &entry(&language.id, "ok", lines(language), language.obstacle.as_ref());
    }
    text += &format!("\n{BOLD}Optional languages{BOLD:#}\n");
    text.extend(diagnosis.optional_languages.iter().map(optional_entry));
    let cache = one_line(&match &diagnosis.cache {
        Ok(cache) => {
            format!("{}: {} of {}", cache.folder.display(), show_size(cache.size), show_size(cache.bound))
        }
        Err(cause) => format!("none, so every submission is compiled anew: {cause}"),
    });
    format!("{text}\n{BOLD}Cache of builds{BOLD:#}\n  {cache}\n\n{}\n", conclusion(diagnosis))
}

/// A language that is not installed is no fault, and takes only one line.
fn optional_entry(language: &LanguageDiagnosis) -> String {
    let obstacle = language.obstacle.as_ref();
    if !language.is_absent {
        return entry(&language.id, "ok", lines(language), obstacle);
    }
    let fix = obstacle.and_then(|obstacle| obstacle.fix.as_deref());
    let advice = fix.map_or(String::new(), |fix| format!("to add it: {}", one_line(fix)));
    format!("  {:<NAME_WIDTH$} {DIM}absent{DIM:#}  {advice}\n", one_line(&language.id))
}

fn lines(language: &LanguageDiagnosis) -> Vec<String> {
    let start = language.fast_start.as_ref().map(|tried| match tried {
        Ok(()) => "tests start the fast way".to_owned(),
        Err(cause) => format!("each test starts afresh, which is slower: {}", one_line(cause)),
    });
    [about(language)].into_iter().chain(start).collect()
}

fn about(language: &LanguageDiagnosis) -> String {
    let program =
        language.program.as_ref().map(|path| format!("{DIM}{}{DIM:#}", one_line(&path.to_string_lossy())));
    let untried = (!language.was_tried).then(|| "(not run: it has no `probe`)".to_owned());
    let parts = [language.version.as_deref().map(one_line), program, untried];
    parts.into_iter().flatten().collect::<Vec<_>>().join("  ")
}

/// Lays out a name and its state. Beside them stands the obstacle if there is one, and otherwise the `lines`.
fn entry(name: &str, state: &str, mut lines: Vec<String>, obstacle: Option<&Obstacle>) -> String {
    let (style, state) = if obstacle.is_some() { (BAD, "fails") } else { (GOOD, state) };
    if let Some(Obstacle { cause, fix, .. }) = obstacle {
        let fix = fix.as_ref().map(|fix| format!("fix: {BOLD}{}{BOLD:#}", one_line(fix)));
        lines = plain(cause).lines().map(str::to_owned).chain(fix).collect();
    }
    let next_line = format!("\n{}", " ".repeat(NAME_WIDTH + 11));
    format!("  {:<NAME_WIDTH$} {style}{state:<6}{style:#}  {}\n", one_line(name), lines.join(&next_line))
}

fn conclusion(diagnosis: &Diagnosis) -> String {
    let failing = diagnosis.languages.iter().filter(|language| language.obstacle.is_some()).count();
    match diagnosis.isolation {
        None => format!(
            "{BAD}Submissions cannot be confined.{BAD:#} Mend a tier, or judge code that you trust with --isolation none."
        ),
        Some(_) if failing > 0 => format!("{BAD}{} cannot be judged.{BAD:#}", count(failing, "language")),
        Some(tier) => format!("{GOOD}Ready to judge{GOOD:#}, with isolation: {}", tier.name()),
    }
}
