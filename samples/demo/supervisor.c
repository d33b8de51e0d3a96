#define _POSIX_C_SOURCE 200809L

#include "demo/supervisor.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

#include "demo/child.h"
#include "demo/narration.h"

enum {
    POLL_LIMIT_MS = 100
};

typedef struct supervisor {
    director *show;
    const baton_impairment *impairment;
    FILE *out;
    uint64_t start_us;
    child children[ACTORS];
} supervisor;

static uint64_t clock_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

static uint64_t elapsed_us(const supervisor *self) {
    return clock_us() - self->start_us;
}

static void take(supervisor *self, const report *news) {
    tally_add(&self->show->run, news);
    narrate_report(self->out, elapsed_us(self), self->show, news);
}

static void take_fault(supervisor *self, size_t index, const char *what, const char *detail) {
    report news = {.kind = REPORT_FAULT, .actor = index};
    snprintf(news.as.text, sizeof news.as.text, "%s: %s", what, detail);
    take(self, &news);
}

static void start(supervisor *self, cue order) {
    const child_role role = {.actor = order.actor,
                             .story = self->show->story,
                             .impairment = self->impairment,
                             .address = order.actor ? self->show->run.address : NULL};
    child *started = &self->children[order.actor];
    if (child_start(&role, started)) {
        narrate_cue(self->out, elapsed_us(self), self->show, order, started->process);
    } else {
        take_fault(self, order.actor, "its process could not be started", strerror(errno));
    }
}

/* Then takes the victim's last words, which count as much as any others. */
static void kill_host(supervisor *self, cue order) {
    child *victim = &self->children[order.actor];
    pid_t process = victim->process;
    child_kill(victim);
    narrate_cue(self->out, elapsed_us(self), self->show, order, process);
    for (report news; child_read(victim, &news);) take(self, &news);
}

static void read_report(supervisor *self, size_t index) {
    report news;
    if (child_read(&self->children[index], &news)) {
        take(self, &news);
        return;
    }
    int status = child_kill(&self->children[index]);
    take_fault(self, index, "its process ended unbidden",
               WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
}

static void wait_for_reports(supervisor *self) {
    struct pollfd pipes[ACTORS];
    for (size_t i = 0; i < ACTORS; i++)
        pipes[i] = (struct pollfd){.fd = self->children[i].reports, .events = POLLIN};
    fflush(self->out);
    if (poll(pipes, ACTORS, POLL_LIMIT_MS) <= 0) return;
    for (size_t i = 0; i < ACTORS; i++) {
        if (pipes[i].revents) read_report(self, i);
    }
}

void supervise(director *show, const baton_impairment *impairment, FILE *out) {
    supervisor self = {.show = show, .impairment = impairment, .out = out, .start_us = clock_us()};
    for (size_t i = 0; i < ACTORS; i++) self.children[i].reports = -1;

    for (cue order; (order = director_cue(show, elapsed_us(&self))).kind != CUE_END;) {
        if (order.kind == CUE_START) start(&self, order);
        if (order.kind == CUE_KILL) kill_host(&self, order);
        if (order.kind == CUE_WAIT) wait_for_reports(&self);
    }

    for (child *each = self.children; each < self.children + ACTORS; each++) {
        child_kill(each);
        for (report unread; each->reports >= 0;) child_read(each, &unread);
    }
}
