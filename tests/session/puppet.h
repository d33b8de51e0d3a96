/* A member of a fair that a test drives by hand, message by message, so that it can say what no
 * real session would. It keeps all that it is sent, as decrypted. */
#ifndef TESTS_SESSION_PUPPET_H
#define TESTS_SESSION_PUPPET_H

#include "fair.h"
#include "relay/proof.h"
#include "session/messages.h"

typedef struct puppet {
    party *party;
    baton_machine machine;
    baton_transport *transport;
    baton_allocator allocator;
    baton_logger logger;
    bt_identity identity;
    bt_endpoint *endpoint;
    bt_link_id links[PARTY_MAX]; /* To each peer; 0 while there is none. */
    bt_link_id caller;           /* The newest link that someone else dialled. */
    bt_writer message;

    const peer *host;
    bt_welcome welcome;
    bt_proof proof;  /* The newest line that it was sent, with the deeds of its welcome. */
    bt_ack ack;      /* Sent in every frame, for that line. */
    bt_writer heard; /* Each message as a blob. */
} puppet;

/* It has joined the host, which has told everyone. */
puppet *puppet_join(party *all, baton_member_kind kind);
/* It has only said hello to the host. Its secret is {9}. */
puppet *puppet_approach(party *all);
void puppet_destroy(puppet *self);
/* Runs the party too. */
void puppet_run(puppet *self, uint64_t ms);
/* Makes a link to `to` unless there is one, and joins again if `to` is its host. */
void puppet_call(puppet *self, const peer *to);

bt_writer *puppet_compose(puppet *self, bt_message_kind kind);
void puppet_compose_join(puppet *self, baton_member_kind kind);
/* Sends what was composed last, if it has a link to `to`. */
void puppet_send(puppet *self, const peer *to);
bool puppet_has_heard(const puppet *self, const char *text);

#endif
