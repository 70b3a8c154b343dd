//! A regrade that meets a changed or a broken validator, which no bundled one can be made into.
//!
//! It has a `main` of its own, since the judge starts its own executable as the fork server.

use std::fs;
use std::path::Path;
use std::time::Duration;

use judge_classroom::{Request, Summary, Work, grade};
use judge_engine::{Builtins, Catalog, Config, Fault, Generator, Options, Solver, Validation, Validator};

/// Accepts the one word, and breaks down on any other unless that is `no`.
struct Word(&'static str);

impl Validator for Word {
    fn read_input(&self, input: &[u8]) -> Result<Vec<u8>, Fault> {
        Ok(input.to_vec())
    }

    fn validate(&self, _: &[u8], _: Option<&[u8]>, output: &[u8]) -> Result<Validation, Fault> {
        let mut validation = Validation::default();
        validation.accepted = output.trim_ascii() == self.0.as_bytes();
        let works = validation.accepted || output == b"no\n";
        if works { Ok(validation) } else { Err(Fault::Failed("crashed on the secret".to_owned())) }
    }

    fn revision(&self) -> &str {
        self.0
    }
}

impl Generator for Word {
    fn generate(&self, _: u64, _: &[String]) -> Result<Vec<u8>, Fault> {
        unreachable!("the problem has no generator")
    }
}

impl Solver for Word {
    fn solve(&self, _: &[u8], _: Option<Duration>) -> Result<Vec<u8>, Fault> {
        unreachable!("the problem has no reference")
    }
}

fn grade_with(top: &Path, word: &'static str) -> Summary {
    let catalog = Catalog::new(&[], Builtins::default().with_puzzle("word", Word(word)));
    let mut request = Request::default();
    request.hand_ins = top.join("in");
    request.out = top.join("out");
    let config = Config::load(Some(&top.join("config.toml"))).unwrap();
    grade(&config, &catalog.find(&top.join("word")).unwrap(), &Options::default(), &request, &|_| {}).unwrap()
}

fn main() {
    judge_engine::serve_if_supervisor();
    let top = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        fs::create_dir_all(top.path().join(name).parent().unwrap()).unwrap();
        fs::write(top.path().join(name), text).unwrap();
    };
    write(
        "config.toml",
        "cache.size = '0'\nlanguages.shell = { extensions = ['sh'], run = ['sh', '{folder}/{entry}'] }",
    );
    write("word/problem.toml", "title = 'Word'\nvalidator.builtin = 'word'\ngroups = [{ name = 'all' }]");
    write("word/testdata/all/a.in", "secret\n");
    write("in/ann.sh", "echo yes");
    write("in/bob.sh", "echo no");
    let scores = |summary: &Summary| summary.students.iter().map(|student| student.score).collect::<Vec<_>>();
    assert_eq!(scores(&grade_with(top.path(), "yes")), [Some(1.0), Some(0.0)]);

    write("in/cy.sh", "echo maybe");
    let second = grade_with(top.path(), "no");
    assert_eq!(scores(&second), [Some(1.0), Some(1.0), None]);
    let failed = Work::Failed("test all/a: the validator: crashed on the secret".to_owned());
    assert_eq!(
        second.students.iter().map(|student| &student.work).collect::<Vec<_>>(),
        [&failed, &Work::Judged(1), &failed]
    );
    assert!(!fs::read_to_string(top.path().join("out/feedback/cy.html")).unwrap().contains("secret"));
    println!("a_broken_validator_costs_no_mark ... ok");
}
