//! Infers the language of a pasted program. A wrong guess may cost an attempt, so each sign must be a clear one.

use judge_engine::{LanguageSummary, regex};

/// Only this many characters are examined.
const EXAMINED: usize = 20_000;

/// Gives the id of the language, or `None` if the student has to say.
pub(super) fn language_of(text: &str, languages: &[LanguageSummary]) -> Option<String> {
    if let [only] = languages {
        return Some(only.id.clone());
    }
    let with_ending = |ending: &str| languages.iter().find(|own| own.endings.iter().any(|own| own == ending));
    let ending = ending_of(text)?;
    // Most programs in C are also programs in C++.
    let language = with_ending(ending).or_else(|| with_ending("cpp").filter(|_| ending == "c"));
    language.map(|language| language.id.clone())
}

/// Tells whether the text has a clear sign that it is not in the language with this `id`.
pub(super) fn rules_out(text: &str, id: &str, languages: &[LanguageSummary]) -> bool {
    let Some((ending, language)) = ending_of(text).zip(languages.iter().find(|own| own.id == id)) else {
        return false;
    };
    !language.endings.iter().any(|own| own == ending || (ending == "c" && own == "cpp"))
}

/// The first sign that is found decides, so a sign comes after those of the languages that may also show it.
fn ending_of(text: &str) -> Option<&'static str> {
    let text = &text.chars().take(EXAMINED).collect::<String>();
    let signs = [
        ("php", regex!(r"(?m)^<\?php")),
        ("py", regex!(r"^#!.*python")),
        ("sh", regex!(r"^#!.*\b(ba)?sh\b")),
        ("js", regex!(r"^#!.*\bnode\b")),
        ("rb", regex!(r"^#!.*\bruby\b")),
        ("cpp", regex!(r"(?m)^[ \t]*(# *include *<(\w+|bits/.*)>|using namespace \w)")),
        ("c", regex!(r#"(?m)^[ \t]*# *include *[<"]"#)),
        ("go", regex!(r"(?m)^func main\(\)")),
        ("kt", regex!(r"(?m)^fun main\(")),
        ("cs", regex!(r"(?m)^using System\b|\bConsole\.(Write|Read)")),
        ("java", regex!(r"(?m)^import java\w?\..*;|\bvoid main *\( *(final )?String|\bSystem\.out\.print")),
        ("rs", regex!(r"(?m)^(pub )?fn \w+|^use std::")),
        ("hs", regex!(r"(?m)^main *:: *IO")),
        ("ml", regex!(r"(?m)^let \(\) =")),
        ("pas", regex!(r"(?im)^end\.\s*$")),
        ("py", regex!(r"(?m)^[ \t]*(def \w+\(.*:|from [\w.]+ import .*)[ \t]*$")),
        ("js", regex!(r#"\bconsole\.log\(|= require\(['"]|\bprocess\.std(in|out)\b"#)),
        ("rb", regex!(r"(?m)^[ \t]*puts [^(=]|\bgets\.(chomp|to_i|split)")),
        ("py", regex!(r"(?m)\binput\(\)|\bsys\.std(in|out)\b|^print\(.*\)[ \t]*$")),
    ];
    let (ending, _) = signs.into_iter().find(|(_, sign)| sign.is_match(text))?;
    // A program in C++ may include only C's headers.
    let of_cpp = regex!(concat!(
        r"(?m)\w::\w|\b(constexpr|nullptr|static_cast)\b|= *new \w|^[ \t]*(template *<|class \w|namespace \w|public:)",
        r"|\b(int|long|char|double|bool|auto) *& *\w+ *[,):=]"
    ));
    Some(if ending == "c" && of_cpp.is_match(text) { "cpp" } else { ending })
}

#[test]
fn a_clear_sign_names_the_language() {
    let cases = [
        ("#include <stdio.h>\nint main(void) { puts (\"a\"); }", Some("c")),
        ("#include <stdio.h>\nvoid swap(int &a, int &b);", Some("cpp")),
        ("#include<bits/stdc++.h>", Some("cpp")),
        ("class A { public static void main(String[] a) {} }", Some("java")),
        ("using System;\nclass A { static void Main(String[] a) {} }", Some("cs")),
        ("fn main() {\nprint!(\"a\")\n}", Some("rs")),
        ("# include the last one\nprint(2 * int(input()))", Some("py")),
        ("const fs = require('fs');\nprint(1)", Some("js")),
        ("def twice(n)\n  2 * n\nend\nputs twice(gets.to_i)", Some("rb")),
        ("#!/usr/bin/env bash\npython3 -c 'print(input())'", Some("sh")),
        ("echo 8", None),
        ("int solve(int n) { return n; }", None),
    ];
    for (text, ending) in cases {
        assert_eq!(ending_of(text), ending, "{text}");
    }
}
