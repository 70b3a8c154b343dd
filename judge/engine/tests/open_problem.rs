//! The released methods of `OpenProblem` that the judge itself does not call.
//!
//! It has a `main` of its own, since the judge starts its own executable as the fork server.

use std::fs;
use std::sync::Arc;

use judge_engine::internal::OpenProblem;
use judge_engine::{Builtins, Catalog, Config, Options};

fn main() {
    judge_engine::serve_if_supervisor();
    let top = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        fs::create_dir_all(top.path().join(name).parent().unwrap()).unwrap();
        fs::write(top.path().join(name), text).unwrap();
    };
    write("config.toml", "cache.size = '0'");
    write("p/problem.yaml", "limits: {time_limit: 1}");
    write("p/problem_statement/problem.en.pdf", "%PDF-1.4");
    for (test, input, answer) in [("sample/1", "1\n", "2\n"), ("secret/1", "3\n", "6\n")] {
        write(&format!("p/data/{test}.in"), input);
        write(&format!("p/data/{test}.ans"), answer);
    }
    let config = Config::load(Some(&top.path().join("config.toml"))).unwrap();
    let problem = Catalog::new(&[], Builtins::default()).find(&top.path().join("p")).unwrap();
    let open = OpenProblem::open(Arc::new(config), problem, &Options::default(), None, &[]).unwrap();

    let samples =
        open.samples().unwrap().into_iter().map(|(input, answer)| [input.text, answer.unwrap().text]);
    assert_eq!(Vec::from_iter(samples), [["1\n", "2\n"]]);
    assert_eq!(open.pdf().unwrap().unwrap(), b"%PDF-1.4");
    println!("an_open_problem_gives_its_samples_and_its_pdf ... ok");
}
