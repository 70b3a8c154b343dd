//! The languages that are used only where they are installed.
//!
//! `scripts/install` leaves out the largest toolchains. With `dotnet`, `ghc`, `kotlinc` and `ocamlopt` installed, this
//! tries all: `cargo test --test cli optional_languages -- --include-ignored`.

use serde_json::json;

use crate::support::*;

/// The program in `fixtures/languages/ID` has several files, and its input tells it which verdict to earn.
fn earns_every_verdict(id: &str, broken: (&str, &str)) {
    let desk = Desk::new();
    for task in ["crash", "loop", "memory", "right", "wrong"] {
        desk.write(&format!("p/{task}.in"), format!("{task}\n")).write(&format!("p/{task}.ans"), "200000\n");
    }
    desk.copy(&format!("judge/tests/fixtures/languages/{id}"), "hw").write(broken.0, broken.1);
    // These share their extension with another language.
    let choice = if ["csharp", "pypy"].contains(&id) { format!("--language {id}") } else { String::new() };
    for tier in ["namespaces", "landlock"] {
        let options =
            format!("{choice} --isolation {tier} --time-limit 700ms --memory-limit 96MiB --all-tests --json");
        let result = desk.judge(&format!("run p hw {options}")).json();
        assert_eq!(result["language"], id);
        assert_eq!(
            column(&result["tests"], "verdict"),
            json!(["RE", "TLE", "MLE", "AC", "WA"]),
            "{result:#}"
        );
        let result = desk.judge(&format!("run p {} {options}", broken.0)).verdict("CE");
        assert_has(result["compile"]["log"].as_str().unwrap(), &[broken.0]);
    }
}

