/* The journal: what each change overwrote, kept while a group of writes is open.
 *
 * A change is settled when no open group can undo it, which with no group open is at once. Only
 * then is the old value given back, a notice raised or a despawn remembered; so undoing has nothing
 * to withdraw and needs no memory. */
#ifndef BT_WORLD_JOURNAL_H
#define BT_WORLD_JOURNAL_H

#include "base/memory.h"
#include "world/rows.h"

typedef enum bt_change_kind {
    BT_CHANGE_SPAWN,
    BT_CHANGE_DESPAWN, /* It takes over the world's hold on the row. */
    BT_CHANGE_OWNER,
    BT_CHANGE_CELL,
    BT_CHANGE_INSERT, /* These three are of one element. */
    BT_CHANGE_REPLACE,
    BT_CHANGE_REMOVE
} bt_change_kind;

typedef struct bt_change {
    bt_change_kind kind;
    bt_row *row;
    const bt_field *field;
    size_t index;
    /* The journal fills in the rest, with how things stood before. */
    bt_row *newer;
    uint64_t world_revision, type_revision, row_revision;
    uint64_t revision; /* The field's, or else the owner's. */
    baton_player owner;
} bt_change;

typedef struct bt_journal {
    BT_ARRAY(bt_change) changes;
    BT_ARRAY(bt_word) words; /* The cells and elements that the changes displaced, in order. */
    size_t open_groups;
    size_t comings_and_goings; /* Spawns and despawns among the changes. */
} bt_journal;

/* Where a group began. */
typedef struct bt_journal_mark {
    size_t changes;
    uint64_t revision;
} bt_journal_mark;

/* Makes sure that one change of this kind can be noted and settled. False if memory ran out. */
bool bt_journal_reserve(baton_world *world, bt_change_kind kind, const bt_field *field) BT_MUST_USE;
/* Called just before the change is made; for a spawn, once the row is filled in. What the change
 * displaces then belongs to the journal, though a despawned row must still be unlinked. */
void bt_journal_note(baton_world *world, bt_change_kind kind, bt_row *row, const bt_field *field,
                     size_t index);

/* Groups close in the reverse order of opening. */
bt_journal_mark bt_journal_open(baton_world *world);
void bt_journal_close(baton_world *world, bt_journal_mark mark, bool keep);
/* Closes a group that makes several changes one: keeps it if `result` is BATON_OK, and otherwise
 * undoes it, the world's revision included. Returns `result`. */
baton_result bt_journal_finish(baton_world *world, bt_journal_mark mark, baton_result result);

#endif
