/* A queue of requests, replies or messages, each with its own copy of its bytes. */
#ifndef BT_SESSION_PARCELS_H
#define BT_SESSION_PARCELS_H

#include "base/queue.h"
#include "session/messages.h"

typedef struct bt_queued_parcel {
    bt_message_kind kind; /* 0 once it has been withdrawn. */
    baton_outcome outcome;
    uint32_t stream;
    uint64_t sequence, tick;
    baton_player player; /* Whom a message is for. */
    /* Of a request in the outbox: where it first went, and whether it went to another host too. */
    uint64_t first_term, first_lineage;
    bool resent;
    bt_sight sight;      /* Its strays follow the data: use bt_parcel_of. */
    uint64_t sight_term; /* Whose ticks those are. */
    bt_name name;
    size_t length;
    uint8_t data[]; /* A zero follows, so that a reason can be read as text. */
} bt_queued_parcel;

/* NULL for lack of memory. */
bt_queued_parcel *bt_parcels_push(const baton_allocator *allocator, bt_queue *queue,
                                  bt_message_kind kind, const bt_parcel *parcel);
/* Its bytes stay in the queue. */
bt_parcel bt_parcel_of(const bt_queued_parcel *queued);

#endif
