/* Runs the requested tests of one file with the teacher's copy of Unity, and reports to the judge.
 *
 * Unity's source is compiled as a part of this file, so that its messages and RUN_TEST come here. */

#define _GNU_SOURCE
#include "driver.h"

#include "unity.h"

#define MOST_ASSERTION_LINES 6

/* The judge adds these to the end of the file of tests. The list ends with an entry that has no id. */
struct judge_case {
    const char *id;
    void (*set_up)(void);
    void (*test)(void);
    void (*tear_down)(void);
};
extern const struct judge_case judge_cases[];
extern const char judge_file[];
void judge_run_main(void);

/* It is there only if the tests use Unity's fixtures. */
__attribute__((weak)) void UnityPointer_UndoAllSets(void);

/* What Unity has printed since the test started. */
static char printed[4096];
static size_t printed_length;

static void print_character(int character)
{
    if (printed_length + 1 < sizeof printed) {
        printed[printed_length++] = (char)character;
        printed[printed_length] = '\0';
    }
}

#undef UNITY_OUTPUT_CHAR
#define UNITY_OUTPUT_CHAR(character) print_character(character)
#undef UNITY_OUTPUT_COLOR
#define UnityDefaultTestRun unused_test_run
#include "unity.c"
#undef UnityDefaultTestRun

/* Reports the statement that starts on line `first` of the file of tests. */
static void report_statement(long first)
{
    FILE *file = fopen(judge_file, "r");
    char line[1024];
    long number = 1;
    while (file != NULL && number < first + MOST_ASSERTION_LINES && fgets(line, sizeof line, file)) {
        if (number >= first) {
            fprintf(report, "detail\t%s:%ld: %.*s\n", judge_file, number, (int)strcspn(line, "\r\n"), line);
            if (strchr(line, ';') != NULL) {
                break;
            }
        }
        number += strchr(line, '\n') != NULL;
    }
    if (file != NULL) {
        fclose(file);
    }
}

/* Unity prints `FILE:LINE:TEST:FAIL: MESSAGE`. Both names are empty here. */
static void report_failure(void)
{
    char *mark = strstr(printed, "::FAIL");
    if (mark == NULL) {
        report_lines("message", Unity.CurrentTestIgnored ? "the test was ignored while it ran" : "the test failed");
        report_lines("detail", printed);
        return;
    }
    char *message = mark + strlen("::FAIL");
    message += strspn(message, ":. ");
    message[strcspn(message, "\n")] = '\0';
    report_lines("message", *message != '\0' ? message : "TEST_FAIL was reached");
    while (mark > printed && mark[-1] != ':') {
        mark--;
    }
    report_statement(strtol(mark, NULL, 10));
}

static void run_if_requested(const struct judge_case *test_case)
{
    struct request *request = pending_request(test_case->id);
    if (request == NULL) {
        return;
    }
    UnityBegin("");
    Unity.CurrentTestName = "";
    printed_length = 0;
    printed[0] = '\0';
    start_test(request);
    if (TEST_PROTECT()) {
        test_case->set_up();
        test_case->test();
    }
    if (TEST_PROTECT()) {
        test_case->tear_down();
    }
    if (UnityPointer_UndoAllSets != NULL) {
        UnityPointer_UndoAllSets();
    }
    int has_failed = Unity.CurrentTestFailed || Unity.CurrentTestIgnored;
    if (has_failed) {
        report_failure();
    }
    end_test(has_failed ? "fail" : "pass");
}

/* RUN_TEST calls this. */
void UnityDefaultTestRun(UnityTestFunction test, const char *name, const int line)
{
    (void)name;
    (void)line;
    for (const struct judge_case *test_case = judge_cases; test_case->id != NULL; test_case++) {
        if (test_case->test == test) {
            run_if_requested(test_case);
        }
    }
}

/* The linker puts it in the place of a setUp or tearDown that the teacher has not written. */
void judge_nothing(void)
{
}

static void run_remaining(void)
{
    for (const struct judge_case *test_case = judge_cases; test_case->id != NULL; test_case++) {
        run_if_requested(test_case);
    }
}

/* The teacher's main may prepare something for the tests, so it runs first, and starts those that it knows. */
int main(void)
{
    judge_run_main();
    run_remaining();
    return 0;
}
