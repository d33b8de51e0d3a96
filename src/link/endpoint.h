/* An endpoint: the secure links of one machine, over one transport. This is all that the rooms
 * above see of the link.
 *
 * A frame is bt_endpoint_receive, bt_endpoint_poll until false, any sends, then bt_endpoint_flush.
 * Every time is on the transport's clock.
 */
#ifndef BT_LINK_ENDPOINT_H
#define BT_LINK_ENDPOINT_H

#include "base/reader.h"
#include "link/detour.h"
#include "link/identity.h"
#include "link/ledger.h"

#include <baton/transport.h>

typedef struct bt_endpoint bt_endpoint;
/* Never 0, and never used again by its endpoint. A call on a link that is gone does nothing. */
typedef uint64_t bt_link_id;

enum {
    BT_LINK_VERSION = 1,
    BT_LINK_STREAMS = 8,
    BT_MAX_UNRELIABLE_BYTES = 8 * 1024,
    /* An unreliable message longer than this is split, and lost if any piece is. */
    BT_ONE_PACKET_BYTES = 1133,
    BT_MAX_UNSENT_BYTES = 1024 * 1024, /* Unreliable, on one link, between two flushes. */
    BT_MAX_CANDIDATES = 2, /* Addresses at which a relayed peer may be found directly. */
    BT_MAX_CLOSE_REASON_BYTES = 255
};

/* Why a link ended. The room above has the codes from BT_CLOSE_FIRST_OWN to 255. */
enum {
    BT_CLOSE_TIMED_OUT = 1,   /* It fell silent, or a dial was never answered. */
    BT_CLOSE_VIOLATION = 2,   /* One end broke the protocol or a limit. */
    BT_CLOSE_WRONG_KEY = 3,   /* A dial was answered by someone else. */
    BT_CLOSE_TURNED_AWAY = 4, /* The other end has no room, or speaks another version. */
    BT_CLOSE_NO_ADDRESS = 5,  /* The name that was dialled could not be looked up. */
    BT_CLOSE_FIRST_OWN = 16
};

typedef struct bt_endpoint_config {
    baton_transport *transport;
    const baton_allocator *allocator; /* These three outlive the endpoint. */
    const baton_logger *logger;
    const bt_identity *identity;
    size_t max_links;
    uint64_t timeout_us;
    /* Each link starts with these; see bt_link_set_limits. */
    size_t max_incoming_bytes, max_queued_bytes;
    bool dials_only; /* It answers no HELLO. */
    /* Is offered, inside a receive, each datagram that came directly and is of no kind that a link
     * or a relay sends. Returns whether it was of any use. May be NULL. */
    bool (*take_stray)(void *context, const baton_datagram *datagram);
    void *stray_context;
    /* Where packets and segments are numbered from, at both ends. Only tests set it. */
    uint64_t first_number;
} bt_endpoint_config;

typedef enum bt_link_event_kind {
    BT_LINK_OPENED = 1, /* Dialled or accepted; the peer's key is now known. */
    BT_LINK_MESSAGE,
    BT_LINK_CLOSED /* A link's last event, a failed dial's too; none after bt_link_close. */
} bt_link_event_kind;

/* `data` and `reason` live until the next poll or receive, whatever is sent or closed meanwhile. */
typedef struct bt_link_event {
    bt_link_event_kind kind;
    bt_link_id link;
    bool reliable;
    bt_span data;
    unsigned stream; /* Of a reliable message. */
    uint8_t code;
    const char *reason; /* Printable, and a sentence for a person. */
} bt_link_event;

typedef struct bt_link_info {
    bt_key peer_key;
    baton_address peer_address;  /* If it began through a relay, the relayed one for good. */
    baton_address route_address; /* Where this end now sends. */
    bool relayed;                /* This end now sends through the relay alone. */
    baton_address local_address; /* That the peer dialled; may be all zero. */
    uint64_t heard_us;           /* When an authentic packet last came, pulses included. */
    uint64_t pulsed_us;          /* When a pulse last came, or 0. */
    uint64_t round_trip_us, jitter_us;
    double loss; /* Of the packets that this end has lately sent, from 0 to 1. */
    uint64_t sent_bytes_per_s, received_bytes_per_s;
    uint64_t rate_bytes_per_s;            /* What the link is thought to carry. */
    size_t queued_bytes[BT_LINK_STREAMS]; /* Reliable, and not yet acknowledged. */
    size_t max_queued_bytes;              /* Of them all. */
} bt_link_info;

typedef struct bt_endpoint_counters {
    uint64_t datagrams_sent, datagrams_received;
    uint64_t bytes_sent, bytes_received, header_bytes_sent;
    uint64_t dropped_malformed, dropped_unknown, dropped_replayed, dropped_forged;
} bt_endpoint_counters;

baton_result bt_endpoint_create(const bt_endpoint_config *config, bt_endpoint **endpoint);
/* Sends nothing. */
void bt_endpoint_destroy(bt_endpoint *endpoint);

