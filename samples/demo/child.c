#define _POSIX_C_SOURCE 200809L

#include "demo/child.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <baton/udp.h>

#include "demo/actor.h"

enum {
    FRAME_LIMIT_US = 10000
};

/* Only the part of a report that is in use crosses the pipe, or a second's ticks could fill it. */
static size_t body_bytes(const report *news) {
    if (news->kind == REPORT_AUDIT) return sizeof news->as.books;
    if (news->kind == REPORT_HOSTING || news->kind == REPORT_FAULT) return sizeof news->as.text;
    _Static_assert(sizeof news->as.asked >= sizeof news->as.progress &&
                       sizeof news->as.asked >= sizeof news->as.answer,
                   "a trade is the largest of the small reports");
    return sizeof news->as.asked;
}

static void write_report(void *context, const report *news) {
    size_t length = offsetof(report, as) + body_bytes(news);
    if (write(*(const int *)context, news, length) != (ssize_t)length) _exit(EXIT_FAILURE);
}

static baton_result open_transport(const child_role *role, baton_transport **transport) {
    const baton_udp_config udp = {.size = sizeof udp, .bind = "127.0.0.1"};
    TRY(baton_udp_open(&udp, transport));
    if (!role->impairment) return BATON_OK;
    const baton_impair_config impair = {
        .size = sizeof impair, .inner = *transport, .impairment = role->impairment};
    return baton_impair_open(&impair, transport);
}

static void act(const child_role *role, pid_t parent, int reports) {
    actor self = {.index = role->actor, .story = role->story, .sink = {&reports, write_report}};
    if (open_transport(role, &self.transport) != BATON_OK) {
        report news = {.kind = REPORT_FAULT, .actor = role->actor};
        snprintf(news.as.text, sizeof news.as.text, "%s", baton_error_text());
        write_report(&reports, &news);
    } else if (actor_start(&self, role->address)) {
        while (getppid() == parent && actor_frame(&self)) baton_wait(self.session, FRAME_LIMIT_US);
    }
}

bool child_start(const child_role *role, child *started) {
    int ends[2];
    if (pipe(ends) != 0) return false;
    pid_t parent = getpid();
    pid_t process = fork();
    if (process == 0) {
        close(ends[0]);
        act(role, parent, ends[1]);
        _exit(EXIT_FAILURE);
    }

    int reason = errno;
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        errno = reason;
        return false;
    }
    *started = (child){process, ends[0]};
    return true;
}

static bool read_exactly(int from, void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t got = read(from, (char *)bytes + done, length - done);
        if (got == 0 || (got < 0 && errno != EINTR)) return false;
        if (got > 0) done += (size_t)got;
    }
    return true;
}

bool child_read(child *from, report *news) {
    if (read_exactly(from->reports, news, offsetof(report, as)) &&
        read_exactly(from->reports, &news->as, body_bytes(news)))
        return true;
    close(from->reports);
    from->reports = -1;
    return false;
}

int child_kill(child *victim) {
    int status = 0;
    if (victim->process == 0) return status;
    kill(victim->process, SIGKILL);
    while (waitpid(victim->process, &status, 0) < 0 && errno == EINTR) {
    }
    victim->process = 0;
    return status;
}
