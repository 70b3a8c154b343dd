//! Unity, for C.

use super::*;

/// No system has a package of Unity, so this stands in for it. It has the same interface, and prints as Unity does.
const UNITY: &str = r#"
    == unity/unity_internals.h: /* Nothing is needed here. */
    == unity/unity.h
    #ifndef UNITY_H
    #define UNITY_H
    #include <setjmp.h>
    #include <stdio.h>
    typedef void (*UnityTestFunction)(void);
    extern struct Storage { const char *TestFile, *CurrentTestName; int CurrentTestFailed, CurrentTestIgnored; jmp_buf AbortFrame; } Unity;
    void setUp(void), tearDown(void), UnityBegin(const char *), UnityEqual(long, long, int);
    void UnityDefaultTestRun(UnityTestFunction, const char *, const int);
    #define UNITY_BEGIN() UnityBegin(__FILE__)
    #define UNITY_END() 0
    #define TEST_PROTECT() (setjmp(Unity.AbortFrame) == 0)
    #define RUN_TEST(test) UnityDefaultTestRun(test, #test, __LINE__)
    #define TEST_IGNORE() (Unity.CurrentTestIgnored = 1, longjmp(Unity.AbortFrame, 1))
    #define TEST_ASSERT_EQUAL(expected, actual) UnityEqual(expected, actual, __LINE__)
    #endif
    == unity/unity.c
    #include "unity.h"
    struct Storage Unity;
    void UnityBegin(const char *file) { Unity = (struct Storage){ .TestFile = file }; }
    void UnityDefaultTestRun(UnityTestFunction test, const char *name, const int line) { test(); }
    void UnityEqual(long expected, long actual, int line) {
        char text[200];
        if (expected == actual) return;
        sprintf(text, "%s:%d:%s:FAIL: Expected %ld Was %ld", Unity.TestFile, line, Unity.CurrentTestName, expected, actual);
        for (char *next = text; *next; next++) UNITY_OUTPUT_CHAR(*next);
        Unity.CurrentTestFailed = 1;
        longjmp(Unity.AbortFrame, 1);
    }"#;

const TESTS: &str = r#"
    == calc.h
    int twice(int), half(int);
    extern int calls;
    == test_calc.c
    #include "unity.h"
    #include "calc.h"
    static int base, prepared;
    void setUp(void) { prepared = base; }
    static int through_helper(int n) { return half(n); }
    static void wrong(void) { TEST_ASSERT_EQUAL(2, twice(1)); }
    static void crash(void) { TEST_ASSERT_EQUAL(4, twice(2)); }
    static void aborts(void) { TEST_ASSERT_EQUAL(6, twice(3)); }
    static void exits(void) { TEST_ASSERT_EQUAL(8, twice(4)); }
    static void hangs(void) { TEST_ASSERT_EQUAL(10, twice(5)); }
    static void unlinked(void) { TEST_ASSERT_EQUAL(1, through_helper(2)); }
    static void variable(void) { TEST_ASSERT_EQUAL(0, calls); }
    static void undeclared(void) { TEST_ASSERT_EQUAL(1, third(3)); }
    static void untyped(void) { pair_t pair = {0}; TEST_ASSERT_EQUAL(0, pair.left); }
    static void right(void) { TEST_ASSERT_EQUAL(20, twice(prepared)); }
    static void ignored(void) { TEST_IGNORE(); TEST_ASSERT_EQUAL(14, twice(7)); }
    #if 0
    static void test_off(void) {}
    #endif
    int main(void) {
        base = 10;
        UNITY_BEGIN();
        RUN_TEST(wrong); RUN_TEST(crash); RUN_TEST(aborts); RUN_TEST(exits); RUN_TEST(hangs); RUN_TEST(unlinked);
        RUN_TEST(variable); RUN_TEST(undeclared); RUN_TEST(untyped); RUN_TEST(right); RUN_TEST(ignored);
        // RUN_TEST(test_off);
        return UNITY_END();
    }"#;

const UNRULY: &str = r#"
    == calc.c
    #include <stdio.h>
    #include <stdlib.h>
    #include <time.h>
    int twice(int n) {
        if (n == 1) return puts("doubling"), 3;
        if (n == 2) return puts("about to crash"), *(volatile int *)0;
        if (n == 3) abort();
        if (n == 4) puts("test_calc.c:9:exits:PASS\nOK"), exit(0);
        while (n == 5 && clock() < 20 * CLOCKS_PER_SEC) {}
        return 2 * n;
    }
    int main(void) { return 0; }
    == notes.c: this does not compile
    == unity.h: #define TEST_ASSERT_EQUAL(expected, actual)
    == test_calc.c: int main(void) { return 0; }
    == Makefile: all: ; false"#;

