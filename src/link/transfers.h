/* The bulk transfers of one endpoint, on the last two streams of its links. The room above hands
 * over what arrives on those streams, polls for news, and calls bt_transfers_send before a flush.
 *
 * Nothing is sent but by that call, from what each transfer still owes its peer. So a full queue
 * or a lack of memory only puts a message off. docs/protocol/transfers.md has the layouts. */
#ifndef BT_LINK_TRANSFERS_H
#define BT_LINK_TRANSFERS_H

#include "base/memory.h"
#include "link/transfer_blocks.h"

#include <baton/transfers.h>

enum {
    BT_TRANSFER_TALK_STREAM = 6, /* Offers and answers, which must not wait behind data. */
    BT_TRANSFER_DATA_STREAM = 7,
    /* On those two, in place of the link's own limit. */
    BT_MAX_TRANSFER_MESSAGE_BYTES = BT_BLOCK_BYTES + 12
};

/* In place of a link, for a transfer whose two ends are both here. */
#define BT_TRANSFER_LOCAL UINT64_MAX

typedef struct bt_transfer {
    baton_transfer id;
    uint64_t number; /* On the wire: the sender's id. */
    bt_link_id link; /* An outgoing one waits while this is 0, for the room above to route it. */
    /* What the room above calls the other end and, for a local transfer, this one. */
    uint64_t other_end, own_end;
    bool incoming;
    baton_transfer_state state;

    const uint8_t *data;
    uint8_t *owned; /* `data`, unless it is borrowed. */
    size_t total_bytes, done_bytes;
    size_t sent_bytes;  /* Of an outgoing one: handed to the link. */
    uint64_t last_turn; /* Transfers take turns, a block at a time. */
    bool may_send;

    bool known_to_peer, owes_receipt, owes_stop;
    bool known_here, ended_here; /* The room above has been told. */
    bool has_news;
    struct bt_transfer *next_news;
    size_t told_bytes;
    uint64_t expires_us; /* Of an incoming one; 0 until its wait has been timed. */

    char name[BATON_MAX_NAME_BYTES + 1];
    char reason[BATON_MAX_REASON_BYTES + 1];
} bt_transfer;

typedef BT_ARRAY(bt_transfer *) bt_transfer_list;

typedef struct bt_transfers {
    baton_allocator *allocator; /* The room above sets these three. */
    bt_endpoint *endpoint;
    size_t max_bytes;

    bt_transfer_list all;    /* Oldest first. */
    bt_transfer_list routed; /* Those with a link, in the order of their links. */
    bt_transfer *first_news, *last_news;
    bt_transfer *just_ended; /* Its end was the last event. */
    baton_transfer last_id;
    uint64_t turns; /* Blocks sent. */
    bt_block_coder coder;
    bt_writer message;
} bt_transfers;

typedef enum bt_transfer_news {
    BT_TRANSFER_NO_NEWS,
    BT_TRANSFER_WAS_OFFERED,
    BT_TRANSFER_HAS_MOVED,
    BT_TRANSFER_HAS_ENDED
} bt_transfer_news;

typedef enum bt_transfer_verdict {
    BT_TRANSFER_ADVANCED, /* The message brought an accepted transfer closer to its end. */
    BT_TRANSFER_HEARD,
    BT_TRANSFER_BROKEN /* It was malformed, or could not be answered: close the link. */
} bt_transfer_verdict;

/* Who sent a message. */
typedef struct bt_transfer_source {
    bt_link_id link;
    uint64_t name;       /* Becomes `other_end`. */
    const char *refusal; /* Why it may make no offer, or NULL if it may. */
} bt_transfer_source;

/* `allocator` outlives them. */
void bt_transfers_start(bt_transfers *transfers, baton_allocator *allocator);
void bt_transfers_free(bt_transfers *transfers);

/* These four are the public calls, with their errors. The first leaves `link` 0. */
baton_result bt_transfers_offer(bt_transfers *transfers, const baton_transfer_config *config,
                                bt_transfer **transfer);
baton_result bt_transfers_accept(bt_transfers *transfers, baton_transfer id);
baton_result bt_transfers_cancel(bt_transfers *transfers, baton_transfer id, const char *reason);
baton_result bt_transfers_describe(const bt_transfers *transfers, baton_transfer id,
                                   baton_transfer_info *info);

/* Gives a link, if it is not 0, to one that has none. */
void bt_transfer_route(bt_transfers *transfers, bt_transfer *transfer, bt_link_id link);

static inline bool bt_transfer_is_open(const bt_transfer *transfer) {
    return transfer->state < BATON_TRANSFER_DONE;
}

/* Ends an open transfer short of its goal, and tells the peer if it can. */
void bt_transfer_stop(bt_transfers *transfers, bt_transfer *transfer, baton_transfer_state state,
                      const char *reason);

/* Ends the transfers of a link that has closed. */
void bt_transfers_lose_link(bt_transfers *transfers, bt_link_id link);

static inline bool bt_is_transfer_message(const bt_link_event *event) {
    return event->kind == BT_LINK_MESSAGE && event->reliable &&
           event->stream >= BT_TRANSFER_TALK_STREAM;
}

bt_transfer_verdict bt_transfers_take(bt_transfers *transfers, const bt_transfer_source *source,
                                      bt_span message);
/* A transfer whose end has been polled lives until the next poll, or bt_transfers_finish_event. */
bt_transfer_news bt_transfers_poll(bt_transfers *transfers, uint64_t now_us,
                                   const bt_transfer **transfer);
void bt_transfers_finish_event(bt_transfers *transfers);
/* Once a frame: frees what is finished with, and ends what has waited too long. */
void bt_transfers_tidy(bt_transfers *transfers, uint64_t now_us);
/* Also ends the transfers whose links have gone. */
void bt_transfers_send(bt_transfers *transfers);

#endif
