//! Compilers are confined and limited too, and toolchains work wherever they are installed.

use super::*;

/// The language's id, a file's name, and a program with a gap for statements.
const PROGRAMS: [(&str, &str, &str, &str); 6] = [
    ("c", "a.c", "#include <stdio.h>\nint main(void) {\n%\n}", "puts(\"R\");"),
    ("cpp", "Übung 1 (2).cc", "#include <cstdio>\nint main() {\n%\n}", "std::puts(\"R\");"),
    ("rust", "my answer.rs", "\nfn main() {\n%\n}", "println!(\"R\");"),
    (
        "java",
        "Tally-1.java",
        "package a.b;\npublic class Tally { public static void main(String[] a) {\n%\n} }",
        "System.out.println('R');",
    ),
    ("python", "A.PY", "\n\n%\n", "print('R')"),
    ("javascript", "a.js", "\n\n%\n", "console.log('R');"),
];

#[track_caller]
fn compile_error(desk: &Desk, name: &str, text: &str) -> String {
    desk.write(name, text).run_once(name, "").verdict("CE")["compile"]["log"].as_str().unwrap().to_owned()
}

/// Judges with `folder` first in `PATH`, and `home` as the home folder.
fn run_from_home(desk: &Desk, submission: &str, folder: &str) -> Reply {
    let mut command = desk.run_command(submission, "");
    command
        .env("HOME", desk.path("home"))
        .env("PATH", format!("{}:/usr/bin:/bin", desk.path(folder).display()));
    desk.reply(command, "")
}

#[test]
fn a_syntax_error_is_a_compile_error_with_its_line() {
    let desk = Desk::new();
    for (language, name, frame, _) in PROGRAMS {
        let result = desk.write(name, frame.replace('%', "= ) (")).run_once(name, "").verdict("CE");
        let log = result["compile"]["log"].as_str().unwrap();
        assert!(log.contains(":3") || log.contains("line 3"), "{language}: {log}");
        assert!(!log.contains("build-"), "{log}");
        assert_eq!((&result["score"], &result["tests"][0]["verdict"]), (&0.into(), &"SKIP".into()));
    }
}