void bt_endpoint_receive(bt_endpoint *endpoint, uint64_t now_us);
bool bt_endpoint_poll(bt_endpoint *endpoint, bt_link_event *event);
void bt_endpoint_flush(bt_endpoint *endpoint, uint64_t now_us);
/* When a timer or pacing next needs a frame; UINT64_MAX for never. */
uint64_t bt_endpoint_deadline_us(const bt_endpoint *endpoint);

/* Handshakes that start from now on use the config's identity as it now is. */
void bt_endpoint_renew_identity(bt_endpoint *endpoint);
void bt_endpoint_set_timeout(bt_endpoint *endpoint, uint64_t timeout_us);
/* While the game's thread is away, the transport pulses on every open link: after `interval_us`,
 * again at that interval, and for no more than `limit_us`. It takes effect at once, and is cheap to
 * repeat. An interval of 0 is no pulses, as at first. */
void bt_endpoint_allow_absence(bt_endpoint *endpoint, uint64_t interval_us, uint64_t limit_us);
/* The longest stretch between the last two receives in which this machine neither ran nor pulsed.
 * With no pulse in the transport it is the whole gap; in a covered absence, about one interval. */
uint64_t bt_endpoint_silence_us(const bt_endpoint *endpoint);
/* From now on relayed addresses can be dialled, and can dial. Cheap to repeat. */
void bt_endpoint_set_detour(bt_endpoint *endpoint, const bt_detour_config *config);
/* This machine's address on its own network; all zero until something has been relayed to it. */
baton_address bt_endpoint_local_address(const bt_endpoint *endpoint);
/* Whether the reason of some closed link is still on its way. */
bool bt_endpoint_is_closing(const bt_endpoint *endpoint);
const bt_endpoint_counters *bt_endpoint_counters_of(const bt_endpoint *endpoint);
/* Until it is given NULL, each byte that `bytes_sent` counts is charged to this ledger. */
void bt_endpoint_set_ledger(bt_endpoint *endpoint, bt_ledger *ledger);
/* Sends, at once, a beacon that is for no link. */
void bt_endpoint_send_stray(bt_endpoint *endpoint, const baton_datagram *datagram);

/* Starts a handshake, which is retried at least four times a second until the timeout. With a
 * `key`, only its holder may answer. Errors: LIMIT, MEMORY. */
baton_result bt_link_dial(bt_endpoint *endpoint, const baton_address *address, const bt_key *key,
                          bt_link_id *link);
/* The same for "HOST:PORT", which is looked up without blocking. Each of its addresses is tried.
 * Errors: also those of the transport's `resolve`. */
baton_result bt_link_dial_text(bt_endpoint *endpoint, const char *text, const bt_key *key,
                               bt_link_id *link);

/* Arrives whole and at most once, or not at all. It goes out in the next flush, ahead of reliable
 * data and in the order of the calls. Errors: STALE, LIMIT, MEMORY. */
baton_result bt_link_send_unreliable(bt_endpoint *endpoint, bt_link_id link, const void *data,
                                     size_t length);
/* Arrives once, in its stream's order. A lower stream goes out first, and no stream waits for
 * another's losses. Errors: STALE, LIMIT (the queue is full), MEMORY. */
baton_result bt_link_send_reliable(bt_endpoint *endpoint, bt_link_id link, unsigned stream,
                                   const void *data, size_t length);

/* Says which accounts the message that was just sent on that stream, or for BT_LINK_STREAMS
 * unreliably, belongs to. The charges cover it exactly. It does nothing while there is no ledger.
 */
void bt_link_label(bt_endpoint *endpoint, bt_link_id link, unsigned stream, bt_charges charges);
/* As bt_link_send_reliable, for a message that is all of one account. */
baton_result bt_link_send_as(bt_endpoint *endpoint, bt_link_id link, unsigned stream,
                             bt_span message, baton_traffic_kind account);

/* The largest reliable message that the peer may send, and the most that may be queued for it.
 * This also vouches for the peer. */
void bt_link_set_limits(bt_endpoint *endpoint, bt_link_id link, size_t max_incoming_bytes,
                        size_t max_queued_bytes);
/* Lets that many more of the peer's bytes wait behind a lost packet. */
void bt_link_await(bt_endpoint *endpoint, bt_link_id link, size_t bytes);
/* A link that is vouched for does not count against its address's share. */
void bt_link_vouch(bt_endpoint *endpoint, bt_link_id link, bool vouched);
/* Lets a link that began through the relay look for a direct route, at up to BT_MAX_CANDIDATES
 * addresses. Until this call it sends nothing that could show the peer where this machine is. */
void bt_link_punch(bt_endpoint *endpoint, bt_link_id link, const baton_address *addresses,
                   size_t count);
/* False unless the link is open, which it is until its BT_LINK_CLOSED has been polled. */
bool bt_link_describe(const bt_endpoint *endpoint, bt_link_id link, bt_link_info *info);

/* Ends a link or a dial at once; what was queued is dropped. The code and reason are repeated
 * until the peer has them, for up to two seconds. */
void bt_link_close(bt_endpoint *endpoint, bt_link_id link, uint8_t code, const char *reason);

#endif
