/* Which records the save has, and so what must be written to bring it level with the world. The
 * world's own revisions say what changed, so the work follows the changes and not the world. */
#ifndef BT_STORE_TRACKER_H
#define BT_STORE_TRACKER_H

#include "base/id_map.h"
#include "store/batch.h"
#include "store/saved_types.h"

typedef BT_ARRAY(baton_entity) bt_entities;

typedef struct bt_tracker {
    const baton_allocator *allocator;
    const bt_books *books;
    bt_saved_type *types; /* By rank. */

    bool level;        /* False: the next capture must be whole, and the rest means nothing. */
    uint64_t revision; /* The world's, at the last capture, */
    uint64_t despawns_revision; /* and when its despawns were last looked at. */
    uint64_t records;
    bt_entities by_slot; /* The id that is stored for each slot's row, unless it is authored. */
    bt_id_map authored;  /* The authored ids that are stored. */
    bt_entities gone;
    bt_entities carried; /* Attached to something that is not saved, and so may move unnoticed. */
} bt_tracker;

/* Errors: MEMORY. Free it even then. */
baton_result bt_tracker_start(bt_tracker *tracker, const baton_allocator *allocator,
                              const bt_books *books);
void bt_tracker_free(bt_tracker *tracker);

/* The save has a record for this id, whose row is NULL if it is an authored one's tombstone. False
 * if memory ran out. */
bool bt_tracker_note_stored(bt_tracker *tracker, baton_entity id, const bt_row *row) BT_MUST_USE;
/* The save now holds the world as it is. */
void bt_tracker_mark_level(bt_tracker *tracker);
/* At each tick's end, since the world soon forgets them. */
void bt_tracker_note_despawns(bt_tracker *tracker);

/* Adds to the batch what has changed, and its leavers' records, as of the batch's head. If the
 * tracker is not level, the batch must be empty and is made whole. If memory runs out, the batch's
 * `bytes.failed` is set and the tracker is not level. */
void bt_tracker_capture(bt_tracker *tracker, bt_batch *batch);

#endif
