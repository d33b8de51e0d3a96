/* What the two sides of a handshake have in common. docs/protocol/link.md has the layouts.
 *
 *     dialler             acceptor
 *     HELLO          ->
 *                    <-   COOKIE, or REFUSAL
 *     HELLO, cookie  ->
 *                    <-   WELCOME
 *     FINISH, data   ->
 *
 * Only the dialler repeats itself unprompted, and no answer is longer than a HELLO. */
#ifndef BT_LINK_HANDSHAKE_H
#define BT_LINK_HANDSHAKE_H

#include "link/callee.h"
#include "link/link.h"
#include "link/noise.h"
#include "link/stamp.h"

enum {
    BT_HELLO_MAGIC = 0x4E5442, /* "BTN" */
    BT_HELLO_MAGIC_BYTES = 3,
    BT_CONNECTION_ID_BYTES = 4,
    BT_ECHO_BYTES = 8, /* Of the dialler's ephemeral key: an answer shows that it saw the HELLO. */
    BT_HELLO_BYTES = 201,
    BT_WELCOME_BYTES = 201,
    BT_FINISH_BYTES = 169
};

typedef enum bt_handshake_kind {
    BT_HELLO = 1,
    BT_REFUSAL = 2,
    BT_COOKIE = 3,
    BT_WELCOME = 4,
    BT_FINISH = 5
} bt_handshake_kind;

typedef enum bt_refusal {
    BT_REFUSED_VERSION = 1,
    BT_REFUSED_FULL = 2,
    BT_REFUSED_CROWDED = 3
} bt_refusal;

/* An endpoint's static link key and its identity's word for it. All zero until first needed. */
typedef struct bt_credentials {
    bool made;
    bt_key_pair key;
    bt_signature signature;
} bt_credentials;

typedef struct bt_handshake {
    bt_noise noise;
    uint8_t packet[BT_HELLO_BYTES]; /* The latest one sent, to send again. */
    size_t packet_bytes;
    bool spoilt;        /* The HELLO's key was degenerate, so nothing can come of it. */
    uint64_t forged_in; /* The latest receive that brought it a forged message, or 0. */
    unsigned tier;      /* The stamp level whose place it holds, if it was accepted. */
    /* The rest is the dialler's. */
    bt_callee callee;
    bool pinned; /* Only the link's `peer_key` may answer. */
    uint8_t cookie[BT_COOKIE_BYTES];
    bt_stamp_search stamp;
    unsigned sendings; /* Of `packet`. */
    uint64_t first_sent_us, retry_due_us;
} bt_handshake;

/* Who the peer has proved to be. */
typedef struct bt_introduction {
    bt_key key;
    uint32_t connection_id;
} bt_introduction;

void bt_handshake_start(const bt_port *port, bt_credentials *credentials, bt_noise *noise,
                        bool dialler, uint32_t dialler_id);
/* Makes the WELCOME or FINISH, which introduces this end, the link's packet to send. */
bool bt_handshake_introduce(const bt_port *port, const bt_credentials *credentials, bt_link *link,
                            bt_handshake_kind kind);
/* Reads the Noise message of a WELCOME or FINISH. If it is not authentic, nothing changes. */
bool bt_handshake_read_introduction(bt_handshake *handshake, bt_span message,
                                    bt_introduction *peer);
void bt_handshake_send(bt_port *port, const bt_link *link);
/* Takes the keys from a finished handshake, and opens the link. */
void bt_handshake_open(bt_port *port, bt_link *link, uint64_t round_trip_us);

#endif
