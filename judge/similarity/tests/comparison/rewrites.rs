//! Each rewrite leaves the similarity at exactly 1, and a real change does not.

use crate::programs::program;
use crate::support::similarity;

/// Puts the statements into a program that is long enough to get a full similarity.
fn in_c(statements: &str) -> String {
    format!("{}int f(int a, int b, int *c) {{ g(a); {statements} }}", program(&[1], "v"))
}

fn in_java(statements: &str) -> String {
    format!(
        "class A {{ {} int k; int f(int a, int b, int[] c) {{ g(a); {statements} }} }}",
        program(&[1], "v")
    )
}

fn in_javascript(statements: &str) -> String {
    let padding = program(&[1], "v").replacen("int ", "function ", 1).replace("int ", "");
    format!("{padding}function f(a, b, c) {{ g(a); {statements} }}")
}

fn in_python(statements: &str) -> String {
    let padding: String = (2..20).map(|number| format!("print(g({number}) * {number})\n")).collect();
    format!("{padding}def f(a, b, c):\n g(a)\n {}\n", statements.replace('\n', "\n "))
}

fn in_rust(statements: &str) -> String {
    let padding: String = (2..20).map(|number| format!("h(g({number}) * {number});")).collect();
    format!("fn p() {{ {padding} }} fn f(mut a: i32, b: i32, c: &[i32]) {{ g(a); {statements} }}")
}

fn assert_same(path: &str, wrap: fn(&str) -> String, rewrites: &[(&str, &str)]) {
    for (one, other) in rewrites {
        let found = similarity(path, &wrap(one), &wrap(other));
        assert_eq!(found, 1.0, "{path}: `{one}` and `{other}`");
        // The statements are not simply ignored.
        assert!(similarity(path, &wrap(one), &wrap("other(1)")) < 1.0, "{path}: `{one}`");
    }
}

/// These are written alike in C, C++ and Java, and in JavaScript with `let` for `int`.
const WITH_BRACES: [(&str, &str); 27] = [
    ("for (int i = 0; i < a; i++) g(i);", "int j = 0; while (a > j) { g(j); j += 1; }"),
    ("while (a < b) a = g(a);", "for (;;) { if (a >= b) break; a = g(a); }"),
    ("while (a < b) a = g(a);", "do { a = g(a); } while (a < b);"),
    ("return a < b;", "if (a < b) { return true; } return false;"),
    ("h(b);", "int unused = h(b);"),
    ("h(b);", "int unused = abs(4); h(b);"),
    ("h(b);", "a += 0; h(b); b = b * 1;"),
    ("if (a < b) g(b);", "if (a <= b - 1) g(b);"),
    ("a++;", "a = 1 + a;"),
    ("if (a < b) g(1); else h(2);", "if (!(b > a)) { h(2); } else { g(1); }"),
    ("if (a == 2 && b < 3) g(1); else h(2);", "if (b >= 3 || 2 != a) h(2); else g(1);"),
    ("if (a == 2 && b < 3) g(1);", "if (a == 2) { if (b < 3) g(1); }"),
    ("if (a < b) return 4; else { g(b); h(b); }", "if (a < b) return 4; g(b); h(b);"),
    ("return a < b ? g(a) : 7;", "if (a < b) return g(a); else return 7;"),
    ("a = b < 2 ? 5 : g(b);", "if (b < 2) a = 5; else a = g(b);"),
    (
        "if (a == 1) g(b); else if (a == 2) h(b); else g(9);",
        "switch (a) { case 1: g(b); break; case 2: { h(b); break; } default: g(9); }",
    ),
    ("if (g(a)) h(b);", "if (g(a) == true) h(b);"),
    ("h(a * 3 + b);", "int t = a * 3; int u = b + t; h((u));"),
    ("g(17); h(17);", "int most = 17; g(most); h(most);"),
    ("h(b);", "int x = 0; h(b); x++; int y = x * 2;"),
    ("h(b);", "for (int i = 0; i < 10; i++) { int z = i * i; } h(b);"),
    ("h(b);", "if (false) { g(1); } h(b); if (1 > 2) g(2);"),
    ("h(b);", "if (!false) { h(b); }"),
    ("h(b);", "do { h(b); } while (false);"),
    ("return g(b);", "return g(b); h(b);"),
    ("h(b);", "/* A comment. */ h // Another.\n ( b ) ;;"),
    ("int x = g(a); h(x, x);", "int y; y = g(a); h(y, y);"),
];

#[test]
fn c_and_cpp() {
    assert_same("a.c", in_c, &WITH_BRACES);
    assert_same("a.cpp", in_c, &WITH_BRACES);
    let own = [
        ("cout << max(a, b);", "std::cout << std::max<int>(a, (int) b);"),
        ("int x = a; x++; h(x);", "int x(a); ++x; h(x);"),
        ("h(b);", "int f(int, int, int *); void g(); h(b);"),
        ("vector<int> x(a, b); h(x, x);", "vector<int> y(a, b); h(y, y);"),
        ("h(b);", "\n#if 0\nreturn 1;\n#endif\nh(b);"),
        (
            "auto own = [](int x) { return -x; }; h(own(a));",
            "auto move = [](int x) { return -x; }; h(move(a));",
        ),
        ("if (!a && b) g(b);", "if (not a and b) g(b);"),
        ("h(64);", "\n#define SIZE 64\nh(SIZE);"),
    ];
    assert_same("a.cpp", in_c, &own);
}

