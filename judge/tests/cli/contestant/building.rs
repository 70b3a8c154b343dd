//! How `judge test` builds a source: with the user's own headers, with precompiled ones, and for debugging.

use super::*;

#[test]
fn debugging_names_the_line_of_each_kind_of_crash() {
    let desk = Desk::new();
    let files = r#"
        == lib/at.h
        #include <vector>
        int at(std::vector<int> &pair, int index) {
            return pair[index];
        }
        == a/a.cpp
        #include "../lib/at.h"
        #include <cstdio>
        int deep(int n) { volatile char room[1 << 16]; room[0] = 0; return deep(n) + room[0]; }
        int main() {
            std::vector<int> pair(2);
            int kind = getchar() - '0';
            fputs("a note\n", stderr);
            if (kind == 1) return at(pair, 2);
            if (kind == 2) return (new int[kind])[kind];
            if (kind == 3) return deep(0);
        }
        == a/b.cpp: another program, which does not compile
        == a/1.in: 1
        == a/2.in: 2
        == a/3.in: 3
        == a/4.in: 4
        == a/4.out
        == a/samples.toml: limits.memory = "16MiB""#;
    let result = desk.lay(".", files).judge("test a/a.cpp --debug --json").verdict("RE");
    let crashes = column(&result["tests"], "crash");
    assert_eq!(column(&crashes, "file"), json!(["lib/at.h", "a/a.cpp", "a/a.cpp", null]));
    assert_eq!(column(&crashes, "line"), json!([3, 9, 3, null]));
    assert_has(
        &result["tests"].to_string(),
        &["out-of-bounds index 2", "heap-buffer-overflow", "stack-overflow"],
    );
    let passed = "AC accepted: matches the answer\nStandard error:\n  a note\n";
    desk.judge("test a/a.cpp a/1.in a/4.in --debug")
        .prints(1, &["at lib/at.h:3: return pair[index];", passed]);
}

#[test]
fn the_first_standard_headers_are_precompiled_and_no_others() {
    let desk = Desk::new();
    desk.lay(".", "== 1.in\n== 1.out: 3\n== config.toml: languages.cpp.standards = ['c++11']");
    // With -H the compiler lists what it reads, and marks a precompiled header.
    let test = |includes: &str, verdict: &str| {
        desk.write(
            "a.cpp",
            format!("#include <cstdio>\n{includes}int main() {{ printf(\"%d\", CHAR_BIT - N); }}"),
        );
        desk.judge("test a.cpp --flag -H --flag -DN=5 --json").verdict(verdict)["compile"]["log"].to_string()
    };
    assert_has(&test("#include <climits>\n", "AC"), &["! precompiled/cstdio.gch"]);
    assert_has(&test("", "CE"), &["CHAR_BIT"]);
}

#[test]
fn python_gets_the_modules_that_it_imports() {
    let desk = Desk::with_system_python();
    let files = "== a.py: from lib import parts\n== lib/parts.py: 1 / 0\n== b.py: not Python at all\n== 1.in";
    desk.lay(".", files).judge("test a.py").prints(1, &["at lib/parts.py:1: 1 / 0"]);
}
