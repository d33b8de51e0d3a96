/* A relay and some callers in the simulator. A caller is a tether with no session above it. */
#ifndef TESTS_RELAY_PLAZA_H
#define TESTS_RELAY_PLAZA_H

#include "relay/sieve.h"
#include "relay/tether.h"
#include "session/dynasty.h"

#include <baton/sim.h>

enum {
    PLAZA_CALLERS = 80,
    PLAZA_STEP_MS = 10
};

typedef struct caller {
    baton_machine machine;
    baton_transport *transport;
    bt_identity identity;
    bt_sieve sieve;
    bt_endpoint *endpoint;
    bt_tether *tether;
    const bt_tether_status *status;
    size_t received; /* Forwarded datagrams, of which the last came from `sender`. */
    bt_alias sender;
    size_t pages;
    bt_page page;
} caller;

typedef struct plaza {
    baton_sim *sim;
    baton_machine machine;
    baton_transport *transport;
    baton_relay_config config;
    baton_relay *relay;           /* NULL while it is down. */
    bt_tether_config tether;      /* For the next caller. */
    baton_machine shared_machine; /* If set, the next caller is on this one. */
    size_t count;
    caller callers[PLAZA_CALLERS];
} plaza;

/* The relay's secret is a fixed one. Every link has 25 ms of delay, and this loss. */
plaza *plaza_open(baton_relay_config config, double loss);
void plaza_close(plaza *p);
void plaza_stop_relay(plaza *p);
void plaza_start_relay(plaza *p);
void plaza_run_ms(plaza *p, unsigned ms);
uint64_t plaza_count(const plaza *p, const char *name);

/* Makes this the only reservation. */
baton_result plaza_reserve(const plaza *p, const char *code, size_t member);

/* Adds a caller with the key of that member of the dynasty. */
caller *plaza_call(plaza *p, size_t member);
/* The proof of a new session, whose only voter is the caller. The test frees it. */
bt_proof plaza_new_session(const caller *host);
/* These add a caller, and run until it has an answer. */
caller *plaza_host(plaza *p, size_t member);
caller *plaza_host_with(plaza *p, size_t member, const bt_code *code, const bt_proof *proof);
caller *plaza_join(plaza *p, size_t member, const char *code);
/* Runs until the caller is no longer connecting, for at most 20 s. */
void plaza_await(plaza *p, const caller *c);

void caller_send(const caller *from, const caller *to, size_t bytes);
void caller_leave(caller *c);
/* Whether any of a few datagrams gets there. */
bool plaza_reaches(plaza *p, const caller *from, const caller *to);

#define assert_placed(c)                                                                           \
    (assert_string_equal((c)->status->sentence, ""),                                               \
     assert_int_equal((c)->status->state, BT_TETHER_PLACED))
#define assert_refused(c, words) check_refused(c, words, __FILE__, __LINE__)
void check_refused(const caller *c, const char *words, const char *file, int line);

#endif
