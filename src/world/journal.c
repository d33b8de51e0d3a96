/* Noting, settling and undoing changes.
 *
 * Undoing runs backwards, so each change finds the world exactly as it left it. The revisions of
 * a container's elements may stay raised, which at worst puts more in a later patch. */
#include "world/journal.h"

#include "base/error.h"
#include "world/container.h"
#include "world/state.h"

#include <string.h>

static bool is_coming_or_going(bt_change_kind kind) {
    return kind == BT_CHANGE_SPAWN || kind == BT_CHANGE_DESPAWN;
}

static size_t displaced_words(bt_change_kind kind, const bt_field *field) {
    if (kind == BT_CHANGE_CELL) return field->shape.words;
    return kind == BT_CHANGE_REPLACE || kind == BT_CHANGE_REMOVE ? field->element_words : 0;
}

/* The change's cell or element, in its row. */
static bt_word *place_of(const bt_change *change) {
    if (change->kind == BT_CHANGE_CELL) return change->row->words + change->field->offset;
    return bt_container_at(bt_container_of(change->row, change->field), change->index);
}

static uint64_t *revision_of(const bt_change *change) {
    bt_row *row = change->row;
    return change->field ? &row->words[change->field->rank].bits : &row->owner_changed;
}

static void release(baton_world *world, bt_change_kind kind, const bt_field *field,
                    const bt_word *words) {
    if (kind == BT_CHANGE_CELL) {
        bt_field_release(&world->pool, field, words);
    } else {
        bt_element_release(&world->pool, field, words);
    }
}

static void announce(baton_world *world, const bt_change *change) {
    bt_notices_add(world, change->row, change->kind == BT_CHANGE_SPAWN, change->world_revision + 1);
    if (change->kind == BT_CHANGE_DESPAWN) bt_store_drop(&world->store, change->row);
}

static void settle_all(baton_world *world) {
    bt_journal *journal = &world->journal;
    for (size_t i = 0, at = 0; i < journal->changes.count; i++) {
        const bt_change *change = &journal->changes.items[i];
        size_t count = displaced_words(change->kind, change->field);
        if (count) release(world, change->kind, change->field, journal->words.items + at);
        if (is_coming_or_going(change->kind)) announce(world, change);
        at += count;
    }
    journal->changes.count = journal->words.count = journal->comings_and_goings = 0;
}

static void restore_words(baton_world *world, const bt_change *change) {
    const bt_field *field = change->field;
    size_t count = displaced_words(change->kind, field);
    world->journal.words.count -= count;
    const bt_word *old = world->journal.words.items + world->journal.words.count;
    if (change->kind == BT_CHANGE_REMOVE) {
        bt_container_insert(bt_container_of(change->row, field), field, change->index, old);
        return;
    }
    release(world, change->kind, field, place_of(change));
    if (change->kind == BT_CHANGE_CELL) {
        memcpy(place_of(change), old, count * sizeof *old);
        bt_chains_file(&world->store, change->row, true);
    } else {
        bt_container_replace(bt_container_of(change->row, field), field, change->index, old);
    }
}

static void undo(baton_world *world, const bt_change *change) {
    bt_row *row = change->row;
    world->store.tables[row->type->rank].revision = change->type_revision;
    world->journal.comings_and_goings -= is_coming_or_going(change->kind);
    switch (change->kind) {
    case BT_CHANGE_SPAWN:
        bt_store_unlink(&world->store, row);
        bt_store_drop(&world->store, row);
        return;
    case BT_CHANGE_DESPAWN: bt_store_link(&world->store, row, change->newer); return;
    case BT_CHANGE_OWNER: row->owner = change->owner; break;
    case BT_CHANGE_INSERT:
        release(world, change->kind, change->field, place_of(change));
        bt_container_remove(bt_container_of(row, change->field), change->field, change->index);
        break;
    default: restore_words(world, change);
    }
    *revision_of(change) = change->revision;
    row->changed = change->row_revision;
    bt_store_reorder(&world->store, row, change->newer);
}

bool bt_journal_reserve(baton_world *world, bt_change_kind kind, const bt_field *field) {
    bt_journal *journal = &world->journal;
    if (is_coming_or_going(kind) && !bt_notices_reserve(world, journal->comings_and_goings + 1)) {
        return false;
    }
    if (journal->open_groups == 0) return true;
    size_t words = journal->words.count + displaced_words(kind, field);
    return BT_RESERVE(&world->allocator, journal->changes, journal->changes.count + 1) &&
           BT_RESERVE(&world->allocator, journal->words, words);
}

void bt_journal_note(baton_world *world, bt_change_kind kind, bt_row *row, const bt_field *field,
                     size_t index) {
    bt_journal *journal = &world->journal;
    bt_change change = {.kind = kind,
                        .row = row,
                        .field = field,
                        .index = index,
                        .newer = row->newer,
                        .world_revision = world->revision,
                        .type_revision = world->store.tables[row->type->rank].revision,
                        .row_revision = row->changed,
                        .owner = row->owner};
    size_t count = displaced_words(kind, field);
    if (journal->open_groups == 0) {
        if (count) release(world, kind, field, place_of(&change));
        if (is_coming_or_going(kind)) announce(world, &change);
        return;
    }
    change.revision = *revision_of(&change);
    journal->changes.items[journal->changes.count++] = change;
    if (count) {
        memcpy(journal->words.items + journal->words.count, place_of(&change),
               count * sizeof(bt_word));
    }
    journal->words.count += count;
    journal->comings_and_goings += is_coming_or_going(kind);
}

bt_journal_mark bt_journal_open(baton_world *world) {
    world->journal.open_groups++;
    return (bt_journal_mark){world->journal.changes.count, world->revision};
}

void bt_journal_close(baton_world *world, bt_journal_mark mark, bool keep) {
    bt_journal *journal = &world->journal;
    BT_ASSERT(journal->open_groups > 0);
    while (!keep && journal->changes.count > mark.changes) {
        undo(world, &journal->changes.items[--journal->changes.count]);
    }
    if (--journal->open_groups == 0) settle_all(world);
}

baton_result bt_journal_finish(baton_world *world, bt_journal_mark mark, baton_result result) {
    bt_journal_close(world, mark, result == BATON_OK);
    if (result != BATON_OK) world->revision = mark.revision;
    return result;
}
