use super::*;

const PROBLEM: &str = r#"
    == info.toml
    title = 'Double'
    timelimit = 2.0
    checker = 'checker.sh'
    verifier = 'verifier.sh'
    tests = [{ name = 'example.in', number = 1 }, { name = 'large.c', number = 2 }]
    solutions = [{ name = 'small.sh', expect = 'WA' }]
    params = { N_MAX = 1_000 }
    == gen/example_00.in: 2
    == gen/large.c
    #include <stdio.h>
    #include "random.h"
    #include "../params.h"
    int main(int count, char **words) { printf("%lld\n", N_MAX - STEP * (words[1][0] - '0')); }
    == checker.sh: cmp -s $2 $3
    == verifier.sh: read n; [ $n -le 1000 ]
    == sol/correct.cpp
    extern "C" int scanf(const char *, ...), printf(const char *, ...);
    int main() { int n; scanf("%d", &n); printf("%d\n", 2 * n); }
    == sol/small.sh: read n; echo $((2 * n % 1000))"#;

#[test]
fn generators_get_the_parameters_and_the_repositorys_headers() {
    let desk = Desk::with_shell();
    desk.lay("p", PROBLEM).write("generate.py", "").write("common/random.h", "#define STEP 7\n");
    let expected = "WA 0: samples/example_00=AC tests/large_00=AC tests/large_01=WA";
    assert_eq!(outline(&run(&desk, &failing_on("993"))), expected);
    assert_eq!(verified(&desk), "sol/correct.cpp AC 1\nsol/small.sh WA 0\n");
    desk.edit("p/info.toml", "expect = 'WA'", "allow_tle = true");
    assert_has(&verified(&desk), &["sol/small.sh may only get AC or TLE, but gets WA"]);
    desk.edit("p/info.toml", "number = 2", "number = 2000000000");
    run(&desk, DOUBLE).error(2, &["more than the limit of 100000 tests"]);
}
