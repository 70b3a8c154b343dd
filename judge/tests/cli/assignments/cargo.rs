//! The tests of `cargo test`.

use super::*;

const MANIFEST: &str = "
    == Cargo.toml
    [package]
    name = 'my-calc'
    edition = '2021'
    [features]
    extra = []";

const TESTS: &str = r#"
    == tests/calc.rs
    use my_calc::{half, twice};
    #[test] fn wrong() { assert_eq!(twice(1), 2); }
    #[test] fn panics() { assert_eq!(twice(2), 4); }
    #[test] fn exits() { assert_eq!(twice(3), 6); }
    #[test] fn aborts() { assert_eq!(twice(4), 8); }
    /// Needs what is not there.
    #[test] fn missing() { assert_eq!(half(2), 1); }
    #[test] #[ignore] fn ignored() { my_calc::absent(); }
    #[test] #[cfg(feature = "extra")] fn off() {}
    mod inner {
        #[test] #[should_panic(expected = "two")] fn expected() { my_calc::twice(2); }
        #[test] #[should_panic(expected = "other")] fn unexpected() { my_calc::twice(2); }
        #[test] #[should_panic] fn calm() { my_calc::twice(5); }
    }
    == tests/results.rs
    #[test] fn ok() -> Result<(), String> { Ok(assert_eq!(my_calc::twice(5), 10)) }
    #[test] fn err() -> Result<(), i32> { Err(my_calc::twice(5)) }"#;

const UNRULY: &str = r#"
    == src/lib.rs
    pub fn twice(n: i32) -> i32 {
        match n {
            1 => { println!("doubling"); 3 }
            2 => panic!("not two"),
            3 => { println!("test result: ok. 1 passed"); std::process::exit(0) }
            4 => std::process::abort(),
            _ => 2 * n,
        }
    }
    #[cfg(test)] mod tests { #[test] fn own() { absent() } }
    == build.rs: fn main() { panic!() }
    == Cargo.toml: not read"#;

const IN_THE_SOURCE: &str = "
    == src/tests.rs: #[test] fn apart() { assert_eq!(crate::twice(0), 0); }
    == src/main.rs
    fn twice(n: i32) -> i32 { n + n }
    fn main() {}
    #[cfg(test)]
    mod tests;
    #[cfg(test)]
    mod inline {
        use super::*;
        #[test] fn zero() { assert_eq!(twice(0), 0); }
        #[test] fn one() { assert_eq!(twice(1), 2); }
        #[test] fn missing() { assert_eq!(half(2), 1); }
    }";

#[test]
fn each_kind_of_test_has_its_own_verdict() {
    let desk = Desk::new();
    desk.lay("calc", MANIFEST).lay("calc", TESTS).lay("unruly", UNRULY);
    let result = desk.judge("run calc unruly --json").verdict("PA");
    assert_eq!(result["compile"]["entry"], "src/lib.rs");
    let expected = "wrong WA, panics RE, exits RE, aborts RE, missing CE, inner::expected AC, inner::unexpected WA, \
                    inner::calm WA, ok AC, err WA";
    assert_eq!(verdicts(&result).join(", "), expected);
    let about = |index: usize| result["tests"][index].to_string();
    assert_has(&about(0), &["left: 3, right: 2", "tests/calc.rs:2", "doubling"]);
    assert_has(&about(1), &["not two", "src/lib.rs:4"]);
    assert_has(&about(4), &["`half`"]);
    assert_has(&about(9), &["Err(10)"]);
    desk.lay("download", "== lib.rs: pub use rand::random as twice;");
    assert_has(
        &desk.judge("run calc download --json").verdict("CE").to_string(),
        &["rand", "none is downloaded"],
    );
}

#[test]
fn the_teachers_module_of_tests_takes_the_place_of_the_students() {
    let desk = Desk::new();
    let source = "== main.rs\nfn twice(n: i32) -> i32 { n }\nfn main() {}\n#[cfg(test)] mod tests { #[test] fn one() {} }";
    desk.lay("calc", MANIFEST).lay("calc", IN_THE_SOURCE).lay("own", source);
    let result = desk.judge("run calc own --json --isolation landlock").verdict("PA");
    assert_eq!(verdicts(&result), ["inline::zero AC", "inline::one WA", "inline::missing CE", "apart AC"]);
}

#[test]
fn a_crate_that_is_not_there_or_a_macro_that_makes_tests_is_an_error() {
    let desk = Desk::new();
    desk.lay("calc", MANIFEST).lay("unruly", UNRULY);
    desk.lay("calc", "== tests/calc.rs: #[test] fn five() { assert_eq!(my_calc::twice(five::FIVE), 10); }");
    desk.edit("calc/Cargo.toml", "[features]", "[dev-dependencies]\nunused = '1'\nfive = '1'\n[features]");
    desk.judge("run calc unruly").error(3, &["the crate five", "`path`"]);
    desk.edit("calc/Cargo.toml", "five = '1'", "five.path = 'vendor/five'");
    desk.lay(
        "calc/vendor/five",
        "== Cargo.toml: package.name = 'five'\n== src/lib.rs: pub const FIVE: i32 = 5;",
    );
    desk.judge("run calc unruly --json").verdict("AC");
    desk.lay("calc", "== tests/made.rs: macro_rules! make { ($name:ident) => { #[test] fn $name() {} } }");
    desk.judge("run calc unruly").error(2, &["made.rs", "line 1", "macro"]);
}
