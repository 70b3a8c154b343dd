//! The cache of builds.

use std::path::PathBuf;

use super::*;

fn entries(desk: &Desk) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(desk.cache()).into_iter().map(|entry| entry.unwrap().path().to_owned());
    files.filter(|path| path.is_file()).collect()
}

#[track_caller]
fn was_cached(desk: &Desk, submission: &str, options: &str) -> bool {
    desk.run_once(submission, options).verdict("AC")["compile"]["cached"].as_bool().unwrap()
}

#[test]
fn a_build_is_reused_only_for_the_same_sources_flags_and_tier() {
    let desk = Desk::new();
    desk.write(
        "s/a.c",
        "#include <stdio.h>\n#include \"move.h\"\n#warning kept\nint main(void) { puts(MOVE); }",
    );
    desk.write("s/move.h", "#define MOVE \"R\"");
    assert!(!was_cached(&desk, "s", "--no-cache") && entries(&desk).is_empty());
    assert!(!was_cached(&desk, "s", "") && was_cached(&desk, "s", "--time-limit 3s"));
    assert_has(&desk.run_once("s", "").verdict("AC")["compile"].to_string(), &["a.c:3", "kept"]);
    assert!(!was_cached(&desk, "s", "--isolation none"));
    desk.write("config.toml", "[languages.c]\ncompile = ['gcc', '-o', '{out}/program', '{sources}']");
    assert!(!was_cached(&desk, "s", ""));
    desk.write("s/move.h", "#define MOVE \"L\"").run_once("s", "").verdict("WA");
}

#[test]
fn a_new_compiler_builds_anew_even_behind_an_unchanged_script() {
    let desk = Desk::new();
    let language = format!(
        "[languages.x]\nextensions = ['x']\ncompile = [{}, '{{out}}']\nrun = ['cat', '{{out}}/move']",
        desk.quoted("x/bin/xc")
    );
    let script =
        ". \"${0%/bin/*}/lib/release\"; [ \"$1\" = --version ] && echo $version || echo $move > \"$1/move\"";
    desk.write("config.toml", language)
        .write("a.x", "")
        .write("x/lib/release", "version=1 move=R")
        .write_script("x/bin/xc", script);
    assert!(!was_cached(&desk, "a.x", "") && was_cached(&desk, "a.x", ""));
    desk.write("x/lib/release", "version=2 move=L").run_once("a.x", "").verdict("WA");
    desk.write_script("x/bin/xc", &script.replace("$move", "R")).run_once("a.x", "").verdict("AC");
}

#[test]
fn a_build_that_holds_its_own_path_is_not_kept() {
    let desk = Desk::new();
    let language = "extensions = ['x']\ncompile = ['sh', '-c', 'echo cat {folder}/{entry} > {out}/run']\nrun = ['sh', '{out}/run']";
    desk.write("config.toml", format!("[languages.x]\n{language}")).write("a.x", "R");
    assert!(!was_cached(&desk, "a.x", "") && !was_cached(&desk, "a.x", ""));
}

#[test]
fn a_damaged_or_unusable_cache_only_costs_time() {
    let desk = Desk::new();
    was_cached(desk.write("a.c", RIGHT_IN_C), "a.c", "");
    let [entry] = &entries(&desk)[..] else { panic!("one build is one file") };
    let good = std::fs::read(entry).unwrap();
    let flipped = good
        .iter()
        .enumerate()
        .map(|(index, &byte)| if index == good.len() / 2 { !byte } else { byte })
        .collect();
    for damaged in [vec![], good[..good.len() / 2].to_vec(), flipped] {
        std::fs::write(entry, damaged).unwrap();
        assert!(!was_cached(&desk, "a.c", "") && was_cached(&desk, "a.c", ""));
    }
    std::fs::set_permissions(entry.parent().unwrap(), std::fs::Permissions::from_mode(0o777)).unwrap();
    assert!(!was_cached(&desk, "a.c", ""));
    for settings in ["folder = 'a.c/not-a-folder'", "size = '0'"] {
        assert!(!was_cached(desk.write("config.toml", format!("[cache]\n{settings}")), "a.c", ""));
    }
}

