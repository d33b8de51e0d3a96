#define _POSIX_C_SOURCE 200809L

#include "real/troupe.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

enum {
    PATIENCE_S = 45,
    MOMENT_MS = 100
};

static int reap(peer *one) {
    int status = 0;
    while (waitpid(one->process, &status, 0) < 0 && errno == EINTR) {
    }
    one->process = 0;
    one->away = true;
    return status;
}

static void close_once(int *descriptor) {
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
}

int troupe_set_up(void **state) {
    signal(SIGPIPE, SIG_IGN);
    *state = calloc(1, sizeof(troupe));
    return *state ? 0 : -1;
}

int troupe_tear_down(void **state) {
    troupe *all = *state;
    for (peer *each = all->peers; each < all->peers + all->count; each++) {
        if (each->process && kill(each->process, SIGKILL) == 0) reap(each);
        close_once(&each->input);
        close_once(&each->output);
    }
    free(all);
    return 0;
}

static void make_pipe(int *ends) {
    assert_return_code(pipe(ends), errno);
    assert_return_code(fcntl(ends[0], F_SETFD, FD_CLOEXEC), errno);
    assert_return_code(fcntl(ends[1], F_SETFD, FD_CLOEXEC), errno);
}

static _Noreturn void become_peer(int input, int output, const char *bind, const char *address) {
#ifdef __linux__
    /* A peer ends with its input, but one that is stopped would never notice. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0)
        execl(PEER_PROGRAM, PEER_PROGRAM, bind, address, (char *)NULL);
    perror(PEER_PROGRAM);
    _exit(EXIT_FAILURE);
}

void troupe_add(troupe *all, const char *bind) {
    assert_true(all->count < TROUPE_MAX);
    int input[2];
    int output[2];
    make_pipe(input);
    make_pipe(output);
    pid_t process = fork();
    assert_return_code(process, errno);
    if (process == 0)
        become_peer(input[0], output[1], bind, all->count ? all->peers[0].address : NULL);
    close(input[0]);
    close(output[1]);

    peer *one = &all->peers[all->count++];
    one->process = process;
    one->input = input[1];
    one->output = output[0];
    await(all, one->address[0]);
}

/* NULL unless `line` starts with `words`. */
static const char *after(const char *line, const char *words) {
    return strncmp(line, words, strlen(words)) == 0 ? line + strlen(words) : NULL;
}

static uint64_t take_number(const char **text) {
    char *end;
    uint64_t number = strtoull(*text, &end, 10);
    assert_ptr_not_equal(end, *text);
    *text = end;
    return number;
}

static void hear_status(peer *one, const char *text) {
    peer_status *now = &one->status;
    uint64_t *const numbers[] = {&now->me,         &now->phase,  &now->adrift,
                                 &now->term,       &now->host,   &now->first_heir,
                                 &now->heir_count, &now->voters, &now->players};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) *numbers[i] = take_number(&text);
    if (!one->player) one->player = now->me;
}

static void hear_answer(peer *one, const char *text) {
    uint64_t order = take_number(&text);
    uint64_t outcome = take_number(&text);
    assert_true(order < MAX_ORDERS);
    assert_in_range(outcome, BATON_OUTCOME_CONFIRMED, BATON_OUTCOME_UNKNOWN);
    assert_int_equal(one->outcomes[order], BATON_OUTCOME_NONE);
    one->outcomes[order] = (uint8_t)outcome;
    one->told[outcome]++;
}

static void hear_entry(const troupe *all, peer *one, const char *text) {
    baton_player player = take_number(&text);
    uint64_t order = take_number(&text);
    size_t sender = 0;
    while (sender < all->count && all->peers[sender].player != player) sender++;
    assert_true(sender < all->count && order < MAX_ORDERS);
    one->runs[sender][order] = (uint8_t)take_number(&text);
}

static void hear_news(peer *one, const char *line) {
    const char *status = after(line, "status ");
    const char *address = after(line, "listening ");
    if (status) hear_status(one, status);
    if (address) snprintf(one->address, sizeof one->address, "%.63s", address);
    size_t length = strlen(one->story);
    assert_true(length + strlen(line) + 1 < sizeof one->story);
    snprintf(one->story + length, sizeof one->story - length, "%s\n", line);
}

static void hear(const troupe *all, peer *one, const char *line) {
    const char *answer = after(line, "answer ");
    const char *entry = after(line, "ran ");
    if (answer) hear_answer(one, answer);
    if (entry) hear_entry(all, one, entry);
    if (!answer && !entry) hear_news(one, line);
}

/* Blocks until there is something. False at the end of its output. */
static bool read_more(const troupe *all, peer *one) {
    char bytes[4096];
    ssize_t count = read(one->output, bytes, sizeof bytes);
    if (count < 0 && errno == EINTR) return true;
    for (ssize_t i = 0; i < count; i++) {
        if (bytes[i] == '\n') {
            one->line[one->line_length] = '\0';
            one->line_length = 0;
            hear(all, one, one->line);
        } else if (one->line_length + 1 < sizeof one->line) {
            one->line[one->line_length++] = bytes[i];
        }
    }
    if (count <= 0) close_once(&one->output);
    return count > 0;
}

static void print_stories(const troupe *all) {
    for (size_t i = 0; i < all->count; i++) {
        const peer *one = &all->peers[i];
        fprintf(stderr, "--- %s%s\n%s", one->address, one->away ? ", away" : "", one->story);
    }
}

static uint64_t now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec;
}

uint64_t troupe_deadline_s(void) {
    return now_s() + PATIENCE_S;
}

void troupe_listen(troupe *all, uint64_t deadline_s, const char *awaited) {
    if (now_s() > deadline_s) {
        print_stories(all);
        fail_msg("After %d s, this was still not so: %s", PATIENCE_S, awaited);
    }
    struct pollfd outputs[TROUPE_MAX];
    for (size_t i = 0; i < all->count; i++)
        outputs[i] = (struct pollfd){.fd = all->peers[i].output, .events = POLLIN};
    if (poll(outputs, (nfds_t)all->count, MOMENT_MS) <= 0) return;
    for (size_t i = 0; i < all->count; i++) {
        peer *one = &all->peers[i];
        if (!outputs[i].revents || read_more(all, one) || one->input < 0) continue;
        print_stories(all);
        fail_msg("The peer at %s ended before this was so: %s", one->address, awaited);
    }
}

bool has_said(const peer *one, const char *words) {
    for (const char *line = one->story; *line; line = strchr(line, '\n') + 1) {
        if (after(line, words)) return true;
    }
    return false;
}

void forget_stories(troupe *all) {
    for (size_t i = 0; i < all->count; i++) all->peers[i].story[0] = '\0';
}

void command(const peer *one, char letter) {
    assert_int_equal(write(one->input, &letter, 1), 1);
}

static void send_signal(const peer *one, int number) {
    assert_true(one->process > 0);
    assert_return_code(kill(one->process, number), errno);
}

static int hear_out(troupe *all, peer *one) {
    close_once(&one->input);
    await(all, one->output < 0);
    return reap(one);
}

void kill_peer(troupe *all, peer *one) {
    send_signal(one, SIGKILL);
    assert_true(WIFSIGNALED(hear_out(all, one)));
}

void stop_peer(peer *one) {
    send_signal(one, SIGSTOP);
    one->away = true;
}

void continue_peer(peer *one) {
    send_signal(one, SIGCONT);
    one->away = false;
}

void dismiss_peer(troupe *all, peer *one) {
    assert_int_equal(hear_out(all, one), 0);
}
