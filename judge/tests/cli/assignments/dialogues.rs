//! Prompted dialogues, whose lines are typed when the program asks for them.

use super::*;

/// Each program asks until it gets a positive height, and then for a name. None of them flushes.
const PROGRAMS: &str = r#"
    == ask.c
    #include <stdio.h>
    int main(void) {
        int height = 0;
        char name[99];
        while (height < 1) { printf("Height: "); if (scanf("%d", &height) != 1) return 1; }
        printf("Name: ");
        if (scanf("%98s", name) == 1) printf("%s %d\n", name, height);
    }
    == ask.py
    while (height := int(input("Height: "))) < 1:
        pass
    print(input("Name: "), height)
    == Ask.java
    import java.util.Scanner;
    public class Ask {
        public static void main(String[] words) {
            int height = 0;
            // A second Scanner finds its line only if the first could not read ahead.
            while (height < 1) { System.out.print("Height: "); height = new Scanner(System.in).nextInt(); }
            System.out.print("Name: ");
            System.out.println(new Scanner(System.in).next() + " " + height);
        }
    }
    == ask.mjs
    import { createInterface } from "node:readline/promises";
    const lines = createInterface({ input: process.stdin, output: process.stdout });
    let height = 0;
    while (height < 1) height = Number(await lines.question("Height: "));
    console.log(`${await lines.question("Name: ")} ${height}`);
    lines.close();
"#;

#[test]
fn a_dialogue_goes_as_in_a_terminal_in_each_language() {
    let desk = Desk::with_system_python();
    desk.lay(".", PROGRAMS);
    let whole = "dialogue = [{ prompt = 'Height: ', send = '-1' }, { prompt = 'Height: ', send = '4' }, \
                 { prompt = 'Name: ', send = 'Ann' }]\nstdout = 'Ann 5'";
    for (program, command) in [
        ("ask.c", "./ask"),
        ("ask.py --isolation landlock", "python3 ask.py"),
        ("Ask.java", "java Ask"),
        ("ask.mjs", "node ask.mjs"),
    ] {
        let shown = format!("expected `5`, found `4`\nexpected: Ann 5\nfound:    Ann 4\n\n\n$ {command}\n");
        let shown = shown + "Height: -1\nHeight: 4\nName: Ann\nAnn 4\n";
        let tests =
            [(whole, "WA", shown.as_str()), ("dialogue = [{ send = '0', rejected = true }]", "AC", "")];
        expect_commands(&desk, "", program, &tests);
    }
}

#[test]
fn a_program_that_leaves_the_dialogue_is_told_where() {
    let desk = Desk::new();
    desk.lay(".", PROGRAMS);
    let tests = [
        ("dialogue = [{ send = '4' }, { send = 'A' }]\nstdout.exact = \"A 4\\n\"", "AC", ""),
        (
            "dialogue = [{ send = 'x', rejected = true }]",
            "WA",
            "should have asked for input after `x`, but it ended",
        ),
        ("dialogue = [{ send = '4' }]", "WA", "should have ended after `4`, but it asked for more"),
        (
            "dialogue = [{ send = '4' }, { prompt = 'Height', send = 'A' }]",
            "WA",
            "without the prompt `Height`",
        ),
        (
            "run = 'read a; echo A:'\ndialogue = [{ prompt = 'A:', send = '' }]",
            "WA",
            "at the start without the prompt `A:`; print it first",
        ),
        ("run = 'true'\ndialogue = [{ send = '' }]", "WA", "should have asked for input at the start"),
        // A pause is no request for input, and the shell reads one byte at a time.
        (
            "run = 'for n in 1 2 3; do sleep 0.04; printf $n; done; read a; printf $a; read b; exit 1'\n\
             dialogue = [{ prompt = '123', send = 'abc' }, { prompt = 'abc', send = 'd' }]",
            "RE",
            "\n123abc\nabcd\n",
        ),
        ("run = 'sleep 9'\nlimits.time = '0.05s'\ndialogue = [{ send = '' }]", "TLE", "idle"),
        (
            "run = 'head -c 999999 /dev/zero'\nlimits.output = '9KiB'\ndialogue = [{ send = '' }]",
            "OLE",
            "9 KiB",
        ),
    ];
    expect_commands(&desk, "", "ask.c", &tests);
}
