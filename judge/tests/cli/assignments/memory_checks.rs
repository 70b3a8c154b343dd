//! Valgrind and the sanitizers as tests.

use super::*;

const FAULTY: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    int *numbers = calloc(2, sizeof(int));
    if (*words[1] == 'l') return 0;
    if (*words[1] == 'w') numbers[count] = 1;
    if (*words[1] == 'u') numbers[0] = 2147483647 + count;
    if (*words[1] == 'd') { printf("Key: "); getchar(); }
    free(numbers);
}
"#;

#[test]
fn a_fault_in_memory_fails_only_the_tests_that_look_for_it() {
    let desk = Desk::with_system_python();
    desk.write("main.c", FAULTY).write("main.py", "pass");
    let tests = [
        ("args = ['write']", "AC", ""),
        ("args = ['d']\nmemory_check = 'valgrind'\ndialogue = [{ prompt = 'Key', send = '' }]", "AC", ""),
        ("run = '{program} leak 2>&1 | cat'\nmemory_check = 'valgrind'", "RE", "main (main.c:4)"),
        ("args = ['d']\nmemory_check = 'sanitizers'\ndialogue = [{ prompt = 'Key', send = '' }]", "AC", ""),
        (
            "args = ['w']\nmemory_check = 'sanitizers'\nstatus = 'any'",
            "RE",
            "fault: heap-buffer-overflow main.c:6",
        ),
        ("args = ['u']\nmemory_check = 'sanitizers'", "RE", "signed integer overflow"),
    ];
    expect_commands(&desk, "", "main.c", &tests);
    expect_commands(&desk, "", "main.py", &[("memory_check = 'valgrind'", "AC", "")]);
}

#[test]
fn memory_checks_work_with_a_makefile_that_heeds_no_variable() {
    let desk = Desk::new();
    desk.write("main.c", FAULTY).write("lab/Makefile", "main: main.c\n\tgcc -g main.c -o main\n");
    let tests = [
        (
            "run = './main write'\nmemory_check = 'valgrind'",
            "RE",
            "valgrind found a fault: Invalid write of size 4",
        ),
        ("run = './main write'\nmemory_check = 'sanitizers'", "RE", "heap-buffer-overflow"),
        ("run = './main right'\nmemory_check = 'sanitizers'", "AC", ""),
        ("run = './main write'", "AC", ""),
    ];
    expect_commands(&desk, "build.command = 'make'", "main.c --isolation landlock", &tests);
}
