//! Each tree is a program that prints `R`, in the ways of its language and among things that it does not need.

use super::*;

/// Each tree comes with the file that must be taken for its entry.
#[track_caller]
fn assert_accepted(trees: &[(&str, &str)]) {
    for (entry, tree) in trees {
        let desk = Desk::with_system_python();
        let result = desk.lay("own", tree).run_once("own", "").verdict("AC");
        assert_eq!(result["compile"]["entry"], *entry, "{tree}");
    }
}

#[test]
fn c_is_built_from_what_its_entry_reaches() {
    assert_accepted(&[
        (
            "walk.c",
            r#"== walk.c
               #include <STDIO.H>
               #include "Parts\Step.h"
               int main(void) { putchar(step()); }
               == parts/step.h: int step(void);
               == parts/step.c
               int step(void) { return
               #include "../tables/letters.def"
               ; }
               == parts/step_old.c: int step(void) { return 'L' }
               == tables/letters.def: 'R'
               == tests/check_step.c: int step(void); int main(void) { return step() != 'R'; }"#,
        ),
        (
            "src/walk.c",
            r#"== src/walk.c
               #include <stdio.h>
               #ifdef TESTING
               int mock_puts(const char *);
               #define puts(text) mock_puts(text)
               #endif
               void draw(void);
               int main(void) {
               #ifdef WINDOW
                   draw();
               #endif
                   puts("R");
               }
               == src/window.c
               #include <SDL9/SDL.h>
               void draw(void) {}
               == test_kit/test_mocks.c
               #include <cmocka9.h>
               int mock_puts(const char *text) { return 0; }"#,
        ),
        (
            "main.cpp",
            r#"== main.cpp
               #include <fstream>
               #include <iostream>
               #include "board.hpp"
               int main() { std::string move; std::ifstream("data/moves.txt") >> move; std::cout << move[Board().first()]; }
               == board.hpp: struct Board { int first(); };
               == board.cpp
               #include "board.hpp"
               extern "C" int one(void);
               int Board::first() { return one(); }
               == one.c: int one(void) { int class = 1; return class; }
               == data/moves.txt: LR
               == sketch.cpp: this is no C++ yet"#,
        ),
    ]);
}

#[test]
fn the_newest_standard_is_used_and_older_programs_still_build() {
    assert_accepted(&[
        (
            "a.cpp",
            "== a.cpp\n#include <cstdio>\n#include <utility>\nenum class Move { R = 82 };\nint main() { putchar(std::to_underlying(Move::R)); }",
        ),
        ("a.cpp", "== a.cpp\n#include <cstdio>\nint main() { int concept = 82; putchar(concept); }"),
        ("a.cpp", "== a.cpp\n#include <cstdio>\nvoid go() throw(int) { puts(\"R\"); }\nint main() { go(); }"),
        ("a.c", "== a.c\n#include <stdio.h>\nint go() { return 82; }\nmain() { putchar(go(1)); return 0; }"),
        ("a.rs", "== a.rs: fn main() { let gen = 'R'; print!(\"{gen}\") }"),
    ]);
}

#[test]
fn rust_follows_cargo() {
    assert_accepted(&[(
        "bin/quick.rs",
        r#"== Cargo.toml
           [package]
           name = "box-pusher"
           edition = "2018"
           default-run = "quick"
           [dependencies]
           moves = { path = "src/moves" }
           == src/lib.rs: pub fn best() -> char { moves::RIGHT }
           == src/moves/Cargo.toml: package = { name = "moves" }
           == src/moves/src/lib.rs: pub const RIGHT: char = { let async = 'R'; async };
           == src/main.rs: fn main() { print!("RLR") }
           == src/bin/quick.rs: fn main() { print!("{}{}", box_pusher::best(), include_str!("../../end.txt")) }
           == end.txt
           == target/debug/build/made.rs: fn main() {}"#,
    )]);
    let desk = Desk::new();
    desk.lay("own", "== Cargo.toml\npackage = { name = 'a', edition = '2021' }\ndependencies = { rand = '0.8' }\n== src/main.rs: use rand::Rng; fn main() {}");
    assert_has(
        &desk.run_once("own", "").verdict("CE")["compile"]["log"].to_string(),
        &["the crate `rand` is not handed in"],
    );
}

#[test]
fn java_follows_maven_and_gradle() {
    assert_accepted(&[(
        "main/java/lab/Play.java",
        r#"== build.gradle: application { mainClass = 'lab.Play' }
           == src/main/java/lab/Play.java
           package lab;
           import lab.io.*;
           public class Play { public static void main(String[] a) throws Exception { Moves.print(); } }
           == src/main/java/lab/io/Moves.java
           package lab.io;
           public class Moves {
               public static void print() throws Exception { Moves.class.getResourceAsStream("/best").transferTo(System.out); }
               public static void main(String[] a) { System.out.print("RLR"); }
           }
           == src/main/java/lab/Window.java: package lab; class Window extends javafx.application.Application {}
           == src/main/resources/best: R
           == src/test/java/lab/PlayTest.java: package lab; import org.junit.Test; class PlayTest { @Test void plays() {} }
           == docs/search.js: document.title = "Javadoc""#,
    )]);
}

#[test]
fn python_runs_scripts_and_packages() {
    assert_accepted(&[
        (
            "__main__.py",
            "== pusher/__init__.py
             == pusher/__main__.py: from .moves import best; print(best)
             == pusher/moves.py: import json; best = json.load(open('moves.json'))[0]
             == moves.json: [\"R\"]",
        ),
        (
            "play.py",
            "== play.py: import moves; print(moves.best)
             == moves.py: best = 'R'
             == first try.py: def broken(:
             == test_play.py: import pytest, play
             == my-env/pyvenv.cfg: home = /usr/bin
             == my-env/bin/activate_this.py: print('L')
             == my-env/lib/python3.12/site-packages/six.py: print('L')",
        ),
    ]);
}

#[test]
fn node_follows_package_json() {
    assert_accepted(&[(
        "bin/go.js",
        r#"== package.json: { "type": "module", "scripts": { "start": "node bin/go.js" } }
           == bin/go.js: import best from "moves"; console.log(best);
           == index.js: console.log("RLR");
           == node_modules/moves/package.json: { "main": "all.js" }
           == node_modules/moves/all.js: module.exports = require("./best.json");
           == node_modules/moves/best.json: "R""#,
    )]);
}

#[test]
fn a_class_is_graded_from_whole_trees_too() {
    let desk = Desk::with_shell();
    desk.lay("p", "== 1.in: 1\n== 1.ans: R");
    let program = "test -e one/part.txt -a -e two/part.txt && cat move.txt";
    desk.zip(
        "class/ann.zip",
        &[("a.sh", program), ("one/part.txt", "-"), ("two/part.txt", "-"), ("move.txt", "R")],
    );
    desk.lay("class/venv", "== a.sh: cat move.txt\n== move.txt: R");
    assert_eq!(
        column(&desk.judge("grade p class --out out --json").json()["students"], "verdict"),
        serde_json::json!(["AC", "AC"])
    );
}
