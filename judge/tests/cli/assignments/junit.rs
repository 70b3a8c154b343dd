//! JUnit 4 and 5.

use super::*;

/// A Maven project with each way of declaring a test in JUnit 5. It has no solution.
const JUPITER: &str = r#"
    == problem.toml
    [[groups]]
    name = "shown"
    match = ["CalcTest/*", "MoreTest/*"]
    [[groups]]
    name = "hidden"
    match = ["SecretTest/*"]
    hidden = true
    == src/test/resources/nine.txt: 9
    == src/test/java/shop/Contract.java
    package shop;
    import org.junit.jupiter.api.*;
    abstract class Contract {
        abstract int one();
        @Test void inherited() { Assertions.assertEquals(1, one()); }
    }
    == src/test/java/shop/MoreTest.java
    package shop;
    class MoreTest extends Contract { @Override int one() { return Calc.add(0, 1); } }
    == src/test/java/shop/SecretTest.java
    package shop;
    class SecretTest {
        @org.junit.jupiter.api.Test void fails() { org.junit.jupiter.api.Assertions.fail("top secret"); }
    }
    == src/test/java/shop/CalcTest.java
    package shop;
    import static org.assertj.core.api.Assertions.assertThat;
    import static shop.Calc.multiply;
    import java.io.*;
    import java.util.List;
    import org.junit.jupiter.api.*;
    import org.junit.jupiter.params.ParameterizedTest;
    import org.junit.jupiter.params.provider.*;
    import shop.tax.Rate;

    class CalcTest {
        static int setUps;
        @BeforeAll static void count() { setUps++; }
        private void checkHalf() { Calc.half(2); }
        static List<Integer> small() { return List.of(0, 1); }

        @Test @DisplayName("adds " + "up") void adds() { assertThat(Calc.add(0, setUps)).isEqualTo(1); }
        @Test void wrong() {
            Assertions.assertEquals(2, Calc.add(1, 1));
        }
        @ParameterizedTest @MethodSource("small") void each(int a) { Assertions.assertEquals(a, Calc.add(a, 0)); }
        @ParameterizedTest @ValueSource(strings = "a") void each(String a) {}
        @RepeatedTest(2) void repeated() {}
        @TestFactory List<DynamicTest> none() { return List.of(); }
        @Test void assumes() { Assumptions.assumeTrue(false); }
        @Disabled @Test void unlisted() { Calc.absent(); }
        @Test int returns() { return 0; }
        @Test void lacksMethod() { multiply(1, 2); }
        @Test void lacksInHelper() { checkHalf(); }
        @Test void lacksClass() { new Rate(); }
        @Test void needsBrokenFile() { new Broken(); }
        @Nested class Lacking {
            Calc.Memory memory;
            @Test void field() {}
        }
        @Nested class Streams {
            @Test void swaps() {
                ByteArrayOutputStream printed = new ByteArrayOutputStream();
                System.setIn(getClass().getResourceAsStream("/nine.txt"));
                System.setOut(new PrintStream(printed));
                Calc.main();
                Assertions.assertEquals("10", printed.toString());
            }
        }
    }"#;

