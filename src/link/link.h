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

/* What every packet touches comes first, as far as the flight's outboxes. */
typedef struct bt_link {
    bt_link_id id; /* Its low half is the connection id that the peer sends to. */
    uint32_t peer_connection_id;
    bt_link_state state;
    bool dialled, opened;
    bool visible; /* The room above knows of it, and has not closed it or heard that it closed. */
    bool used;    /* A message has come or gone since the last trim. */
    bool has_news, ping_wanted;
    bt_hook ready_hook;
    bt_timer flush_timer;
    struct bt_handshake *handshake; /* Until the peer is known to have the keys. */
    bt_tape unsent;                 /* Unreliable messages, each after a varint length. */
    size_t waiting_notices;         /* Of its messages, in the port's queue. */
    size_t max_incoming_bytes, max_queued_bytes;

    uint64_t heard_us;
    uint64_t excused_us;    /* Of the time since `heard_us`, what the timeout does not count. */
    uint64_t prompted_us;   /* When a prompt packet last went out. */
    uint64_t busy_until_us; /* Until then, more messages are expected to go out soon. */
    uint64_t news_us;       /* When a flush last found new messages. */

    bt_ratchet sending, receiving;
    bt_path path;
    bt_arrivals arrivals;
    bt_flight flight;

    bt_inbox inboxes[BT_LINK_STREAMS];
    size_t awaited_bytes; /* Of the transfers that were accepted from the peer, and are moving. */
    bt_reassembly reassembly;
    bt_tape *labels; /* See labels.h; NULL until it has had any. */

    bt_key peer_key;
    uint64_t hello;   /* If it was accepted: a hash of its HELLO's address and connection id. */
    bt_source source; /* Where that came from. */
    bool uses_share;  /* Of its source: until it ends, unless it is vouched for. */
    bt_cipher pulse_sending, pulse_receiving;
    uint64_t peer_beat, pulsed_us; /* Of the peer's latest pulse. */

    bt_hook state_hook, end_hook;
    bt_timer sweep_timer;
    uint64_t state_since_us, trim_due_us;
    uint64_t farewell_due_us; /* When the close, or its ack, next goes out. */
    uint8_t close_code;
    char close_reason[BT_MAX_CLOSE_REASON_BYTES + 1];
} bt_link;

/* On a busy server each packet is for another link, which has long left the cache. So a link is
 * fetched two turns ahead, and what it points to one turn ahead. */
static inline void bt_link_prefetch(const bt_link *link) {
    bt_prefetch(link, offsetof(bt_link, flight.outboxes));
}

static inline void bt_link_prefetch_buffers(const bt_link *link) {
    bt_prefetch(link->unsent.block, 1);
    bt_flight_prefetch(&link->flight);
}

static inline uint32_t bt_connection_id_of(bt_link_id id) {
    return (uint32_t)id;
}

bt_link *bt_link_create(bt_port *port, bt_link_id id, const baton_address *peer);
void bt_link_destroy(bt_port *port, bt_link *link);
void bt_link_drop_handshake(const bt_port *port, bt_link *link);

/* The link has moved to another way through the network, of which nothing is known yet. */
void bt_link_forget_path(bt_link *link);
/* Something authentic has come from the peer. */
void bt_link_hear(const bt_port *port, bt_link *link);
/* Has the next flush look at the link. */
void bt_link_wake(bt_port *port, bt_link *link);
/* The room above has finished with the link. */
void bt_link_hide(bt_port *port, bt_link *link);
void bt_link_give_back_share(bt_port *port, bt_link *link);
void bt_link_enter(bt_port *port, bt_link *link, bt_link_state state);
/* Enters one of the last three states, for the reason that the room above will be given. */
void bt_link_end(bt_port *port, bt_link *link, bt_link_state state, uint8_t code,
                 const char *format, ...) BT_PRINTF(5, 6);

/* Sets the sweep's timer. It is needed only if the link may now expire sooner than it would have.
 */
void bt_link_plan_sweep(bt_port *port, bt_link *link);
/* Expires the link if its time is up, and gives back memory that it has not needed for a while. */
void bt_link_sweep(bt_port *port, bt_link *link);
/* Ends the link's state, as if its time were up. */
void bt_link_expire(bt_port *port, bt_link *link);

#endif
