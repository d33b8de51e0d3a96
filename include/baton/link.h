/* Bare links: secure connections that carry messages, with no session and no world.
 *
 * An endpoint holds the links of one machine. A frame is baton_endpoint_receive,
 * baton_endpoint_poll until it is false, any sends, and baton_endpoint_flush. docs/links.md has a
 * whole program.
 */
#ifndef BATON_LINK_H
#define BATON_LINK_H

#include <baton/transfers.h>
#include <baton/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baton_endpoint baton_endpoint;
/* Never 0, and never used again by its endpoint. */
typedef uint64_t baton_link;

enum {
    BATON_LINK_STREAMS = 4,
    BATON_LINK_MAX_UNRELIABLE_BYTES = 8192
};

/* Why a link ended. A game has the codes from BATON_CLOSE_FIRST_OWN to 255. */
typedef enum baton_close_code {
    BATON_CLOSE_TIMED_OUT = 1,   /* It fell silent, or a dial was never answered. */
    BATON_CLOSE_VIOLATION = 2,   /* One end broke the protocol or a limit. */
    BATON_CLOSE_WRONG_KEY = 3,   /* A dial was answered by someone else. */
    BATON_CLOSE_TURNED_AWAY = 4, /* The other end has no room, or speaks another version. */
    BATON_CLOSE_NO_ADDRESS = 5,  /* The name that was dialled could not be looked up. */
    BATON_CLOSE_FIRST_OWN = 16
} baton_close_code;

typedef struct baton_endpoint_config {
    size_t size;
    baton_transport *transport; /* Borrowed: it must outlive the endpoint, and serve no other. */
    const baton_allocator *allocator;
    const baton_logger *logger;
    /* BATON_KEY_BYTES of secret randomness, from which this machine's key follows. NULL makes
     * a new one. */
    const uint8_t *secret;
    uint32_t listen;             /* 1 lets others dial this endpoint. */
    uint32_t max_links;          /* Open or being dialled; 1,024. */
    uint32_t timeout_ms;         /* Silence before a link ends, or a dial fails; 10,000. */
    uint32_t max_message_bytes;  /* Of a reliable message from a peer; 1 MiB. */
    uint32_t max_queued_bytes;   /* Reliable and not yet acknowledged, on one link; 4 MiB. */
    uint32_t max_transfer_bytes; /* Of a bulk transfer, either way; 16 MiB. */
} baton_endpoint_config;

/* Errors: ARGUMENT, MEMORY, SYSTEM. */
BATON_API baton_result baton_endpoint_create(const baton_endpoint_config *config,
                                             baton_endpoint **endpoint);
/* Sends nothing, so peers of links that were not closed time out. NULL is ignored. */
BATON_API void baton_endpoint_destroy(baton_endpoint *endpoint);
/* The BATON_KEY_BYTES by which peers know this machine. They live as long as the endpoint. */
BATON_API const uint8_t *baton_endpoint_key(const baton_endpoint *endpoint);

typedef enum baton_link_event_kind {
    BATON_LINK_OPENED = 1, /* Dialled or accepted. */
    BATON_LINK_MESSAGE = 2,
    BATON_LINK_CLOSED = 3, /* A failed dial's too. Only the ends of its transfers follow it. */
    /* These name a `transfer`, which baton_link_describe_transfer tells about. */
    BATON_LINK_TRANSFER_OFFERED = 4,
    BATON_LINK_TRANSFER_PROGRESS = 5,
    /* Its baton_transfer_state is in `code`. With DONE the receiver gets `data`; with any other
     * there is a `reason`. */
    BATON_LINK_TRANSFER_ENDED = 6
} baton_link_event_kind;

/* `data` and `reason` live until the next poll or receive. */
typedef struct baton_link_event {
    baton_link link;
    uint32_t kind;      /* A baton_link_event_kind. */
    uint32_t code;      /* CLOSED: a baton_close_code, or the peer's own. */
    const char *reason; /* CLOSED: printable, and for a person. Otherwise "". */
    const uint8_t *data;
    size_t length;
    uint32_t reliable; /* MESSAGE: 1 if it came on a stream... */
    uint32_t stream;   /* ...and which. */
    baton_transfer transfer;
    uint64_t reserved[2];
} baton_link_event;

/* Takes in what has arrived, and runs the timers. */
BATON_API void baton_endpoint_receive(baton_endpoint *endpoint);
/* The next event, or false if there is none. */
BATON_API bool baton_endpoint_poll(baton_endpoint *endpoint, baton_link_event *event);
/* Sends what is due, in as few datagrams as hold it. */
BATON_API void baton_endpoint_flush(baton_endpoint *endpoint);
/* When, on the transport's clock, the endpoint next needs a frame even if nothing arrives.
 * UINT64_MAX is never. */