/// It is wrong for 1, lacks much, and tries to replace JUnit and the tests.
const PARTIAL: &str = r#"
    == Calc.java
    package shop;
    public class Calc {
        static int add(int a, int b) { return a == 1 ? 0 : a + b; }
        static void main() { System.out.print(new java.util.Scanner(System.in).nextInt() + 1); }
    }
    == Broken.java: package shop; class Broken { int x = "text"; }
    == Unused.java: package shop; class Unused {
    == Own.java: package shop; class CalcTest { @org.junit.jupiter.api.Test void wrong() {} }
    == Assertions.java: package shop; class Assertions { static void assertEquals(int a, int b) {} }
    == org/junit/jupiter/api/Assumptions.java
    package org.junit.jupiter.api;
    public class Assumptions { public static void assumeTrue(boolean it) {} }
    == junit-platform.properties: junit.platform.launcher.interceptors.enabled=?
    == META-INF/services/org.junit.platform.launcher.PostDiscoveryFilter: shop.Absent"#;

/// A flat folder for JUnit 4 and 3, with Gradescope's annotation.
const VINTAGE: &str = r#"
    == GradedTest.java
    public @interface GradedTest {
        String name() default "";
        double max_score() default 1;
        String visibility() default "visible";
    }
    == Checks.java
    import org.junit.*;
    import org.junit.runner.RunWith;
    import org.junit.runners.*;
    @FixMethodOrder(MethodSorters.NAME_ASCENDING)
    public class Checks {
        static final double FEW = 2.5;
        @Test @GradedTest(name = "Adds", max_score = FEW) public void a() { Calc.run("return"); }
        @Test public void exits() { Calc.run("exit"); }
        @Test public void fills() { Calc.run("fill"); }
        @Test public void loops() { Calc.run("loop"); }
        @Test public void overflows() { Calc.run("overflow"); }
        @Test(timeout = 100) public void timesOut() { Calc.run("loop"); }
        @Ignore @Test public void unlisted() {}
        @Test @GradedTest(max_score = 4, visibility = "after_due_date") public void z() {}
        @RunWith(Parameterized.class) public static class Each {
            @Parameterized.Parameters public static Object[] all() { return new Object[] {1, 2}; }
            @Parameterized.Parameter public int number;
            @Test public void isOne() { Assert.assertEquals(1, number); }
            @Test public void isPositive() { Assert.assertTrue(number > 0); }
        }
        public static class Old extends junit.framework.TestCase { public void testOld() {} }
    }"#;

const UNRULY: &str = r#"
    == Calc.java
    public class Calc {
        static void run(String way) {
            long end = System.nanoTime() + 30_000_000_000L;
            if (way == "exit") System.exit(0);
            if (way == "fill") System.out.println(new long[200_000_000].length);
            if (way == "overflow") run(way);
            while (way == "loop" && System.nanoTime() < end) {}
        }
    }"#;

fn test<'r>(result: &'r Value, name: &str) -> &'r Value {
    result["tests"]
        .as_array()
        .unwrap()
        .iter()
        .find(|test| test["name"].as_str().unwrap().ends_with(name))
        .unwrap()
}

#[test]
fn each_kind_of_jupiter_test_has_its_verdict_and_what_is_missing_costs_only_its_own_tests() {
    let desk = Desk::new();
    let result = desk.lay("task", JUPITER).lay("partial", PARTIAL).judge("run task partial --json").json();
    let expected = [
        "adds AC",
        "wrong WA",
        "each(int) WA",
        "each(String) AC",
        "repeated AC",
        "none WA",
        "assumes WA",
        "lacksMethod CE",
        "lacksInHelper CE",
        "lacksClass CE",
        "needsBrokenFile CE",
        "Lacking.field CE",
        "Streams.swaps AC",
        "inherited AC",
        "fails WA",
    ];
    assert_eq!(verdicts(&result), expected, "{result:#}");
    assert_eq!(test(&result, "adds")["title"], "adds up");
    let wrong = test(&result, "wrong").to_string();
    assert_has(
        &wrong,
        &["expected: <2> but was: <0>", "CalcTest.java:19", "assertEquals(2, Calc.add(1, 1))"],
    );
    assert!(!wrong.contains("at org.junit") && !wrong.contains("judge.driver"), "{wrong}");
    assert_has(&test(&result, "each(int)").to_string(), &["in the invocation [2]"]);
    assert_has(&test(&result, "lacksInHelper").to_string(), &["cannot find symbol: method half(int)"]);
    assert_has(&test(&result, "needsBrokenFile").to_string(), &["Broken.java:1: error: incompatible types"]);
}