#[test]
fn java() {
    assert_same("A.java", in_java, &WITH_BRACES);
    let own = [
        ("k = a; h(k, k);", "this.k = a; this.h(this.k, k);"),
        ("h(a + b);", "final Optional<Integer> sum = Optional.of(a + b); h(sum.get());"),
        ("if (a == 1) g(b); else g(9);", "switch (a) { case 1 -> g(b); default -> g(9); }"),
        ("h(b);", "try { int x = 1 / 1; } catch (Exception e) { } h(b);"),
    ];
    assert_same("A.java", in_java, &own);
}

#[test]
fn javascript() {
    let as_arrow = ("function own(x) { return g(x) + 1; }", "const own = (x) => { return g(x) + 1; };");
    assert_same("a.js", in_javascript, &[as_arrow]);
    for (one, other) in WITH_BRACES {
        assert_same("a.js", in_javascript, &[(&one.replace("int ", "let "), &other.replace("int ", "let "))]);
    }
    assert_same("a.js", in_javascript, &[("h(c.map(x => x === `a${b}`));", "h(c.map((y) => y == `a${b}`))")]);
}

#[test]
fn python() {
    let rewrites = [
        ("for i in range(a):\n g(i)", "j = 0\nwhile j < a:\n g(j)\n j += 1"),
        ("while a < b:\n a = g(a)", "while True:\n if a >= b:\n  break\n a = g(a)"),
        ("if a in c:\n g(1)\nelse:\n h(2)", "if a not in c:\n h(2)\nelse:\n g(1)"),
        ("if a:\n g(1)\nelif b:\n h(2)\nelse:\n g(3)", "if a:\n g(1)\nelse:\n if b:\n  h(2)\n else:\n  g(3)"),
        ("return g(a) if a < b else 7", "if not a < b:\n return 7\nreturn g(a)"),
        ("h(len(c), len(c), b, b)", "size = len\nother = b\nh(size(c), size(c), other, other)"),
        ("class A:\n def m(self):\n  self.x = g(self.x)", "class B:\n def n(me):\n  me.y = g(me.y)"),
        ("import math\nh(math.sqrt(a))", "from math import sqrt\nh(sqrt(a))"),
        ("h(0 < a < b)", "h(0 < a and a < b)"),
        ("h([x * 2 for x in c if x])", "doubled: list = [y * 2 for y in c if y]\nh(doubled)"),
        ("x = g(a)\nh(f'is {x}', x)", "y = g(a)\nh(f\"is {y}\", y)"),
        ("h('text')", "'''A comment.'''\nimport os\nunused = []\npass\nh(\"text\")  # Another."),
        ("with g(a) as x:\n h(x, key=lambda y: -y)", "with g(a) as p:\n h(p, key=lambda q: -q)"),
    ];
    assert_same("a.py", in_python, &rewrites);
}

#[test]
fn rust() {
    let rewrites = [
        ("for i in 0..b { g(i); }", "let mut j: i32 = 0; while j < b { g(j); j += 1; }"),
        ("while a < b { a = g(a); }", "loop { if a >= b { break; } a = g(a); }"),
        ("if a < b { g(1); } else { h(2); }", "if !(a < b) { h(2); } else { g(1); }"),
        ("h(a * 3);", "let unused = 4; let t = a * 3; h(t as i32);"),
        ("let x = g(b); println!(\"is {x}\"); h(x);", "let y = g(b); println!(\"is {y}\"); h(y);"),
        ("match g(a) { Some(x) => h(x), None => {} }", "match g(a) { Some(y) => h(y), None => {} }"),
        ("h(c.iter().map(|x| x + 1));", "h(c.iter().map(|y| 1 + y));"),
    ];
    assert_same("a.rs", in_rust, &rewrites);
}

#[test]
fn a_real_change_counts() {
    let changes = [
        ("h(a + b);", "h(a - b);"),
        ("if (a < 3) g(b);", "if (a <= 3) g(b);"),
        ("g(b);", "h(b);"),
        ("g(1);", "g(2);"),
        ("\n#ifdef SHORT\nreturn 1;\n#endif\ng(b);", "\n#ifdef SHORT\nreturn 1;\n#endif\nh(b);"),
        ("*c = a;", "*c = a + 1;"),
        // What is read into a variable is no constant.
        ("int n = 0; scanf(\"%d\", &n); g(n);", "scanf(\"%d\", &0); g(0);"),
        ("int all[9] = {0}; g(all[a]);", "g(0[a]);"),
    ];
    for (one, other) in changes {
        assert!(similarity("a.c", &in_c(one), &in_c(other)) < 1.0, "`{one}` and `{other}`");
    }
}

#[test]
fn code_that_only_other_programs_use_counts() {
    let body = program(&[1], "v");
    let in_enum = format!("enum Operation {{ PLUS(1) {{ {body} }} }}");
    assert_eq!(similarity("A.java", &in_enum, &in_enum), 1.0);
    let in_object = format!("export const tools = {{ {} }};", body.replace("int ", ""));
    assert_eq!(similarity("a.js", &in_object, &in_object), 1.0);
}