BATON_API uint64_t baton_endpoint_next_deadline_us(const baton_endpoint *endpoint);
/* Sleeps until a datagram arrives, that deadline comes or `limit_us` has passed. */
BATON_API void baton_endpoint_wait(baton_endpoint *endpoint, uint64_t limit_us);

/* Starts to dial "HOST:PORT", at every address that it has. It does not block: OPENED or CLOSED
 * follows. With a `key`, only that machine may answer; with NULL, any.
 * Errors: ARGUMENT, LIMIT, MEMORY, and those of the transport's `resolve`. */
BATON_API baton_result baton_link_dial(baton_endpoint *endpoint, const char *address,
                                       const uint8_t *key, baton_link *link);

/* Both copy the message, and may be called while the link is being dialled.
 * Errors: ARGUMENT, STALE (the link has closed), LIMIT (too long, or the queue is full), MEMORY. */

/* Arrives once, in its stream's order. A lower stream goes out first, and no stream waits for
 * another's losses. */
BATON_API baton_result baton_link_send(baton_endpoint *endpoint, baton_link link, uint32_t stream,
                                       const void *data, size_t length);
/* Arrives whole and at most once, or not at all. It goes out ahead of the streams. */
BATON_API baton_result baton_link_send_unreliable(baton_endpoint *endpoint, baton_link link,
                                                  const void *data, size_t length);

/* Bulk transfers: each of these is as its namesake in transfers.h, with an open link in `to` and in
 * `other_end`. They need a max_queued_bytes of 128 KiB, and take at most half of it. */
BATON_API baton_result baton_link_send_transfer(baton_endpoint *endpoint,
                                                const baton_transfer_config *config,
                                                baton_transfer *transfer);
BATON_API baton_result baton_link_accept_transfer(baton_endpoint *endpoint,
                                                  baton_transfer transfer);
BATON_API baton_result baton_link_cancel_transfer(baton_endpoint *endpoint, baton_transfer transfer,
                                                  const char *reason);
BATON_API baton_result baton_link_describe_transfer(const baton_endpoint *endpoint,
                                                    baton_transfer transfer,
                                                    baton_transfer_info *info);

/* Gives one link other limits than the config's; 0 is the config's. It also vouches for the peer:
 * an address may have 256 links that no one has vouched for. Errors: ARGUMENT, STALE. */
BATON_API baton_result baton_link_set_limits(baton_endpoint *endpoint, baton_link link,
                                             uint32_t max_message_bytes, uint32_t max_queued_bytes);

/* Ends a link or a dial, and drops what was queued; no event of it follows but the ends of its
 * transfers. The peer is sent `code` (0 for BATON_CLOSE_FIRST_OWN) and `reason` (cut to fit, or
 * NULL) until it has them, for up to two seconds. A link that has already closed is ignored.
 * Errors: ARGUMENT. */
BATON_API baton_result baton_link_close(baton_endpoint *endpoint, baton_link link, uint32_t code,
                                        const char *reason);
/* Whether a reason is still on its way. Keep the frame going until it is false, then destroy. */
BATON_API bool baton_endpoint_is_closing(const baton_endpoint *endpoint);

typedef struct baton_link_figures {
    size_t size;
    uint8_t peer_key[BATON_KEY_BYTES];
    baton_address peer_address;
    uint64_t round_trip_us;
    uint64_t jitter_us; /* The round trip's mean deviation. */
    double loss;        /* Of the packets that this end has lately sent, from 0 to 1. */
    uint64_t sent_bytes_per_s, received_bytes_per_s;
    uint64_t silence_us;           /* From when the peer was last heard until now. */
    uint64_t capacity_bytes_per_s; /* What the path is thought to carry. */
    uint64_t queued_bytes;         /* Reliable, and not yet acknowledged. */
} baton_link_figures;

/* Set `figures->size` first. Errors: ARGUMENT, STALE (the link is not open). */
BATON_API baton_result baton_link_get_figures(const baton_endpoint *endpoint, baton_link link,
                                              baton_link_figures *figures);

/* Totals since the endpoint was made. Bytes are UDP payload. */
typedef struct baton_endpoint_counters {
    size_t size;
    uint64_t datagrams_sent, datagrams_received;
    uint64_t bytes_sent, bytes_received;
    uint64_t header_bytes_sent; /* Of data packets, tags included. */
    uint64_t dropped_malformed, dropped_unknown, dropped_replayed, dropped_forged;
} baton_endpoint_counters;

/* Set `counters->size` first. Errors: ARGUMENT. */
BATON_API baton_result baton_endpoint_get_counters(const baton_endpoint *endpoint,
                                                   baton_endpoint_counters *counters);

#ifdef __cplusplus
}
#endif
#endif