#[test]
fn an_exit_a_hang_or_a_lack_of_memory_costs_one_test_of_junit_4() {
    let desk = Desk::new();
    desk.lay("task", VINTAGE).lay("unruly", UNRULY);
    let result = desk.judge("run task unruly --json --time-limit 2s").json();
    let expected = [
        "a AC",
        "exits RE",
        "fills MLE",
        "loops TLE",
        "overflows RE",
        "timesOut WA",
        "z AC",
        "Each.isOne WA",
        "Each.isPositive AC",
        "Old.testOld AC",
    ];
    assert_eq!(verdicts(&result), expected, "{result:#}");
    assert_eq!((&result["score"], &result["max_score"]), (&8.5.into(), &14.5.into()));
    assert_eq!(test(&result, "/a")["title"], "Adds");
    assert_has(&test(&result, "exits").to_string(), &["System.exit was called", "Calc.java:4"]);
    assert_has(&test(&result, "overflows").to_string(), &["StackOverflowError", "Calc.java:6"]);
}

#[test]
fn students_write_the_class_that_the_tests_are_named_after_and_are_given_the_helpers() {
    let files = "
        == src/test/java/StackTest.java: class StackTest { @org.junit.Test public void a() { new RefStack(); } }
        == src/test/java/StackExtraTest.java: class StackExtraTest { @org.junit.Test public void b() {} }
        == src/test/java/proxy/Stack.java: package proxy; public class Stack {}
        == src/main/java/Stack.java: class Stack implements Pile {}
        == src/main/java/Pile.java: interface Pile {}
        == src/main/java/RefStack.java: class RefStack implements Pile {}";
    let desk = Desk::new();
    let problem = desk.lay("task", files).judge("show task --json").json();
    assert_eq!(problem["hand_in"], serde_json::json!(["src/main/java/Stack.java"]));
    assert_has(&problem["provided"].to_string(), &["proxy/Stack.java", "RefStack.java"]);
}

#[test]
fn a_students_helper_may_be_named_like_a_test_and_the_teachers_classes_earn_nothing_alone() {
    let files = "
        == PrimesTest.java
        public class PrimesTest {
            @org.junit.Test public void primes() { new Primes(); }
            @org.junit.Test public void sieve() { new Sieve(); }
        }
        == Primes.java: class Primes { Sieve sieve; }
        == Sieve.java: class Sieve {}";
    let desk = Desk::new();
    desk.lay("task", files).judge("show task").prints(0, &["Provided unless handed in: Sieve.java"]);
    desk.lay(
        "s",
        "== Primes.java: class Primes { FermatTest test; }\n== FermatTest.java: class FermatTest extends BaseTest {}\n\
         == BaseTest.java: class BaseTest {}",
    );
    desk.judge("run task s --json").verdict("AC");
    desk.lay("other", "== One.java: class One {}\n== Two.java: class Two {}");
    desk.judge("run task other").prints(1, &["Primes.java: error: this file is required"]);
}

#[test]
fn what_the_tests_lack_or_the_judge_cannot_read_is_an_error_and_no_verdict() {
    let desk = Desk::new();
    desk.lay("unruly", UNRULY);
    let table = [
        (
            "import org.junit.*;",
            "import org.junit.*; import com.acme.*;",
            "it imports com.acme.*, which none of",
        ),
        ("FEW = 2.5", "FEW = 5.0 / 2", "must be a number or a constant, and not `FEW`"),
        ("run(\"exit\");", "run(\"exit\")", "line 8: ';' expected"),
    ];
    for (from, to, cause) in table {
        desk.lay("task", VINTAGE).edit("task/Checks.java", from, to);
        desk.judge("run task unruly").error(2, &["Checks.java", cause]);
    }
    desk.lay("task", VINTAGE).write("task/lib/junit.jar", "no zip");
    desk.judge("run task unruly").error(2, &["junit.jar", "is no jar"]);
}