in_both_tiers! {
    fn each_language_runs_from_a_windows_editors_file_and_again_from_the_cache(desk) {
        for (language, name, frame, statement) in PROGRAMS {
            let saved = ways_of_saving(&frame.replace('%', statement)).swap_remove(2);
            desk.write(name, &saved);
            for is_cached in [false, true] {
                let result = desk.run_once(name, "").verdict("AC");
                let found = serde_json::json!([result["language"], result["isolation"], result["compile"]["cached"]]);
                assert_eq!(found, serde_json::json!([language, desk.tier(), is_cached]));
            }
            assert_eq!(std::fs::read(desk.path(name)).unwrap(), saved);
        }
    }

    fn a_folder_is_compiled_whatever_litter_it_holds(desk) {
        desk.write("c/main.c", "#include \"move.h\"\nint main(void) { move(); }").write("c/include/move.h", "void move(void);");
        desk.write("c/move.c", "#include <stdio.h>\nvoid move(void) { puts(\"R\"); }");
        for litter in ["README.md", "move.o", "a.out", "main.c~", ".main.c.swp", "__MACOSX/._main.c"] {
            desk.write(&format!("c/{litter}"), "not C");
        }
        desk.expect("c", "", "AC", "");
        desk.write("j/Start.java", "package p; public class Go { public static void main(String[] a) { Move.go(); } }");
        desk.write("j/Move.java", "package p; class Move { static void go() { System.out.print('R'); } }").expect("j", "", "AC", "");
    }

    fn a_compiler_is_stopped_at_its_limits(desk) {
        desk.write("config.toml", "[compile_limits]\nmemory = '128MiB'\noutput = '1MiB'");
        // The limit on address space only bounds this test, should the judge's fail.
        let mut bounded = desk.run_command("zero.c", "");
        bounded = desk.wrapped(&["sh", "-c", "ulimit -v 2000000; exec \"$@\"", "sh"], &bounded);
        let log = desk.write("zero.c", "#include \"/dev/zero\"").reply(bounded, "").verdict("CE")["compile"].to_string();
        assert_has(&log, &["the compiler was stopped", "128 MiB"]);
        let large = "char data[3 << 20] = {1}; int main(int count) { return data[count]; }";
        assert_has(&compile_error(desk, "large.c", large), &["larger than the 1 MiB allowed"]);

        desk.write("config.toml", "[compile_limits]\ntime = '0.5s'");
        let busy = "#![allow(long_running_const_eval)]
            const N: u64 = { let mut n = 0; while n < 5_000_000 { n += 1 } n }; fn main() { print!(\"{N}\") }";
        assert_has(&compile_error(desk, "busy.rs", busy), &["the compiler was stopped", "0.5 s of CPU time"]);
    }

    fn megabytes_of_errors_are_shortened(desk) {
        let log = compile_error(desk, "many.c", &format!("#error {}\n", "wrong ".repeat(100)).repeat(2000));
        assert!(log.starts_with("many.c:1:") && log.contains("shortened") && log.len() < 17_000, "{log}");
    }

    fn a_compiler_cannot_read_an_answer_or_fill_the_disk(desk) {
        let answer = desk.write("one/a.ans", "R").quoted("one/a.ans");
        compile_error(desk, "a.rs", &format!("fn main() {{ print!(include_str!({answer})) }}"));
        compile_error(desk, "a.c", &format!("int main(void) {{ int R = 'R'; __builtin_putchar(\n#include {answer}\n); }}"));
        desk.run_once("a.c", "--isolation none").verdict("AC");

        let fill = "for i in $(seq 30); do head -c 20M /dev/zero > {out}/$i; done";
        desk.write("config.toml", format!("[languages.x]\nextensions = ['x']\ncompile = ['sh', '-c', '{fill}']\nrun = ['true']"));
        assert_has(&compile_error(desk, "a.x", ""), &["filled its folder", "128 MiB"]);
    }

    fn a_missing_or_broken_toolchain_is_the_judges_error(desk) {
        desk.write("a.c", RIGHT_IN_C).write("a.py", "print('R')");
        let mut command = desk.run_command("a.c", "");
        command.env("PATH", desk.path("bin"));
        desk.reply(command, "").error(3, &["cannot judge C: `gcc` is not installed", "apt install gcc"]);
        for program in ["bin/gcc", "bin/python3"] {
            desk.write_script(program, "echo no version is chosen >&2\nexit 1");
        }
        run_from_home(desk, "a.c", "bin").error(3, &["its compiler fails on a correct program", "no version is chosen"]);
        run_from_home(desk, "a.py", "bin").error(3, &["`python3` does not work: no version is chosen"]);
    }

    fn a_toolchain_in_a_home_folder_works_and_shows_nothing_else_of_it(desk) {
        let real = desk.path("home/.tool/versions/1/bin/tool");
        desk.write_script("home/.tool/shims/tool", &format!("cat ~/.tool/token >/dev/null && echo {}", real.display()));
        desk.write_script(real.to_str().unwrap(), ". \"${0%/bin/*}/lib/standard.sh\"\n. \"$1\"");
        desk.write("home/.tool/versions/1/lib/standard.sh", "answer() { echo R; }");
        let language = "[languages.tool]\nextensions = ['tool']\nlocate = ['tool']\nrun = ['tool', '{folder}/{entry}']";
        let secrets = ["home/.ssh/key", "home/.tool/token", "home/.tool/versions/1/token"];
        let reads = secrets.map(|name| format!("cat {}\n", desk.write(name, "secret").quoted(name)));
        desk.write("config.toml", language).write("a.tool", reads.concat() + "ls ~; answer");
        run_from_home(desk, "a.tool", "home/.tool/shims").verdict("AC");

        // Directly in the home folder, only the program itself is the toolchain's.
        desk.write_script("home/bin/tool", ". \"$1\"").write("home/lib/answer", "R");
        desk.write("config.toml", language.replace("locate = ['tool']", "probe = 'true'"));
        desk.write("a.tool", format!("cat {}", desk.quoted("home/lib/answer")));
        run_from_home(desk, "a.tool", "home/bin").verdict("RE");
    }

    fn a_runtime_that_lacks_a_file_is_the_judges_error_until_the_config_names_it(desk) {
        desk.write("home/settings", "").write("a.tool", "echo R");
        desk.write_script("home/bin/tool", &format!("cat {} && . \"$1\"", desk.quoted("home/settings")));
        let language = "[languages.tool]\nextensions = ['tool']\nprobe = 'true'\nrun = ['tool', '{folder}/{entry}']";
        let result = run_from_home(desk.write("config.toml", language), "a.tool", "home/bin").verdict("JE");
        assert_has(&result["tests"][0].to_string(), &["cannot run a correct program", "`readable` under [languages.tool]"]);
        for mended in [format!("{language}\nreadable = ['~/settings']"), language.replace("}']", &format!("}}', {}]", desk.quoted("home/settings")))] {
            run_from_home(desk.write("config.toml", mended), "a.tool", "home/bin").verdict("AC");
        }
    }
}
