/* A party whose peers each keep a record of their transfers, and check the events of every one. */
#ifndef TESTS_SESSION_CARGO_H
#define TESTS_SESSION_CARGO_H

#include "party.h"

enum {
    CARGO_MAX = 64
};

typedef struct consignment {
    baton_transfer id;
    baton_player other_end;
    char name[BATON_MAX_NAME_BYTES + 1], reason[BATON_MAX_REASON_BYTES + 1];
    size_t total_bytes, done_bytes, progress_events;
    baton_transfer_state outcome; /* 0 until it has ended. */
    bool incoming, intact;
} consignment;

typedef struct manifest {
    consignment all[CARGO_MAX];
    size_t count;
    bool waits; /* It leaves offers to the test, where otherwise it would accept them. */
} manifest;

/* Takes the party's context, and the hooks of the peers that it has by now. */
void cargo_attach(party *all);
void cargo_close(party *all);
manifest *manifest_of(const peer *self);
bool cargo_hook(peer *self, const baton_event *event);

/* The name says what the bytes are: "noise", which nothing can compress, or anything else for text.
 * The caller frees them. */
uint8_t *make_cargo(const char *name, size_t length);
/* With `to` NULL, to the host. */
consignment *ship(peer *from, const peer *to, const char *name, size_t length);
/* The peer's incoming transfer of that place, from 0, once it has been offered. */
consignment *await_offer(peer *self, size_t place);

#endif
