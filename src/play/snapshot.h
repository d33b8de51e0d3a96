/* The entities that one machine simulates, saved so that they can be put back quickly. A snapshot
 * is in this machine's own form: changes.h has the one that can be sent or hashed. */
#ifndef BT_PLAY_SNAPSHOT_H
#define BT_PLAY_SNAPSHOT_H

#include "base/memory.h"
#include "base/reader.h"
#include "base/writer.h"
#include "world/rows.h"

/* Memory that the game has registered. */
typedef struct bt_region {
    char name[BATON_MAX_NAME_BYTES + 1];
    void *memory;
    size_t bytes;
} bt_region;

/* What is saved: the entities of one mode, and if that is PREDICTED, of one owner. */
typedef struct bt_scope {
    baton_world *world;
    const baton_allocator *allocator;
    baton_mode mode;
    baton_player owner;
    BT_ARRAY(const bt_type *) types; /* By rank. */
    BT_ARRAY(bt_region) regions;     /* By name. */
    size_t region_bytes;
    bt_writer scratch;
} bt_scope;

/* One entity. Its cells follow, with zeros for those that are indirect, and then the tail: those
 * fields as bt_field_write has them, padded to a word. */
typedef struct bt_saved_row {
    baton_entity id;
    baton_player owner;
    const bt_type *type;
    uint64_t tail_bytes;
    bt_word cells[];
} bt_saved_row;

/* Saved rows by type and id, and then the regions. All zero is empty. */
typedef struct bt_snapshot {
    BT_ARRAY(bt_word) words;
    size_t row_words;
} bt_snapshot;

/* The only error here is MEMORY. A scope is fit to be freed whatever the result. */
baton_result bt_scope_start(bt_scope *scope, const baton_allocator *allocator, baton_world *world,
                            baton_mode mode);
void bt_scope_free(bt_scope *scope);
/* That of the last change to any entity of its types. */
uint64_t bt_scope_revision(const bt_scope *scope);

baton_result bt_snapshot_save(bt_scope *scope, bt_snapshot *snapshot);
/* What the owner writes for itself, and the number of its last input, stay as they are. */
baton_result bt_snapshot_restore_rows(const bt_scope *scope, const bt_snapshot *snapshot);
void bt_snapshot_restore_regions(const bt_scope *scope, const bt_snapshot *snapshot);
baton_result bt_snapshot_copy(const bt_scope *scope, bt_snapshot *to, const bt_snapshot *from);
bool bt_snapshots_equal(const bt_snapshot *a, const bt_snapshot *b);
/* Empty if they were registered later. */
bt_span bt_snapshot_regions(const bt_scope *scope, const bt_snapshot *snapshot);

/* With NULL, the first. NULL after the last. */
const bt_saved_row *bt_snapshot_next(const bt_snapshot *snapshot, const bt_saved_row *saved);
/* Moves `*cursor` on to where that entity belongs, and returns it if it is there; or NULL. */
const bt_saved_row *bt_snapshot_seek(const bt_snapshot *snapshot, const bt_saved_row **cursor,
                                     const bt_type *type, baton_entity id);
/* The mask of the fields in which two of one type differ. */
uint64_t bt_saved_differences(const bt_saved_row *a, const bt_saved_row *b);
/* The fields that a step does not decide. */
uint64_t bt_unstepped_fields(const bt_type *type);

static inline const bt_word *bt_saved_cell(const bt_saved_row *saved, const bt_field *field) {
    return saved->cells + (field->offset - saved->type->field_count);
}

static inline bt_reader bt_saved_tail(const bt_saved_row *saved) {
    return bt_reader_over(saved->cells + (saved->type->row_words - saved->type->field_count),
                          saved->tail_bytes);
}

/* Reads past one field's bytes, and gives them. */
bt_span bt_take_field_bytes(const bt_field *field, bt_reader *reader);

#endif
