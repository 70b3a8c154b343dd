//! pytest and unittest.

use std::collections::BTreeMap;

use super::{Framework, Plan, Teacher, without_lines};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::paths::{folder_of, inside};
use crate::problem::Case;
use crate::python_modules;
use crate::submission::{Layout, placed};

/// The modules that both drivers use.
const SHARED: [(&str, &str); 3] = [
    (".judge/judge_report.py", include_str!("judge_report.py")),
    (".judge/judge_listing.py", include_str!("judge_listing.py")),
    (".judge/judge_gradescope.py", include_str!("judge_gradescope.py")),
];
const DRIVER: &str = ".judge/judge_driver.py";
const SETTINGS: &str = ".judge/settings.json";
const LISTING: &str = ".judge/listing.json";

pub(super) const PYTEST: Python = Python { driver: include_str!("judge_pytest.py") };
pub(super) const UNITTEST: Python = Python { driver: include_str!("judge_unittest.py") };

pub(super) struct Python {
    driver: &'static str,
}

/// What a driver is told about the assignment.
#[derive(serde::Serialize)]
struct Settings<'a> {
    files: Vec<&'a String>,
    /// The modules that students write. Packages are left out, since their own modules must still be found.
    expected: Vec<&'a String>,
    /// The folders in which modules are looked for.
    search_path: Vec<&'a str>,
    libraries: BTreeMap<&'a str, &'a str>,
    runs_skipped: bool,
}

impl Framework for Python {
    /// Listing imports the tests, and they import the students' modules. The teacher's solution stands in for those
    /// if there is one. Otherwise placeholders do, or the starter code if the list depends on real values.
    fn list(&self, teacher: &Teacher) -> Result<Vec<Case>> {
        let assignment = teacher.assignment;
        let if_any = |files: &Tree| (!files.is_empty()).then(|| placed(files.clone(), "", assignment));
        let empty = assignment.expected.iter().map(|path| (path.clone(), Vec::new())).collect();
        let choices = [if_any(&assignment.solution), Some(empty), if_any(&assignment.starter)];
        let mut log = String::new();
        for stand_ins in choices.into_iter().flatten() {
            let parts = [&assignment.fallback, &stand_ins, &assignment.provided];
            let mut files: Tree = parts.into_iter().flat_map(Tree::clone).collect();
            files.extend(self.files(teacher, teacher.tests.files.iter().collect()));
            match teacher.build(files, &format!("python3 -B {DRIVER} {LISTING}"))? {
                Ok(built) => {
                    let cases = serde_json::from_slice(&built.product(LISTING)?);
                    return cases
                        .map_err(|error| teacher.fault("", format!("its tests cannot be listed: {error}")));
                }
                Err(messages) => log = messages,
            }
        }
        Err(match regex!(r"(?m)^JUDGE_MISSING (\S+)").captures(&log) {
            Some(missing) => Error::Toolchain(format!(
                "the tests need the Python package {0}, which is not installed\nTo install it: {1} -m pip install {0}",
                &missing[1],
                teacher.programs.problem.libraries.interpreter().unwrap_or("python3".into()).display()
            )),
            None => teacher.fault("", format!("its tests cannot be listed:\n{}", log.trim_end())),
        })
    }

    /// A class must not be left without a body.
    fn without(&self, text: &str, cases: &[&Case]) -> String {
        without_lines(text, cases, |line| format!("{}pass", &line[..line.len() - line.trim_start().len()]))
    }

    fn plan(&self, teacher: &Teacher, _: &Layout, cases: &[&Case]) -> Result<Plan> {
        let is_wanted = |file: &&String| cases.iter().any(|case| case.file == **file);
        let files = self.files(teacher, teacher.tests.files.iter().filter(is_wanted).collect());
        Ok(Plan { files, script: String::new(), command: format!("python3 -B {DRIVER}") })
    }
}

impl Python {
    /// The driver, with its settings for these files of tests.
    fn files(&self, teacher: &Teacher, tests: Vec<&String>) -> Tree {
        let assignment = teacher.assignment;
        let is_package = |folder: &str| {
            let marker = inside(folder, "__init__.py");
            assignment.expected.contains(&marker) || assignment.fallback.contains_key(&marker)
        };
        let own = assignment.expected.iter().map(|path| folder_of(path)).filter(|folder| !is_package(folder));
        let search_path = ["", "src"].into_iter().chain(own).collect();
        let expected = assignment.expected.iter().filter(|path| !path.ends_with("__init__.py")).collect();
        let settings = Settings {
            files: tests,
            expected,
            search_path,
            libraries: python_modules::libraries().collect(),
            runs_skipped: teacher.tests.runs_skipped,
        };
        let sources = SHARED.into_iter().chain([(DRIVER, self.driver)]);
        let mut files: Tree = sources.map(|(path, text)| (path.to_owned(), text.into())).collect();
        files.insert(SETTINGS.to_owned(), serde_json::to_vec(&settings).unwrap_or_default());
        files
    }
}
