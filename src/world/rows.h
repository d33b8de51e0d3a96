/* Reading a world's rows, and what changed in them, without the checks of the public API.
 *
 * A row stays at one address until its entity is removed. Revisions are local to a world, and
 * start above 0. Look at changes only while no group of writes is open. */
#ifndef BT_WORLD_ROWS_H
#define BT_WORLD_ROWS_H

#include "world/layout.h"

typedef struct bt_row {
    baton_entity id;
    baton_player owner;
    const bt_type *type;
    /* Revisions. A spawn sets these three and every field's; any later change sets `changed`. */
    uint64_t spawned, changed, owner_changed;
    struct bt_row *older, *newer; /* Among all of the world's rows, by `changed`. */
    struct bt_row *next;          /* Among its type's rows, by ascending id. */
    struct bt_row *left, *right;  /* In its type's search tree. */
    uint32_t slot;                /* Small, unique among the world's rows, and reused. */
    uint32_t holds;               /* By the world, its journal and its notices. */
    bt_word words[];              /* Each field's revision by rank, and then their cells. */
} bt_row;

/* NULL if the entity does not exist here. */
bt_row *bt_world_row(const baton_world *world, baton_entity entity);
/* The type's row with the lowest id, or NULL; go on by `next`. */
bt_row *bt_world_first_row(const baton_world *world, const bt_type *type);
size_t bt_world_row_count(const baton_world *world, const bt_type *type);
/* Every row's slot is below this. */
size_t bt_world_slot_count(const baton_world *world);

/* Never NULL. To visit each row that changed after a revision, once:
 *
 *     for (row = bt_world_newest_row(world); row && row->changed > revision; row = row->older)
 */
bt_row *bt_world_newest_row(const baton_world *world);

static inline uint64_t bt_field_revision(const bt_row *row, const bt_field *field) {
    return row->words[field->rank].bits;
}

/* The mask of the fields that changed after `revision`. */
static inline uint64_t bt_row_changes(const bt_row *row, uint64_t revision) {
    uint64_t mask = 0;
    for (uint32_t rank = 0; rank < row->type->field_count; rank++) {
        mask |= (uint64_t)(row->words[rank].bits > revision) << rank;
    }
    return mask;
}

static inline int64_t bt_row_lane(const bt_row *row, const bt_field *field, uint32_t lane) {
    return row->words[field->offset + lane].integer;
}

/* One part of a float, vector, angle or quat, as this machine's game reads it. */
static inline double bt_row_part(const bt_row *row, const bt_field *field, uint32_t part) {
    return row->words[field->offset + field->shape.lane_count + part].number;
}

/* Once rounded. The default of a list or map is empty. */
bool bt_field_is_default(const bt_row *row, const bt_field *field);
/* In the world of the row's owner: the fields that it may write but not read, and has not written
 * since it became the owner. Its copy of those is a default that says nothing of the host's. */
uint64_t bt_row_unknown_fields(const bt_row *row);

typedef struct bt_despawn {
    baton_entity id;
    uint64_t revision;
    uint32_t slot;
} bt_despawn;

/* `gone` is called once a part's despawn can no longer be undone, and must leave the world alone.
 */
void bt_world_watch_parts(baton_world *world, void (*gone)(void *context, baton_entity part),
                          void *context);

/* Despawns are remembered only once this has been called, so each sender calls it as it is made.
 * A viewer's world remembers none. */
void bt_world_keep_despawns(baton_world *world);
/* Those after `revision` that bt_world_forget_despawns has not yet dropped, oldest first, until
 * the world next changes. An id may exist again, after a decode, so take these before the rows. */
const bt_despawn *bt_world_despawns(const baton_world *world, uint64_t revision, size_t *count);

#endif
