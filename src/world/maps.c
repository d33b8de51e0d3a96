/* The public calls on maps. */
#include "base/error.h"
#include "base/numbers.h"
#include "world/cell.h"
#include "world/container.h"
#include "world/edits.h"
#include "world/element_access.h"
#include "world/state.h"

#include <baton/containers.h>

#include <inttypes.h>

enum {
    SHOWN_KEY_BYTES = 64
};

/* A key that is only looked up comes with no `world`, and need not be a player who has a record. */
static baton_result accept_key(const baton_world *world, const bt_field *field,
                               const baton_value *key, bt_word *cell) {
    baton_result result = bt_accept_value(world, &field->key, key, cell);
    if (result == BATON_OK) return BATON_OK;
    return BT_FAIL(result, "a key of field \"%s.%s\" %s", field->type->name, field->name,
                   baton_error_text());
}

static void describe_key(const bt_field *field, const bt_word *key, const char *before,
                         const char *after) {
    if (field->key.kind == BATON_KIND_STRING) {
        bt_span text = bt_cell_text(key);
        bt_set_error_text("%s \"%.*s\". %s", before, (int)BT_MIN(text.length, SHOWN_KEY_BYTES),
                          (const char *)text.data, after);
    } else {
        bt_set_error_text("%s %" PRId64 ". %s", before, key->integer, after);
    }
    bt_blame_field(field);
}

static baton_result find_entry(bt_place place, const baton_value *key, size_t *index) {
    bt_word cell[BT_MAX_KEY_WORDS];
    BT_TRY(accept_key(NULL, place.field, key, cell));
    if (bt_container_find(bt_container_of(place.row, place.field), place.field, cell, index)) {
        return BATON_OK;
    }
    describe_key(place.field, cell, "has no key", "Set it first.");
    return BATON_ERROR_NOT_FOUND;
}

baton_result baton_map_get(const baton_world *world, baton_entity entity, baton_field field,
                           const baton_value *key, baton_value *element, size_t count) {
    BT_REQUIRE(key);
    BT_REQUIRE(element);
    const baton_value wanted = *key; /* The caller may use one value for both. */
    bt_clear_values(element, count);
    bt_place place;
    size_t index;
    BT_TRY(bt_access_to_read(world, entity, field, BT_KIND(MAP), &place));
    BT_TRY(bt_check_member_count(place.field, count));
    BT_TRY(find_entry(place, &wanted, &index));
    const bt_container *map = bt_container_of(place.row, place.field);
    bt_give_members(place.field, bt_container_at(map, index), element);
    return BATON_OK;
}

baton_result baton_map_set(baton_world *world, baton_entity entity, baton_field field,
                           const baton_value *key, const baton_value *element, size_t count) {
    BT_REQUIRE(key);
    BT_REQUIRE(element);
    bt_place place;
    bt_word entry[BT_MAX_ELEMENT_WORDS];
    BT_TRY(bt_access_to_write(world, entity, field, BT_KIND(MAP), &place));
    BT_TRY(accept_key(world, place.field, key, entry + BT_KEY_OFFSET));
    BT_TRY(bt_accept_members(world, place.field, element, count, entry));
    size_t index;
    const bt_container *map = bt_container_of(place.row, place.field);
    bool found = bt_container_find(map, place.field, entry + BT_KEY_OFFSET, &index);
    return bt_place_element(world, place, index, found, entry);
}

baton_result baton_map_remove(baton_world *world, baton_entity entity, baton_field field,
                              const baton_value *key) {
    BT_REQUIRE(key);
    bt_place place;
    size_t index;
    BT_TRY(bt_access_to_write(world, entity, field, BT_KIND(MAP), &place));
    BT_TRY(find_entry(place, key, &index));
    return bt_edit_remove(world, place.row, place.field, index);
}

baton_result baton_map_key_at(const baton_world *world, baton_entity entity, baton_field field,
                              size_t index, baton_value *key) {
    BT_REQUIRE(key);
    bt_clear_values(key, 1);
    bt_place place;
    BT_TRY(bt_access_to_read(world, entity, field, BT_KIND(MAP), &place));
    const bt_container *map = bt_container_of(place.row, place.field);
    BT_TRY(bt_check_index(place, index, bt_container_count(map)));
    *key = bt_cell_value(&place.field->key, bt_container_at(map, index) + BT_KEY_OFFSET);
    return BATON_OK;
}

