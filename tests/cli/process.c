/* A process writes to two files, so that it never waits for the test to read. */
#define _POSIX_C_SOURCE 200809L

#include "cli/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

enum {
    MAX_PROCESSES = 64,
    LINE_BYTES = 1024,
    MOMENT_MS = 5,
    PATIENCE = 30 * 1000 / MOMENT_MS, /* In moments. */
    TAIL_BYTES = 1500
};

typedef struct transcript {
    char path[32];
    long read_to;
    char line[LINE_BYTES];
} transcript;

struct process {
    char command[LINE_BYTES];
    pid_t id;
    bool ended;
    int status;
    transcript streams[2];
    char address[64];
};

static process processes[MAX_PROCESSES];
static size_t process_count;

static void become(const process *child, const int files[2]) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(SIGQUIT, SIG_DFL); /* A shell has its background jobs ignore it. */
    char script[LINE_BYTES + 64];
    snprintf(script, sizeof script, "baton() { exec \"$BATON\" \"$@\"; }; %s", child->command);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(files[OUT], STDOUT_FILENO);
    dup2(files[LOG], STDERR_FILENO);
    execl("/bin/sh", "sh", "-c", script, (char *)NULL);
    _exit(127);
}

static process *start_with(const char *format, va_list values) BT_PRINTF(1, 0);

static process *start_with(const char *format, va_list values) {
    assert_true(process_count < MAX_PROCESSES);
    process *child = &processes[process_count];
    *child = (process){0};
    assert_true(vsnprintf(child->command, sizeof child->command, format, values) < LINE_BYTES);
    int files[2];
    for (int i = OUT; i <= LOG; i++) {
        transcript *each = &child->streams[i];
        snprintf(each->path, sizeof each->path, "%zu.%s", process_count, i == OUT ? "out" : "log");
        files[i] = open(each->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
        assert_true(files[i] >= 0);
    }
    child->id = fork();
    assert_true(child->id >= 0);
    if (child->id == 0) become(child, files);
    process_count++;
    close(files[OUT]);
    close(files[LOG]);
    return child;
}

process *start(const char *format, ...) {
    va_list values;
    va_start(values, format);
    process *child = start_with(format, values);
    va_end(values);
    return child;
}

process *run(int status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    process *child = start_with(format, values);
    va_end(values);
    expect_exit(child, status);
    return child;
}

const char *said(const process *child, stream from) {
    return read_file(child->streams[from].path);
}

static void show_everyone(void) {
    for (size_t i = 0; i < process_count; i++) {
        fprintf(stderr, "--- %s\n", processes[i].command);
        for (stream from = OUT; from <= LOG; from++) {
            const char *text = said(&processes[i], from);
            size_t length = strlen(text);
            fputs(length > TAIL_BYTES ? text + length - TAIL_BYTES : text, stderr);
        }
    }
}

bool has_ended(process *child) {
    int status = 0;
    if (!child->ended && waitpid(child->id, &status, WNOHANG) == child->id) {
        child->ended = true;
        child->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    if (!child->ended) nanosleep(&(struct timespec){.tv_nsec = MOMENT_MS * 1000000L}, NULL);
    return child->ended;
}

void expect_exit(process *child, int status) {
    for (int moment = 0; moment < PATIENCE && !has_ended(child);) moment++;
    if (child->ended && child->status == status) return;
    show_everyone();
    if (!child->ended) fail_msg("`%s` did not end", child->command);
    fail_msg("`%s` ended with %d, not %d", child->command, child->status, status);
}

static bool matches(const char *line, const char *pattern) {
    while (line && *pattern) {
        const char *gap = strstr(pattern, "...");
        size_t length = gap ? (size_t)(gap - pattern) : strlen(pattern);
        char part[LINE_BYTES];
        snprintf(part, sizeof part, "%.*s", (int)length, pattern);
        line = strstr(line, part);
        if (line) line += length;
        pattern += length + (gap ? strlen("...") : 0);
    }
    return line != NULL;
}

/* Reads on through whole lines until one matches. */
static bool find_line(transcript *from, const char *pattern) {
    FILE *file = fopen(from->path, "r");
    assert_non_null(file);
    assert_int_equal(fseek(file, from->read_to, SEEK_SET), 0);
    bool found = false;
    while (!found && fgets(from->line, sizeof from->line, file) && !feof(file)) {
        from->read_to = ftell(file);
        from->line[strcspn(from->line, "\n")] = '\0';
        found = matches(from->line, pattern);
    }
    fclose(file);
    return found;
}

static const char *await_in(process *child, transcript *from, const char *pattern) {
    if (find_line(from, pattern)) return from->line;
    for (int moment = 0; moment < PATIENCE; moment++) {
        bool ended = has_ended(child);
        if (find_line(from, pattern)) return from->line;
        if (ended) break;
    }
    show_everyone();
    fail_msg("`%s` never said \"%s\"", child->command, pattern);
    return "";
}

const char *await_line(process *child, stream from, const char *pattern) {
    return await_in(child, &child->streams[from], pattern);
}

const char *address_of(process *child) {
    transcript from_the_start = child->streams[LOG];
    from_the_start.read_to = 0;
    const char *line = await_in(child, &from_the_start, "listening on ");
    assert_int_equal(sscanf(strstr(line, "listening"), "listening on %63s", child->address), 1);
    return child->address;
}

void send_signal(const process *child, int number) {
    assert_false(child->ended);
    assert_int_equal(kill(child->id, number), 0);
}

void stop(process *child) {
    send_signal(child, SIGTERM);
    expect_exit(child, 0);
}

void end_processes(void) {
    for (size_t i = 0; i < process_count; i++) {
        if (processes[i].ended) continue;
        kill(processes[i].id, SIGKILL);
        waitpid(processes[i].id, NULL, 0);
    }
    process_count = 0;
}