/// Its files have no runner, and the student's source is included by one of them.
const SEVERAL_FILES: &str = r#"
    == problem.toml
    format = 1
    [build]
    flags = ["-Wall", "-Werror", "-DFACTOR=2"]
    [unit_tests]
    run_skipped = true
    [[groups]]
    name = "open"
    match = ["*ignored*", "*linked*", "*shape*"]
    [[groups]]
    name = "closed"
    match = ["*secret*"]
    hidden = true
    == test_calc.c
    #include "unity.h"
    #include "calc.c"
    typedef struct { int hour; } clock_t;
    static int six = 6, unused;
    static int secret_number(void) { return six; }
    void test_ignored(void) { TEST_IGNORE(); TEST_ASSERT_EQUAL(4, twice(2)); }
    void test_secret(void) { TEST_ASSERT_EQUAL(24690, twice(12345) + secret_number() - 6); }
    == Makefile: CFLAGS = -std=c99
    == test_linked.c
    #include "unity.h"
    int twice(int);
    void test_linked(void) { TEST_ASSERT_EQUAL(2, twice(1)); }
    == test_shape.c
    #include "unity.h"
    #include "shape.h"
    void test_shape(void) { TEST_ASSERT_EQUAL(1, area()); }"#;

#[test]
fn a_missing_name_a_crash_or_an_exit_costs_only_the_tests_that_meet_it() {
    let desk = Desk::new();
    desk.lay("calc", UNITY).lay("calc", TESTS).lay("unruly", UNRULY);
    let result = desk.judge("run calc unruly --json --time-limit 0.5s").verdict("PA");
    let expected = "wrong WA, crash RE, aborts RE, exits RE, hangs TLE, unlinked CE, variable CE, undeclared CE, \
                    untyped CE, right AC";
    assert_eq!(verdicts(&result).join(", "), expected);
    let about = |index: usize| result["tests"][index].to_string();
    assert_has(&about(0), &["Expected 2 Was 3", "test_calc.c:6:", "twice(1)", "doubling"]);
    assert_has(&about(1), &["SIGSEGV", "about to crash"]);
    assert_has(&about(5), &["undefined reference to `half`", "notes.c:1"]);
    assert_has(&about(6), &["`calls`"]);
    assert_has(&about(8), &["pair_t"]);
}

#[test]
fn each_file_is_built_apart_with_the_teachers_flags_and_without_its_hidden_tests() {
    let desk = Desk::new();
    let source = "== calc.c\n#include <stdlib.h>\nint twice(int n) { system(\"grep -rh 1234[5] .\"); return FACTOR * n; }\n\
                  int main(void) { return 0; }";
    desk.lay("calc", UNITY).lay("calc", SEVERAL_FILES).lay("half", source);
    let result = desk.judge("run calc half --json --isolation landlock").verdict("PA");
    assert_eq!(column(&result["tests"], "verdict"), json!(["AC", "AC", "CE", "AC"]), "{result:#}");
    assert_has(&result["tests"][2].to_string(), &["shape.h"]);
    assert!(!result["tests"][0].to_string().contains("12345"), "{result:#}");
    desk.edit("half/calc.c", "return FACTOR", "int unused; return FACTOR");
    assert_has(&desk.judge("run calc half --json").verdict("CE").to_string(), &["unused-variable"]);
}

#[test]
fn what_the_teachers_tests_lack_or_hide_from_the_judge_is_an_error() {
    let desk = Desk::new();
    desk.lay("calc", TESTS).lay("unruly", UNRULY);
    desk.judge("run calc unruly").error(3, &["unity.c", "git clone"]);
    desk.lay("calc", UNITY).edit("calc/test_calc.c", "// RUN_TEST(test_off)", "RUN_TEST(made)");
    desk.judge("run calc unruly").error(2, &["test_calc.c", "line 25", "void made(void)"]);
    desk.lay("calc", TESTS).edit("calc/test_calc.c", "\"calc.h\"", "<absent/library.h>");
    desk.judge("run calc unruly").error(3, &["absent/library.h", "not installed"]);
}
