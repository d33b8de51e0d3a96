/* Processes of the peer program, and what they have said. Every wait is for something that they
 * say, and its time limit is only there to turn a hang into a failure. */
#ifndef TESTS_REAL_TROUPE_H
#define TESTS_REAL_TROUPE_H

#include "real/peer/limits.h"
#include "support/check.h"

#include <sys/types.h>

#include <baton/baton.h>

enum {
    TROUPE_MAX = 5
};

/* A status line's numbers, in order. */
typedef struct peer_status {
    uint64_t me, phase, adrift, term, host, first_heir, heir_count, voters, players;
} peer_status;

typedef struct peer {
    pid_t process; /* 0 once it has been reaped. */
    int input, output;
    bool away; /* Killed, stopped or cut off: no one waits for it to agree. */
    char address[BATON_ADDRESS_TEXT_BYTES];
    char line[1024]; /* The start of one that has not ended yet. */
    size_t line_length;
    char story[32768]; /* Its lines since forget_stories, but for answers and ledgers. */

    peer_status status;
    baton_player player;          /* The first that it had. */
    uint8_t outcomes[MAX_ORDERS]; /* By order. */
    size_t told[BATON_OUTCOME_UNKNOWN + 1];
    uint8_t runs[TROUPE_MAX][MAX_ORDERS]; /* Its audit, by sender and order. */
} peer;

typedef struct troupe {
    peer peers[TROUPE_MAX];
    size_t count;
} troupe;

/* Defines a test that is given an empty troupe as `all`. Its processes end when the test does,
 * however that is. List it with troupe_test. */
#define TROUPE_TEST(name)                                                                          \
    static void name##_body(troupe *all);                                                          \
    static void name(void **state) {                                                               \
        name##_body(*state);                                                                       \
    }                                                                                              \
    static void name##_body(troupe *all)
#define troupe_test(name) cmocka_unit_test_setup_teardown(name, troupe_set_up, troupe_tear_down)
int troupe_set_up(void **state);
int troupe_tear_down(void **state);

/* The first hosts, and the others join it. */
void troupe_add(troupe *all, const char *bind);

/* Reads what has been said, waiting a moment if there is nothing. Fails the test, and prints every
 * story, if a process has ended unbidden or `deadline_s` has passed. */
void troupe_listen(troupe *all, uint64_t deadline_s, const char *awaited);
uint64_t troupe_deadline_s(void);
#define await(all, condition)                                                                      \
    for (uint64_t deadline_s = troupe_deadline_s(); !(condition);)                                 \
    troupe_listen(all, deadline_s, #condition)

/* Whether a line of its story starts with `words`. */
bool has_said(const peer *one, const char *words);
void forget_stories(troupe *all);

/* One of the peer program's letters. */
void command(const peer *one, char letter);
/* SIGKILL. What it had said still counts. */
void kill_peer(troupe *all, peer *one);
/* SIGSTOP and SIGCONT. */
void stop_peer(peer *one);
void continue_peer(peer *one);
/* Ends its input, and expects it to exit cleanly. */
void dismiss_peer(troupe *all, peer *one);

#endif
