/* Why a patch fits any later value: an element that it leaves out has not changed or moved since
 * its revision, so every such value has it. And any key that such a value has, and the map has
 * not, was removed since. */
#include "world/patch.h"

#include "world/cell.h"
#include "world/cell_coding.h"

#include <string.h>

static size_t count_changed(const bt_container *container, uint64_t since) {
    size_t count = 0;
    for (size_t i = 0; i < bt_container_count(container); i++) {
        count += bt_container_at(container, i)->bits > since;
    }
    return count;
}

static void write_changed(const bt_container *container, const bt_field *field, uint64_t since,
                          bt_writer *writer) {
    size_t length = bt_container_count(container);
    size_t count = count_changed(container, since);
    bool with_skips = field->shape.kind == BATON_KIND_LIST && count < length;
    bt_write_varint(writer, count);
    for (size_t i = 0, next = 0; i < length; i++) {
        const bt_word *element = bt_container_at(container, i);
        if (element->bits <= since) continue;
        if (with_skips) bt_write_varint(writer, i - next);
        bt_element_write(field, element, writer);
        next = i + 1;
    }
}

/* The key of removal `at`, if it came after `since` and the key has not come back; or NULL. */
static const bt_word *lost_key(const bt_container *map, const bt_field *field, size_t at,
                               uint64_t since) {
    const bt_word *removal = bt_ring_at(&map->removed, at);
    const bt_word *key = removal + BT_KEY_OFFSET;
    size_t index;
    return removal->bits > since && !bt_container_find(map, field, key, &index) ? key : NULL;
}

/* Returns false, having written nothing, if the map must go whole or is shorter so. */
static bool write_removals(const bt_container *map, const bt_field *field, uint64_t since,
                           bt_writer *writer) {
    if (!map || since < map->forgotten) return false;
    size_t count = 0;
    uint64_t bytes = 0;
    for (size_t i = 0; i < map->removed.count; i++) {
        const bt_word *key = lost_key(map, field, i, since);
        count += key != NULL;
        bytes += key ? bt_cell_bytes(&field->key, key) : 0;
    }
    if (bytes > map->bytes) return false;
    bt_write_varint(writer, count + 1);
    for (size_t i = 0; i < map->removed.count; i++) {
        const bt_word *key = lost_key(map, field, i, since);
        if (key) bt_cell_write(&field->key, key, writer);
    }
    return true;
}

void bt_patch_write(const bt_container *container, const bt_field *field, uint64_t since,
                    bt_writer *writer) {
    if (field->shape.kind == BATON_KIND_LIST) {
        bt_write_varint(writer, bt_container_count(container));
    } else if (!write_removals(container, field, since, writer)) {
        bt_write_varint(writer, 0);
        since = 0;
    }
    write_changed(container, field, since, writer);
}

static void begin_elements(bt_patch *patch, size_t most) {
    patch->elements = (size_t)bt_read_at_most(patch->reader, most);
    patch->taken = 0;
}

void bt_patch_begin(bt_patch *patch, const bt_field *field, bt_reader *reader) {
    memset(patch, 0, offsetof(bt_patch, element) + field->element_words * sizeof(bt_word));
    patch->field = field;
    patch->reader = reader;
    if (field->shape.kind == BATON_KIND_LIST) {
        patch->length = (size_t)bt_read_at_most(reader, field->capacity);
        begin_elements(patch, patch->length);
        patch->whole = patch->elements == patch->length;
        return;
    }
    size_t lead = (size_t)bt_read_at_most(reader, (uint64_t)field->shape.max_bytes + 1);
    patch->whole = lead == 0;
    patch->removals = patch->whole ? 0 : lead - 1;
    if (patch->removals == 0) begin_elements(patch, field->capacity);
    patch->length = patch->elements;
}

static void require_ascending(bt_patch *patch, const bt_word *previous_key) {
    const bt_word *key = patch->element + BT_KEY_OFFSET;
    if (patch->taken > 0 && bt_cell_order(&patch->field->key, previous_key, key) >= 0) {
        bt_reader_fail(patch->reader);
    }
}

bool bt_patch_next_removal(bt_patch *patch) {
    if (patch->removals == 0) return false;
    bt_word previous_key[BT_MAX_KEY_WORDS];
    memcpy(previous_key, patch->element + BT_KEY_OFFSET, sizeof previous_key);
    bt_cell_read(&patch->field->key, patch->reader, patch->element + BT_KEY_OFFSET);
    require_ascending(patch, previous_key);
    patch->taken++;
    if (--patch->removals == 0) begin_elements(patch, patch->field->capacity);
    return !patch->reader->failed;
}

bool bt_patch_next_element(bt_patch *patch) {
    if (patch->elements == 0) return false;
    bool list = patch->field->shape.kind == BATON_KIND_LIST;
    patch->index += patch->taken > 0;
    if (list && !patch->whole) {
        size_t spare = patch->length - patch->index - patch->elements;
        patch->index += (size_t)bt_read_at_most(patch->reader, spare);
    }
    bt_word previous_key[BT_MAX_KEY_WORDS];
    memcpy(previous_key, patch->element + BT_KEY_OFFSET, sizeof previous_key);
    bt_element_read(patch->field, patch->reader, patch->element);
    if (!list) require_ascending(patch, previous_key);
    patch->taken++;
    patch->elements--;
    return !patch->reader->failed;
}
