/* What the drivers of Unity and Catch2 share: the requests, the report, and the names that the linker did not find.
 *
 * It is both C and C++. A student's function may be called `read`, `write` or `getline`, so none of those is used. */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* c.sh gives each missing name this many bytes of `judge_missing`. */
#define MISSING_BYTES 4096
#define MOST_MISSING 1024
#define LARGEST_PAGE 65536
#define OUTPUT_BYTES 4096

struct request {
    const char *token;
    const char *id;
    int is_started;
};

/* Any call or access here is a fault, whose address tells which name was meant. */
char judge_missing[MOST_MISSING * MISSING_BYTES] __attribute__((aligned(LARGEST_PAGE)));

static struct request *requests;
static size_t request_count;
static struct request *running;
static struct timespec start_time;
static FILE *report;
/* These are copies of standard output and standard error, since a test may redirect those. */
static int outputs[2];
/* Its lines are the missing names in order, an empty line, and the errors of the files that did not compile. */
static FILE *missing_names;
static struct sigaction usual_fault_action;

/* Writes one line of the report for each line of `text`. */
static void report_lines(const char *kind, const char *text)
{
    while (*text != '\0') {
        size_t length = strcspn(text, "\n");
        fprintf(report, "%s\t%.*s\n", kind, (int)length, text);
        text += length + (text[length] == '\n');
    }
    fflush(report);
}

/* Returns the request for the test `id`, unless there is none or it has been started. */
static struct request *pending_request(const char *id)
{
    for (size_t index = 0; index < request_count; index++) {
        if (!requests[index].is_started && strcmp(requests[index].id, id) == 0) {
            return &requests[index];
        }
    }
    return NULL;
}

static void start_test(struct request *request)
{
    fflush(NULL);
    syscall(SYS_ftruncate, outputs[0], 0L);
    syscall(SYS_ftruncate, outputs[1], 0L);
    running = request;
    running->is_started = 1;
    report_lines("start", running->id);
    clock_gettime(CLOCK_MONOTONIC, &start_time);
}

/* `ending` is `pass`, `fail`, `error` or `uncompiled`. */
static void end_test(const char *ending)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    fflush(NULL);
    for (int stream = 0; stream < 2; stream++) {
        char printed[OUTPUT_BYTES + 1] = {0};
        syscall(SYS_pread64, outputs[stream], printed, (size_t)OUTPUT_BYTES, 0L);
        report_lines("output", printed);
    }
    /* The time is printed as a whole number, since a test may have chosen a locale with a decimal comma. */
    long nanoseconds = (now.tv_sec - start_time.tv_sec) * 1000000000L + now.tv_nsec - start_time.tv_nsec;
    fprintf(report, "time\t%lde-9\n", nanoseconds);
    if (strcmp(ending, "pass") == 0) {
        fprintf(report, "pass\t%s\n", running->token);
    } else {
        fprintf(report, "%s\n", ending);
    }
    fflush(report);
    running = NULL;
}

/* Ends the test that has used a missing name. Any other fault happens again, with its usual effect. */
static void on_fault(int number, siginfo_t *fault, void *context)
{
    (void)context;
    size_t offset = (size_t)fault->si_addr - (size_t)judge_missing;
    if (offset >= sizeof judge_missing) {
        sigaction(number, &usual_fault_action, NULL);
        if (fault->si_code <= 0) {
            raise(number);
        }
        return;
    }
    char line[1024] = "";
    for (size_t index = 0; index <= offset / MISSING_BYTES && fgets(line, sizeof line, missing_names); index++) {
    }
    line[strcspn(line, "\n")] = '\0';
    if (running == NULL) {
        fprintf(stderr, "undefined reference to `%s`\n", line);
        _exit(1);
    }
    fprintf(report, "message\tundefined reference to `%s`: no file that compiles defines it\n", line);
    while (fgets(line, sizeof line, missing_names) && line[0] != '\n') {
    }
    while (fgets(line, sizeof line, missing_names)) {
        report_lines("detail", line);
    }
    end_test("uncompiled");
    _exit(0);
}

static void watch_missing_names(const char *program)
{
    char path[4096];
    snprintf(path, sizeof path, "%s.missing", program);
    missing_names = fopen(path, "re");
    if (missing_names != NULL) {
        struct sigaction action;
        memset(&action, 0, sizeof action);
        action.sa_sigaction = on_fault;
        action.sa_flags = SA_SIGINFO;
        sigaction(SIGSEGV, &action, &usual_fault_action);
        mprotect(judge_missing, sizeof judge_missing, PROT_NONE);
    }
}

static void read_requests(void)
{
    char line[8192];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = '\0';
        size_t token_length = strcspn(line, "\t");
        char *copy = (char *)memcpy(malloc(strlen(line) + 1), line, strlen(line) + 1);
        copy[token_length] = '\0';
        struct request request = {copy, copy + token_length + 1, 0};
        requests = (struct request *)realloc(requests, (request_count + 1) * sizeof request);
        requests[request_count++] = request;
    }
}

/* The priority makes it run before the initializers of the student's global variables. */
__attribute__((constructor(101))) static void start_driver(int count, char **arguments)
{
    (void)count;
    read_requests();
    report = fopen(getenv("JUDGE_REPORT"), "ae");
    if (report == NULL || freopen("/dev/null", "r", stdin) == NULL) {
        perror("the driver of the tests cannot start");
        _exit(1);
    }
    outputs[0] = (int)syscall(SYS_dup, 1);
    outputs[1] = (int)syscall(SYS_dup, 2);
    /* What a test has printed before it crashes is not to be lost in a buffer. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    watch_missing_names(arguments[0]);
}
