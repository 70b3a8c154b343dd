//! Makes other people's text safe to show, and formats numbers.

/// Escapes every character of `text` that could steer a terminal or reorder a line.
pub fn plain(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' => safe.push(character),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => safe.extend(character.escape_unicode()),
            _ if character.is_control() => safe.push_str(&format!("\\x{:02x}", u32::from(character))),
            _ => safe.push(character),
        }
    }
    safe
}

/// Like [`plain`], for a place where a line break could forge another line.
pub fn one_line(text: &str) -> String {
    plain(text).replace('\n', "\\n").replace('\t', " ")
}

/// Changes text so that no spreadsheet takes it for a formula, even one that splits lines at semicolons.
pub fn inert(text: &str) -> String {
    let guard = |part: &str| match part.trim_start_matches([' ', '"']).starts_with(['=', '+', '@', '-']) {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    one_line(text).split(';').map(guard).collect::<Vec<_>>().join(";")
}

/// Writes a number with its noun, like `1 test` or `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A score, with at most two decimals.
pub fn points(score: f64) -> String {
    ((score * 100.0).round() / 100.0).to_string()
}

/// Writes `12/20`, or the score alone where there is no maximum.
pub fn out_of(score: f64, max: Option<f64>) -> String {
    points(score) + &max.map_or(String::new(), |max| format!("/{}", points(max)))
}

/// Names a test on one line, with its title if it has one.
#[doc(hidden)]
pub fn label(name: &str, title: Option<&str>) -> String {
    one_line(&title.map_or(name.to_owned(), |title| format!("{name}: {title}")))
}

/// Lists the first names on one line, and says how many more there are.
#[doc(hidden)]
pub fn some_of(names: &[String]) -> String {
    const MOST: usize = 12;
    let listed = one_line(&names[..names.len().min(MOST)].join(", "));
    if names.len() > MOST { format!("{listed} and {} more", names.len() - MOST) } else { listed }
}

/// Says that the times of the tests with these `names` cannot be trusted, unless there are none.
#[doc(hidden)]
pub fn busy_machine(names: &[String]) -> Option<String> {
    let doubt = "The machine was busy, so a time near the limit cannot be trusted";
    (!names.is_empty()).then(|| format!("{doubt}: {}.", some_of(names)))
}

/// Says in sentences what the judge has decided about a submission's files.
#[doc(hidden)]
pub fn choices(compilation: &judge_engine::Compilation) -> Vec<String> {
    let entry = &compilation.entry;
    let entry = compilation.reason.iter().map(|why| format!("{entry} was taken for the program: {why}."));
    let names = compilation.left_out.join(", ");
    entry.chain((!names.is_empty()).then(|| format!("There was no room for these files: {names}."))).collect()
}