/* A caller's entries, checked, and borrowing its strings. */
typedef struct batch {
    const bt_field *field;
    size_t length;
    bt_word *entries;
    bt_word *order; /* Pointers to the entries, which sorting puts in the order of their keys. */
} batch;

static int compare_at(const batch *given, size_t a, size_t b) {
    const bt_word *first = given->order[a].block;
    const bt_word *second = given->order[b].block;
    return bt_cell_order(&given->field->key, first + BT_KEY_OFFSET, second + BT_KEY_OFFSET);
}

static void swap_at(batch *given, size_t a, size_t b) {
    bt_word held = given->order[a];
    given->order[a] = given->order[b];
    given->order[b] = held;
}

static void sift_down(batch *given, size_t at, size_t end) {
    for (size_t child = 2 * at + 1; child < end; at = child, child = 2 * at + 1) {
        if (child + 1 < end && compare_at(given, child, child + 1) < 0) child++;
        if (compare_at(given, at, child) >= 0) return;
        swap_at(given, at, child);
    }
}

/* A heapsort, since qsort has no context and may allocate behind the caller's back. */
static void sort_by_key(batch *given) {
    for (size_t at = given->length / 2; at > 0; at--) sift_down(given, at - 1, given->length);
    for (size_t end = given->length; end > 1; end--) {
        swap_at(given, 0, end - 1);
        sift_down(given, 0, end - 1);
    }
}

static baton_result accept_batch(const baton_world *world, batch *given, const baton_value *keys,
                                 const baton_value *values, size_t count) {
    const bt_field *field = given->field;
    uint64_t bytes = 0;
    for (size_t i = 0; i < given->length; i++) {
        bt_word *entry = given->entries + i * field->element_words;
        BT_TRY(accept_key(world, field, &keys[i], entry + BT_KEY_OFFSET));
        BT_TRY(bt_accept_members(world, field, values + i * count, count, entry));
        given->order[i].block = entry;
        bytes += bt_element_bytes(field, entry);
    }
    sort_by_key(given);
    for (size_t i = 1; i < given->length; i++) {
        if (compare_at(given, i - 1, i) != 0) continue;
        const bt_word *entry = given->order[i].block;
        describe_key(field, entry + BT_KEY_OFFSET, "was given two entries for key", "Drop one.");
        return BATON_ERROR_ARGUMENT;
    }
    return bt_check_limits(field, given->length, bytes);
}

static baton_result put_batch(baton_world *world, bt_row *row, const batch *given) {
    for (size_t i = 0; i < given->length; i++) {
        BT_TRY(bt_edit_put_next(world, row, given->field, i, given->order[i].block));
    }
    return bt_edit_truncate(world, row, given->field, given->length);
}

baton_result baton_map_assign(baton_world *world, baton_entity entity, baton_field field,
                              size_t length, const baton_value *keys, const baton_value *elements,
                              size_t count) {
    if (length) {
        BT_REQUIRE(keys);
        BT_REQUIRE(elements);
    }
    bt_place place;
    BT_TRY(bt_access_to_write(world, entity, field, BT_KIND(MAP), &place));
    BT_TRY(bt_check_limits(place.field, length, 0));
    if (length > place.field->shape.max_bytes) return bt_check_limits(place.field, length, length);

    size_t bytes = length * (1 + place.field->element_words) * sizeof(bt_word);
    bt_word *block = bt_pool_take(&world->pool, bytes);
    if (!block) return BATON_ERROR_MEMORY;
    batch given = {
        .field = place.field, .length = length, .entries = block + length, .order = block};
    baton_result result = accept_batch(world, &given, keys, elements, count);
    if (result == BATON_OK) {
        /* The group also keeps displaced strings alive, since later entries may point at them. */
        bt_journal_mark mark = bt_journal_open(world);
        result = bt_journal_finish(world, mark, put_batch(world, place.row, &given));
    }
    bt_pool_give(&world->pool, block, bytes);
    BT_TRY(result);
    bt_edit_count_blind_write(world, place.row, place.field);
    bt_watch_ceiling(world, place.field,
                     bt_container_bytes(bt_container_of(place.row, place.field)));
    return BATON_OK;
}
