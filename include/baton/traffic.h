/* The traffic profile: what this machine's bytes are spent on. docs/traffic.md explains each row.
 *
 * Bytes are counted as they leave, so the rows add up exactly to what baton_counters.bytes_sent has
 * risen by while the profile was on. It changes nothing that is sent, and outlasts takeovers.
 */
#ifndef BATON_TRAFFIC_H
#define BATON_TRAFFIC_H

#include <baton/session.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* Of requests, and again of messages. Any more share a row whose name is empty. */
    BATON_MAX_TRAFFIC_NAMES = 128,
    BATON_TRAFFIC_NAME_BYTES = 128 /* Holds "type.field" and its terminator. */
};

/* A row's count is of messages, unless it says here. Show a kind that you do not know by name. */
typedef enum baton_traffic_kind {
    /* The world's state. These four have a row for each baton_traffic_stream. */
    BATON_TRAFFIC_FIELD = 1,    /* One field's values, which are what it counts. */
    BATON_TRAFFIC_ENTITIES = 2, /* One type's ids, owners and masks. It counts entities. */
    BATON_TRAFFIC_FRAMES = 3,   /* Frames' headers and padding. It counts frames. */
    BATON_TRAFFIC_BOOKS = 4,    /* The session's own state, such as seats. It counts values. */
    /* These three have a row for each name. A reply has its request's. */
    BATON_TRAFFIC_REQUEST = 5,
    BATON_TRAFFIC_REPLY = 6,
    BATON_TRAFFIC_MESSAGE = 7,
    BATON_TRAFFIC_INPUT = 8, /* For predicted types. */
    BATON_TRAFFIC_MATCH = 9, /* A match's input, checksums and states. */
    BATON_TRAFFIC_TRANSFERS = 10,
    BATON_TRAFFIC_JOINING = 11,
    BATON_TRAFFIC_SUCCESSION = 12, /* The line, votes, and the search for a host. */
    BATON_TRAFFIC_BEATS = 13,
    BATON_TRAFFIC_ACKS = 14,
    BATON_TRAFFIC_LOBBY = 15, /* What is said to the relay itself. */
    /* The rest count datagrams, or the pieces of them that they are. */
    BATON_TRAFFIC_PACKETS = 16,    /* Headers and tags. */
    BATON_TRAFFIC_FRAMING = 17,    /* The lengths and numbers of what packets hold. */
    BATON_TRAFFIC_RESENDS = 18,    /* Reliable data after its first sending. */
    BATON_TRAFFIC_HANDSHAKES = 19, /* Opening and closing links. */
    BATON_TRAFFIC_PROBES = 20,     /* Finding and checking routes. */
    BATON_TRAFFIC_RELAYING = 21,   /* The relay's header, and second copies sent by way of it. */
    BATON_TRAFFIC_PULSES = 22,
    BATON_TRAFFIC_DISCOVERY = 23, /* Beacons on the local network. */
    /* What was queued before the profile was switched on, or while it had no memory. */
    BATON_TRAFFIC_UNTRACED = 24
} baton_traffic_kind;

typedef enum baton_traffic_stream {
    BATON_TRAFFIC_STREAM_NONE = 0,
    BATON_TRAFFIC_STREAM_VIEW = 1,   /* From the host to players. */
    BATON_TRAFFIC_STREAM_MIRROR = 2, /* From the host to its heirs. */
    BATON_TRAFFIC_STREAM_OWNER = 3   /* Owner-written fields, to the host. */
} baton_traffic_stream;

/* Totals, which never fall. Values are packed by the bit, so bytes come in eighths; a double holds
 * those, and their sums, exactly. */
typedef struct baton_traffic_row {
    size_t size;
    baton_traffic_kind kind;
    baton_traffic_stream stream;
    baton_type type;   /* Of FIELD and ENTITIES; otherwise 0. */
    baton_field field; /* Of FIELD. */
    double sent_bytes;
    uint64_t sent_count;
    /* Of the session's messages alone, and before compression, so these add up to no counter. An
     * heir's whole mirror is in its FRAMES row. */
    double received_bytes;
    uint64_t received_count;
    /* "type.field", "type", or the name of a request or a message, which is a player's text and has
     * no control characters. Otherwise empty. */
    char name[BATON_TRAFFIC_NAME_BYTES];
} baton_traffic_row;

typedef struct baton_traffic_status {
    size_t size;
    uint32_t on;
    uint32_t row_count;
    uint64_t bytes_sent;  /* While it was on: the sum of the rows. */
    uint64_t profiled_us; /* For how long that was, in all. */
} baton_traffic_status;

/* It is off at first. The rows are kept while it is off, and go on from there. An observer's
 * `event` and `frame` may call this. Errors: ARGUMENT, MEMORY. */
BATON_API baton_result baton_count_traffic(baton_session *session, bool on);
/* Errors: ARGUMENT. */
BATON_API baton_result baton_get_traffic_status(const baton_session *session,
                                                baton_traffic_status *status);
/* From index 0. A row is added when it first has something to show, and keeps its index.
 * Errors: ARGUMENT, NOT_FOUND (past the last). */
BATON_API baton_result baton_describe_traffic_row(const baton_session *session, size_t index,
                                                  baton_traffic_row *row);

/* Lower-case names, such as "field" and "mirror"; NULL for a value that has none. */
BATON_API const char *baton_traffic_kind_name(baton_traffic_kind kind);
BATON_API const char *baton_traffic_stream_name(baton_traffic_stream stream);

#ifdef __cplusplus
}
#endif
#endif
