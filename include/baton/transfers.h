/* Bulk transfers between a member and the host: an image, a map, a recording.
 *
 * A transfer is offered with its name and size, and no data flows until the receiver accepts. It is
 * compressed where that helps, and takes only what all other traffic leaves of the link. Each end
 * that knows of a transfer gets exactly one BATON_EVENT_TRANSFER_ENDED.
 */
#ifndef BATON_TRANSFERS_H
#define BATON_TRANSFERS_H

#include <baton/session.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Names a transfer on this machine; the other end has an id of its own. Never 0, and never reused.
 */
typedef uint64_t baton_transfer;

enum {
    BATON_DEFAULT_TRANSFER_BYTES = 16 * 1048576, /* For max_transfer_bytes, */
    BATON_MAX_TRANSFER_BYTES = 1024 * 1048576,   /* and the most that it can be. */
    BATON_MAX_OPEN_TRANSFERS = 16,               /* From one machine to another. */
    BATON_TRANSFER_OFFER_MS = 30000, /* An offer is refused this long after it was polled. */
    BATON_TRANSFER_STALL_MS = 120000 /* One is lost after this long with no block. */
};

typedef enum baton_transfer_state {
    BATON_TRANSFER_OFFERED = 1,
    BATON_TRANSFER_MOVING = 2,
    /* The rest are final. A sender that ends with one of the last two has heard no more: if all the
     * data had left by then, the receiver may still have got it. */
    BATON_TRANSFER_DONE = 3,      /* The receiver has all of it. */
    BATON_TRANSFER_REFUSED = 4,   /* The receiver did not accept it. */
    BATON_TRANSFER_CANCELLED = 5, /* By either end. */
    BATON_TRANSFER_LOST = 6       /* The link, the player or the host went. */
} baton_transfer_state;

typedef struct baton_transfer_config {
    size_t size;
    uint64_t to;      /* A baton_player, which only the host may name; or 0 for the host. */
    const char *name; /* Up to BATON_MAX_NAME_BYTES. */
    const void *data;
    size_t length;
    /* Nonzero: `data` is not copied, and must stay as it is until the transfer has ended or been
     * cancelled. Use this to send the same bytes to many. */
    uint32_t borrow;
    uint32_t reserved;
} baton_transfer_config;

typedef struct baton_transfer_info {
    size_t size;
    baton_transfer_state state;
    uint32_t incoming;
    uint64_t other_end; /* A baton_player, or 0 for the host. */
    uint64_t total_bytes;
    uint64_t done_bytes; /* What the receiver has, as far as this end knows. */
    const char *name;    /* It lives as long as the id is good. */
} baton_transfer_info;

/* Offers a transfer. The host's own player sends and receives like any other. One that is made
 * during a hold goes to whoever is host afterwards. `transfer` may be NULL.
 * Errors: ARGUMENT, STATE (not in a session), DENIED (`to` is a player, and this is not the host),
 * STALE (not present), LIMIT (size, or too many open), MEMORY. */
BATON_API baton_result baton_send_transfer(baton_session *session,
                                           const baton_transfer_config *config,
                                           baton_transfer *transfer);

/* Answers a BATON_EVENT_TRANSFER_OFFERED, in that frame or a later one, and takes the memory for
 * all of it. Errors: ARGUMENT, STALE, STATE (no offer that waits for this machine), MEMORY. */
BATON_API baton_result baton_accept_transfer(baton_session *session, baton_transfer transfer);
/* Refuses an offer, or stops a transfer from either end. Both ends are given `reason`, which may be
 * NULL. Errors: ARGUMENT, STALE, STATE (it has ended). */
BATON_API baton_result baton_cancel_transfer(baton_session *session, baton_transfer transfer,
                                             const char *reason);

/* An id is good until the poll, receive or send after its BATON_EVENT_TRANSFER_ENDED.
 * Errors: ARGUMENT, STALE. */
BATON_API baton_result baton_describe_transfer(const baton_session *session,
                                               baton_transfer transfer, baton_transfer_info *info);

#ifdef __cplusplus
}
#endif
#endif
