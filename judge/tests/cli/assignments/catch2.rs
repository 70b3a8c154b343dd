//! Catch2, for C++. Its driver takes long to compile, so one test has all that needs it.

use super::*;

const TESTS: &str = r#"
    == calc_test.cpp
    #define CATCH_CONFIG_MAIN
    #include "catch.hpp"
    #include "calc.h"
    struct Ten { int value = 10; };
    template <class T> int doubled(T number) { return number.doubled(); }
    #define DOUBLES(n) TEST_CASE("doubles " #n) { CHECK(twice(n) == 2 * n); }
    TEST_CASE("wrong, \"quoted\" [1]") { SECTION("of one") { INFO("small"); REQUIRE(twice(1) == 2); } }
    TEST_CASE("crash") { CHECK(twice(2) == 4); }
    TEST_CASE("throws") { CHECK(twice(3) == 6); }
    DOUBLES(4)
    TEST_CASE("unlinked") { CHECK(half(2) == 1); }
    TEST_CASE("undeclared") { CHECK(third(3) == 1); }
    TEST_CASE("in a template") { CHECK(doubled(Number{}) == 0); }
    SCENARIO("right", "[weight=3]") { THEN("it doubles") { CHECK(twice(6) == 12); } }
    TEST_CASE_METHOD(Ten, "fixture") { CHECK(twice(value) == 20); }
    TEMPLATE_TEST_CASE("types", "", int, long) { CHECK(twice(TestType(7)) == 14); }
    TEST_CASE("hidden tag", "[.slow]") { CHECK(absent()); }
    #if defined(EXERCISM_RUN_ALL_TESTS)
    TEST_CASE("later") {}
    #endif"#;

const UNRULY: &str = r#"
    == calc.h
    int twice(int), half(int);
    struct Number {};
    == calc.cpp
    #include <cstdlib>
    #include <stdexcept>
    int twice(int n) {
        if (n == 2) return *(volatile int *)0;
        if (n == 3) throw std::runtime_error("not three");
        if (n == 4) std::exit(0);
        return n == 1 ? 3 : 2 * n;
    }
    int main() {}
    == catch.hpp: #define CHECK(condition)"#;

#[test]
fn each_kind_of_test_case_has_its_own_verdict() {
    let desk = Desk::new();
    desk.lay("calc", TESTS).lay("unruly", UNRULY);
    let result = desk.judge("run calc unruly --json").verdict("PA");
    let expected = "wrong, \"quoted\" [1] WA; crash RE; throws RE; DOUBLES(4) RE; unlinked CE; undeclared CE; \
                    in a template CE; Scenario: right AC; fixture AC; types AC";
    assert_eq!(verdicts(&result).join("; "), expected);
    assert_eq!(result["score"], 5.0);
    let about = |index: usize| result["tests"][index].to_string();
    assert_has(&about(0), &["REQUIRE( twice(1) == 2 ) failed: 3 == 2", "calc_test.cpp:7", "of one", "small"]);
    assert_has(&about(2), &["not three"]);
    assert_has(&about(4), &["`half(int)`"]);
    assert_has(&about(5), &["third"]);
}

#[test]
fn a_missing_framework_or_an_unclear_condition_is_an_error() {
    let desk = Desk::new();
    desk.lay("calc", TESTS).lay("unruly", UNRULY);
    desk.edit("calc/calc_test.cpp", "defined(EXERCISM_RUN_ALL_TESTS)", "__cplusplus > 201703L");
    desk.judge("run calc unruly").error(2, &["calc_test.cpp", "line 18", "cannot tell"]);
    desk.write("calc/problem.toml", "format = 1\n[build]\nflags = ['-nostdinc']\n[unit_tests]\n");
    desk.judge("run calc unruly").error(3, &["catch2/catch.hpp", "apt install catch2"]);
}
