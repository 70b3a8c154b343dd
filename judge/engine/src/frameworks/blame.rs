//! Finds the unit tests on whose lines a compiler or a linker reports errors.

use std::collections::BTreeMap;

use crate::problem::Case;

/// The compiler's errors, by the ids of the cases that they concern.
pub(crate) type Blamed = BTreeMap<String, String>;

/// An error belongs to the first line of a case that it names.
pub(super) fn by_lines(log: &str, cases: &[&Case]) -> Blamed {
    let mut blamed = Blamed::new();
    for error in errors(log) {
        let mut places = regex!(r"([^\s:]+):(\d+)").captures_iter(&error);
        let owners = places.find_map(|place| {
            let line: usize = place[2].parse().ok()?;
            let has_it = |case: &&&Case| {
                case.lines.contains(&line) && format!("/{}", &place[1]).ends_with(&format!("/{}", case.file))
            };
            Some(Vec::from_iter(cases.iter().filter(has_it))).filter(|owners| !owners.is_empty())
        });
        for case in owners.unwrap_or_default() {
            blamed.entry(case.id.clone()).or_default().push_str(&error);
        }
    }
    blamed
}

/// Splits a log of GCC, javac or rustc into its errors. Each has the indented lines and the notes that follow it.
pub(super) fn errors(log: &str) -> Vec<String> {
    let mut errors: Vec<String> = Vec::new();
    let mut is_in_error = false;
    for line in log.split_inclusive('\n') {
        let is_continuation = regex!(r"^\s|^\d+ +\||^\.\.\.|^(?:note|help)|: note: ").is_match(line);
        if !is_continuation {
            is_in_error = regex!(r"(?:^|: )(?:fatal )?error\b|undefined reference").is_match(line);
            errors.extend(is_in_error.then(String::new));
        }
        if let Some(error) = errors.last_mut().filter(|_| is_in_error) {
            error.push_str(line);
        }
    }
    errors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_blames_the_case_on_whose_lines_it_is_and_a_warning_none() {
        let case = |id: &str, lines| Case { id: id.into(), file: "t/a.c".into(), lines, ..Case::default() };
        let cases = [case("one", 3..6), case("two", 6..9), case("three", 9..12)];
        let log = "t/a.c:4:1: warning: unused\n    4 | x\n./t/a.c:6:2: error: no `f`\n    6 | f()\n\
                   other/t/b.c:10: error: x\nerror[E0425]: no g\n --> t/a.c:11:5\n";
        let expected = [
            ("three", "error[E0425]: no g\n --> t/a.c:11:5\n"),
            ("two", "./t/a.c:6:2: error: no `f`\n    6 | f()\n"),
        ];
        let expected = expected.map(|(id, errors)| (id.to_owned(), errors.to_owned()));
        assert_eq!(by_lines(log, &Vec::from_iter(&cases)), expected.into());
    }
}