#[test]
fn a_tilde_in_the_folder_is_the_home_folder() {
    let desk = Desk::new();
    desk.write("a.c", RIGHT_IN_C).write("config.toml", "[cache]\nfolder = '~/builds'");
    let mut command = desk.run_command("a.c", "");
    command.env("HOME", desk.path("home"));
    desk.reply(command, "").verdict("AC");
    assert!(desk.path("home/builds").is_dir() && !desk.path("~").exists());
}

#[test]
fn judges_share_a_bounded_cache_and_may_be_killed() {
    let desk = Desk::new();
    desk.write("config.toml", "[cache]\nsize = '50KiB'");
    let names: Vec<String> = (0..6).map(|number| format!("{number}.c")).collect();
    for name in &names {
        desk.write(name, RIGHT_IN_C);
    }
    let doomed: Vec<Child> = names.iter().map(|name| desk.start_run(name, "")).collect();
    let spared: Vec<Child> = names.iter().map(|name| desk.start_run(name, "")).collect();
    for mut judge in doomed {
        std::thread::sleep(Duration::from_millis(120));
        judge.kill().and_then(|()| judge.wait()).unwrap();
    }
    for output in spared.into_iter().map(|judge| judge.wait_with_output().unwrap()) {
        assert!(output.status.success(), "{output:?}");
    }
    wait_until(|| desk.temporary_files().is_empty());
    assert!(!was_cached(desk.write("last.c", RIGHT_IN_C), "last.c", ""));
    let sizes: Vec<u64> = entries(&desk).iter().map(|entry| entry.metadata().unwrap().len()).collect();
    assert!(sizes.len() >= 2 && sizes.iter().sum::<u64>() <= 50 * 1024, "{sizes:?}");
}

#[test]
fn a_judge_that_is_killed_as_its_folder_appears_leaves_none() {
    let desk = Desk::new();
    desk.write_c("sleep(20)");
    for _ in 0..20 {
        let mut judge = desk.start_run("a.c", "");
        let started = std::time::Instant::now();
        while desk.temporary_files().is_empty() {
            assert!(started.elapsed() < Duration::from_secs(60), "it made no folder");
        }
        judge.kill().and_then(|()| judge.wait()).unwrap();
        wait_until(|| desk.temporary_files().is_empty());
    }
}

in_both_tiers! {
    fn a_header_is_precompiled_once_and_cannot_be_changed(desk) {
        // With -H the compiler lists what it reads, and marks a precompiled header. A small one keeps this quick.
        let compile = "['g++', '-H', '-I{precompiled}', '-o', '{out}/program', '{sources}']";
        desk.write("config.toml", format!("[languages.cpp]\nprecompiled_header = 'cstdio'\ncompile = {compile}"));
        let log = |start: &str, verdict: &str| {
            desk.write("a.cpp", format!("{start}\n#include <cstdio>\n#include <cstdio>\nint main() {{ std::puts(\"R\"); }}"));
            desk.run_once("a.cpp", "").verdict(verdict)["compile"]["log"].as_str().unwrap().to_owned()
        };
        assert!(log("", "AC").starts_with("! precompiled/cstdio.gch"));
        assert!(!log("#define _GLIBCXX_CSTDIO 1\n#include <stdio.h>\n#define std", "AC").contains("! precompiled"));
        log("not C++", "CE");

        let header = entries(desk).into_iter().max_by_key(|entry| entry.metadata().unwrap().len()).unwrap();
        let good = std::fs::read(&header).unwrap();
        std::fs::write(&header, &good[..good.len() / 2]).unwrap();
        assert!(!log("// after damage", "AC").contains("! precompiled"));
        assert!(log("// made anew", "AC").starts_with("! precompiled"));

        let attack = "cat {precompiled}/cstdio.gch >/dev/null && ! echo >> {precompiled}/cstdio.gch";
        let compile = format!("['sh', '-c', '[ {{entry}} = precompiled.h ] && echo header > {{out}}/made || eval \"$0\"', '{attack}']");
        desk.write("config.toml", format!("[languages.cpp]\nprecompiled_header = 'cstdio'\ncompile = {compile}\nrun = ['echo', 'R']"));
        assert_has(&log("", "AC"), &["cannot create precompiled/cstdio.gch"]);
    }
}