macro_rules! every_verdict {
    ($($(#[$attribute:meta])* $id:ident: $file:literal, $text:literal;)*) => {
        mod every_verdict_in_both_tiers {
            $(#[test] $(#[$attribute])*
            fn $id() {
                super::earns_every_verdict(stringify!($id), ($file, $text));
            })*
        }
    };
}

every_verdict! {
    bash: "a.sh", "if true; then\n";
    csharp: "a.cs", "class A { static void Main() { int x = \"\"; } }";
    go: "a.go", "package main\nfunc main() { missing() }";
    // The compiler accepts a unit, but makes no program of it.
    pascal: "a.pas", "unit a; interface implementation end.";
    php: "a.php", "<?php echo (;";
    pypy: "a.py", "print(";
    ruby: "a.rb", "def a(";
    #[ignore = "needs dotnet"] dotnet: "a.cs", "Console.WriteLine(missing);";
    #[ignore = "needs ghc"] haskell: "a.hs", "main = missing";
    #[ignore = "needs kotlinc"] kotlin: "a.kt", "fun main(args: Array<String>) { missing() }";
    #[ignore = "needs ocamlopt"] ocaml: "a.ml", "let () = missing ()";
}

#[test]
fn a_newer_version_in_go_mod_hides_no_mistake() {
    let desk = Desk::new();
    desk.lay("hw", "== go.mod\nmodule hw\ngo 1.99.1\n== main.go\npackage main\nfunc main() { misspelt() }");
    assert_has(
        desk.run_once("hw", "--no-cache").verdict("CE")["compile"]["log"].as_str().unwrap(),
        &["misspelt"],
    );
}

/// A desk on whose machine Go is not installed.
fn without_go() -> Desk {
    let desk = Desk::with_system_python();
    desk.write("config.toml", "[languages.go]\ncompile = ['no-such-go']");
    desk
}

#[test]
fn files_beside_a_program_change_nothing() {
    let desk = without_go();
    desk.lay("hw", "== a.py: print('L')\n== run.sh: echo R\n== main.sh: echo R\n== main.go: func main() {}");
    std::os::unix::fs::symlink("/nowhere", desk.path("hw/build.sh")).unwrap();
    desk.write("hw/huge.rb", "#".repeat(9 << 20));
    let result = desk.run_once("hw", "").verdict("WA");
    assert_eq!(json!([result["language"], result["compile"]["reason"]]), json!(["python", null]));
    assert_eq!(desk.run_once("hw", "--entry run.sh").verdict("AC")["language"], "bash");

    // A program in an installed language counts only if it does better.
    desk.write("hw/huge.rb", "puts 'R'");
    assert_eq!(desk.run_once("hw", "").verdict("AC")["language"], "ruby");
    desk.write("hw/a.py", "print('R')");
    assert_eq!(desk.run_once("hw", "").verdict("AC")["language"], "python");
}

#[test]
fn a_class_may_mix_languages_and_scripts() {
    let desk = without_go();
    desk.lay(
        "in",
        "== ann/a.py.txt: print('R')
         == ann/run.sh: exit 1
         == bob/a.py: print('R')
         == cy/a.rb.txt: puts 'R'
         == di/a.sh: echo R",
    );
    std::os::unix::fs::symlink("/nowhere", desk.path("in/bob/build.sh")).unwrap();
    let class = desk.judge("grade sokoban in --data one --out out --json").json();
    assert_eq!(column(&class["students"], "verdict"), json!(["AC", "AC", "AC", "AC"]), "{class:#}");
}

#[test]
fn a_program_whose_compiler_is_missing_is_not_judged_by_the_script_beside_it() {
    let desk = without_go();
    desk.lay("hw", "== main.go: func main() {}\n== run.sh: go run .");
    desk.run_once("hw", "").error(3, &["cannot judge Go", "sudo apt install golang-go"]);
}

#[test]
fn of_two_compilers_for_one_extension_the_installed_one_is_used() {
    let desk = Desk::new();
    let config = |csharp: &str, dotnet: &str| {
        let table = |id, program| {
            format!("[languages.{id}]\ncompile = []\nrun = ['{program}', '{{folder}}/{{entry}}']\n")
        };
        table("csharp", csharp) + &table("dotnet", dotnet)
    };
    desk.write("a.cs", "R");
    for (csharp, dotnet, options, id) in [
        ("cat", "cat", "", "dotnet"),
        ("cat", "no-such-dotnet", "", "csharp"),
        ("cat", "no-such-dotnet", "--language C#", "csharp"),
        ("no-such-mono", "cat", "--language csharp", "dotnet"),
    ] {
        desk.write("config.toml", config(csharp, dotnet));
        assert_eq!(desk.run_once("a.cs", options).verdict("AC")["language"], id);
    }
}

#[test]
fn a_problem_can_ask_for_an_optional_language() {
    let desk = Desk::with_system_python();
    desk.lay(
        ".",
        "== p/problem.toml
         title = 'P'
         languages = ['pypy']
         groups = [{ name = 'all' }]
         == p/testdata/all/1.in
         == p/testdata/all/1.ans: pypy
         == hw/a.py: import sys; print(sys.implementation.name)
         == hw/a.sh: echo pypy",
    );
    desk.write("config.toml", "[languages.python2]\noptional = true\nextensions = ['py']\nrun = ['python2']");
    assert_eq!(desk.judge("run p hw --json").verdict("AC")["language"], "pypy");
    desk.edit("p/problem.toml", "'pypy'", "'bash'");
    assert_eq!(desk.judge("run p hw --json").verdict("AC")["language"], "bash");
    desk.edit("p/problem.toml", "'bash'", "'pypy', 'python'");
    assert_eq!(desk.judge("run p hw --json").verdict("WA")["language"], "python");
}

#[test]
fn a_language_of_the_users_own_takes_nothing_from_an_optional_one() {
    let desk = Desk::new();
    let table =
        |id: &str, more: &str| format!("[languages.{id}]\n{more}\nrun = ['cat', '{{folder}}/{{entry}}']\n");
    let go = table("go", "extensions = ['go']");
    let shell = table("moves", "name = 'Bash'\nextensions = ['moves']");
    let ruby = table("jruby", "extensions = ['rb']");
    desk.write("config.toml", [go, shell, ruby].concat());
    for (file, options, id) in
        [("a.go", "", "go"), ("a.txt", "--language bash", "moves"), ("a.rb", "", "jruby")]
    {
        assert_eq!(desk.write(file, "R").run_once(file, options).verdict("AC")["language"], id);
    }
}

#[test]
fn doctor_lists_a_missing_language_and_finds_no_fault_in_it() {
    let desk = Desk::new();
    let others = ["c", "cpp", "java", "javascript", "python", "rust"];
    let config = others.map(|id| format!("[languages.{id}]\ncompile = []\nrun = ['true']\n")).concat();
    desk.write("config.toml", config).write("bin/empty", "");
    for program in ["true", "bash"] {
        std::os::unix::fs::symlink(format!("/bin/{program}"), desk.path(&format!("bin/{program}"))).unwrap();
    }
    let mut doctor = desk.command(&["doctor"]);
    doctor.env("PATH", desk.path("bin"));
    let words =
        ["bash        ok", "go          absent  to add it: sudo apt install golang-go", "Ready to judge"];
    desk.reply(doctor, "").prints(0, &words);
}
