//! Whole trees of files as submissions, and what the service keeps from students or must outlive.

use super::*;

#[test]
fn only_the_optional_languages_that_are_installed_are_offered() {
    let site = Site::sqlite();
    site.desk
        .write("config.toml", site.desk.read("config.toml") + "[languages.go]\ncompile = ['no-such-go']\n");
    let _server = site.serve("");
    let student = site.student("ann");
    let offered = column(&student.get("problems/twice").ok()["languages"], "id").to_string();
    assert!(offered.contains("\"ruby\"") && !offered.contains("\"go\""), "{offered}");
    let post = |name: &str, text: &str| {
        student
            .post("submissions", &json!({ "problem": "twice", "files": [{ "name": name, "content": text }] }))
    };
    post("a.go", "package main").error(422, &["Go, which is not installed"]);
    assert_eq!(student.result(post("a.rb", "puts 2 * gets.to_i").id(), "AC")["language"], "ruby");
}

fn submit(site: &Site, student: &User, path: &str) -> Reply {
    site.run(&["submit", "twice", path, "--json", "--server", &student.base, "--token", &student.token])
}

#[test]
fn data_files_arrive_byte_for_byte() {
    let site = Site::sqlite();
    let _server = site.serve("");
    let student = site.student("bo");
    site.desk.write("own/a.sh", "read n; echo $((n * $(od -An -j3 -tu1 data/factor.bin)))");
    site.desk.write("own/data/factor.bin", b"\xff\r\n\x02").write("own/film.dat", vec![0; 3 << 20]);
    assert_eq!(submit(&site, &student, "own").verdict("AC")["compile"]["left_out"], json!(["film.dat"]));
    let stored = json!({ "name": "data/factor.bin", "content": "/w0KAg==", "encoding": "base64" });
    assert_eq!(student.get("submissions/1/files").ok()["files"][1], stored);

    let damaged =
        json!({ "problem": "twice", "files": [{ "name": "a.sh", "content": "?", "encoding": "base64" }] });
    student.post("submissions", &damaged).error(400, &["a.sh is not Base64"]);
}

#[test]
fn the_samples_choose_the_program_and_a_tie_is_told_to_the_student() {
    let site = Site::sqlite();
    let server = site.serve("");
    let student = site.student("bo");
    site.desk.write("own/main.py", "print('a plot')").write("own/b.sh", RIGHT);
    assert_eq!(submit(&site, &student, "own").verdict("AC")["compile"]["entry"], "b.sh");
    assert_eq!(student.submission(1)["language"], "shell");

    site.desk.write("own/c.sh", TELLTALE);
    submit(&site, &student, "own").error(2, &["own: it has 2 entry points: b.sh, c.sh", "--entry"]);
    assert_eq!(student.submission(2)["score"], Value::Null);
    assert_eq!(server.logged("cannot judge; giving it back"), [Value::Null; 0]);
}

#[test]
fn a_check_shows_a_student_the_references_answer_only_if_the_problem_allows_it() {
    let site = Site::sqlite();
    site.desk.write("twice/solve.sh", RIGHT).edit(
        "twice/problem.toml",
        "groups",
        "reference.program = 'solve.sh'\ngroups",
    );
    let _server = site.serve("");
    let teacher = site.teacher();
    let student = site.student("bo");
    let check = |user: &User| {
        user.post("problems/twice/check", &json!({ "input": "3535\n", "output": "1" }))
            .with(200, &["WA"])
            .text
            .contains("7070")
    };
    assert_eq!([check(&student), check(&teacher)], [false, true]);
    site.desk.edit("twice/problem.toml", "title", "reveal_answers = true\ntitle");
    teacher.post("reload", &json!({})).ok();
    assert!(check(&student));
}

#[test]
fn a_server_outlives_a_clean_up_of_its_temporary_folder() {
    let site = Site::sqlite();
    // Without its script, this checker would exit with the status that rejects.
    site.desk.write(
        "twice/check.py",
        "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())",
    );
    site.desk.edit(
        "twice/problem.toml",
        "groups",
        "validator = { program = 'check.py', protocol = 'testlib' }\ngroups",
    );
    let temporary = site.desk.write("scratch/.keep", "").path("scratch");
    let student = site.student("bo");
    let mut command =
        site.desk.command(&["serve", "twice", "--listen", &site.address, "--database", &site.database]);
    command.env("TMPDIR", &temporary);
    let server = Process::of(command);
    server.wait_for("listening");
    student.judged(RIGHT, "AC");
    for (number, only) in ["-mindepth 1", "-type f", ""].into_iter().enumerate() {
        let cleaned = std::process::Command::new("find")
            .arg(&temporary)
            .args(only.split_whitespace())
            .arg("-delete")
            .status();
        assert!(cleaned.unwrap().success());
        let run = json!({ "files": [{ "name": "a.sh", "content": RIGHT }], "stdin": "4\n" });
        assert_eq!(student.post("runs?wait=true", &run).json()["result"]["stdout"], "8\n");
        student.judged(&format!("{RIGHT} # {number}"), "AC");
    }
}
