/* One link, and its life from the handshake to being forgotten. */
#ifndef BT_LINK_LINK_H
#define BT_LINK_LINK_H

#include "base/compiler.h"
#include "link/arrivals.h"
#include "link/flight.h"
#include "link/inbox.h"
#include "link/path.h"
#include "link/port.h"
#include "link/ratchet.h"
#include "link/reassembly.h"

typedef enum bt_link_state {
    BT_STATE_DIALLING,
    BT_STATE_ANSWERING, /* Half open: the dialler has not yet proved who it is. */
    BT_STATE_OPEN,
    BT_STATE_CLOSING,  /* Repeating its reason. */
    BT_STATE_DRAINING, /* Acknowledging the peer's reason, each time that it comes. */
    BT_STATE_ENDED
} bt_link_state;

typedef struct bt_link {
    bt_link_id id; /* Its low half is the connection id that the peer sends to. */
    uint32_t peer_connection_id;
    bt_link_state state;
    bool dialled, opened;
    bool vouched; /* The room above has set its limits. */
    bool visible; /* The room above knows of it, and has not closed it or heard that it closed. */
    uint64_t due_us; /* When a flush next has work here. */
    uint64_t state_since_us, heard_us;
    uint64_t excused_us; /* Of the time since `heard_us`, what the timeout does not count. */

    struct bt_handshake *handshake; /* Until the peer is known to have the keys. */
    bt_key peer_key;
    bt_ratchet sending, receiving;
    bt_path path;
    baton_address origin; /* Where its HELLO came from, if it was accepted. */

    bt_cipher pulse_sending, pulse_receiving;
    uint64_t peer_beat, pulsed_us; /* Of the peer's latest pulse. */

    bt_tape unsent; /* Unreliable messages, each after a varint length. */
    bt_flight flight;
    uint64_t prompted_us;   /* When a prompt packet last went out. */
    uint64_t busy_until_us; /* Until then, more messages are expected to go out soon. */
    uint64_t news_us;       /* When a flush last found new messages. */
    bool has_news, ping_wanted;

    bt_arrivals arrivals;
    bt_inbox inboxes[BT_LINK_STREAMS];
    bt_reassembly reassembly;

    size_t waiting_notices; /* Of its messages, in the port's queue. */
    size_t max_incoming_bytes, max_queued_bytes;
    bool used; /* A message has come or gone since the last trim. */

    uint8_t close_code;
    char close_reason[BT_MAX_CLOSE_REASON_BYTES + 1];
    uint64_t farewell_due_us; /* When the close, or its ack, next goes out. */
} bt_link;

static inline uint32_t bt_connection_id_of(bt_link_id id) {
    return (uint32_t)id;
}

bt_link *bt_link_create(const bt_port *port, bt_link_id id);
void bt_link_destroy(const bt_port *port, bt_link *link);
void bt_link_drop_handshake(const bt_port *port, bt_link *link);
/* Gives back memory that has not been needed since the last trim. */
void bt_link_trim(const bt_port *port, bt_link *link);

/* Something authentic has come from the peer. */
void bt_link_hear(const bt_port *port, bt_link *link);
/* Has the next flush look at the link. */
void bt_link_wake(bt_port *port, bt_link *link);
void bt_link_enter(bt_port *port, bt_link *link, bt_link_state state);
/* Enters one of the last three states, for the reason that the room above will be given. */
void bt_link_end(bt_port *port, bt_link *link, bt_link_state state, uint8_t code,
                 const char *format, ...) BT_PRINTF(5, 6);

/* When the link's state runs out, and what happens then. */
uint64_t bt_link_expiry_us(const bt_port *port, const bt_link *link);
void bt_link_expire(bt_port *port, bt_link *link);

#endif
