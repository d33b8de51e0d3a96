/* The clock and sleep on POSIX. BT_PLAIN_POSIX leaves out what only Linux has. */
#define _GNU_SOURCE

#include "driver/system_time.h"

#include "base/error.h"
#include "base/numbers.h"

#include <poll.h>
#include <time.h>

enum {
    US_PER_S = 1000000,
    LONGEST_WAIT_US = 1000 * US_PER_S /* Fits every system's type for a timeout. */
};

uint64_t bt_system_now_us(void) {
#ifdef CLOCK_BOOTTIME
    const clockid_t clock = CLOCK_BOOTTIME;
#else
    const clockid_t clock = CLOCK_MONOTONIC;
#endif
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * US_PER_S + (uint64_t)now.tv_nsec / 1000;
}

static struct timespec timespec_of(uint64_t us) {
    return (struct timespec){.tv_sec = (time_t)(us / US_PER_S),
                             .tv_nsec = (long)(us % US_PER_S) * 1000};
}

#if defined(__linux__) && !defined(BT_PLAIN_POSIX)

static void poll_for(struct pollfd *polled, nfds_t count, uint64_t us) {
    struct timespec timeout = timespec_of(us);
    (void)ppoll(polled, count, &timeout, NULL);
}

#else

/* poll counts in milliseconds, so the last fraction of one is slept with no eye on the sockets. */
static void poll_for(struct pollfd *polled, nfds_t count, uint64_t us) {
    uint64_t until_us = bt_system_now_us() + us;
    if (poll(polled, count, (int)(us / 1000)) != 0) return;
    uint64_t now_us = bt_system_now_us();
    if (now_us >= until_us) return;
    struct timespec rest = timespec_of(until_us - now_us);
    (void)nanosleep(&rest, NULL);
}

#endif

void bt_system_wait(const int64_t *sockets, size_t count, uint64_t until_us) {
    BT_ASSERT(count <= BATON_UDP_MAX_SOCKETS);
    uint64_t now_us = bt_system_now_us();
    if (until_us <= now_us) return;
    struct pollfd polled[BATON_UDP_MAX_SOCKETS] = {{0}};
    for (size_t i = 0; i < count; i++) {
        polled[i] = (struct pollfd){.fd = (int)sockets[i], .events = POLLIN};
    }
    poll_for(polled, (nfds_t)count, BT_MIN(until_us - now_us, LONGEST_WAIT_US));
}
