/* A variable's value and origin are in one block, in that order. */
#include "store/sheet.h"

#include "base/error.h"

static void free_bytes(const baton_allocator *allocator, const bt_variable *variable) {
    void *block;
    memcpy(&block, &variable->value.data, sizeof block);
    bt_free(allocator, block);
}

void bt_sheet_free(const baton_allocator *allocator, bt_sheet *sheet) {
    for (size_t i = 0; i < sheet->count; i++) free_bytes(allocator, &sheet->items[i]);
    bt_free(allocator, sheet->items);
    *sheet = (bt_sheet){0};
}

static size_t place_of(const bt_sheet *sheet, const char *name) {
    size_t low = 0;
    for (size_t high = sheet->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(sheet->items[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bt_variable *bt_sheet_find(const bt_sheet *sheet, const char *name) {
    size_t place = place_of(sheet, name);
    bool found = place < sheet->count && strcmp(sheet->items[place].name, name) == 0;
    return found ? &sheet->items[place] : NULL;
}

baton_result bt_sheet_put(const baton_allocator *allocator, bt_sheet *sheet,
                          const bt_variable *variable) {
    bt_variable made = *variable; /* It may be this sheet's own, which is about to move. */
    if (!BT_RESERVE(allocator, *sheet, sheet->count + 1)) return BATON_ERROR_MEMORY;
    uint8_t *block = bt_resize(allocator, NULL, made.value.length + made.origin.length, 1);
    if (!block) return BATON_ERROR_MEMORY;
    memcpy(block, made.value.data, made.value.length);
    if (made.origin.length) memcpy(block + made.value.length, made.origin.data, made.origin.length);
    made.value.data = block;
    made.origin.data = block + made.value.length;

    size_t place = place_of(sheet, made.name);
    bt_variable *slot = &sheet->items[place];
    if (place < sheet->count && strcmp(slot->name, made.name) == 0) {
        free_bytes(allocator, slot);
    } else {
        memmove(slot + 1, slot, (sheet->count++ - place) * sizeof *slot);
    }
    *slot = made;
    return BATON_OK;
}

void bt_sheet_remove(const baton_allocator *allocator, bt_sheet *sheet, size_t index) {
    bt_variable *slot = &sheet->items[index];
    free_bytes(allocator, slot);
    memmove(slot, slot + 1, (--sheet->count - index) * sizeof *slot);
}

baton_result bt_sheet_copy_permanent(const baton_allocator *allocator, bt_sheet *to,
                                     const bt_sheet *from) {
    bt_sheet copy = {0};
    baton_result result = BATON_OK;
    for (size_t i = 0; i < from->count && result == BATON_OK; i++) {
        if (from->items[i].lifetime != BATON_LIFETIME_PERMANENT) continue;
        result = bt_sheet_put(allocator, &copy, &from->items[i]);
    }
    bt_sheet_free(allocator, result == BATON_OK ? to : &copy);
    if (result == BATON_OK) *to = copy;
    return result;
}

bool bt_sheet_has_changes(const bt_sheet *sheet, const bt_sheet *base) {
    for (size_t i = 0; i < sheet->count; i++) {
        const bt_variable *variable = &sheet->items[i];
        if (variable->lifetime != BATON_LIFETIME_PERMANENT) continue;
        const bt_variable *before = bt_sheet_find(base, variable->name);
        if (!before || !bt_spans_equal(before->value, variable->value)) return true;
    }
    return false;
}

void bt_sheet_write(bt_writer *writer, const bt_sheet *sheet) {
    bt_write_varint(writer, sheet->count);
    for (size_t i = 0; i < sheet->count; i++) {
        const bt_variable *variable = &sheet->items[i];
        bt_write_text(writer, variable->name);
        bt_write_u8(writer, variable->rule);
        bt_write_u8(writer, variable->lifetime);
        bt_write_blob(writer, variable->origin.data, variable->origin.length);
        bt_write_bytes(writer, variable->value.data, variable->value.length);
    }
}

baton_result bt_sheet_read(const baton_allocator *allocator, bt_reader *reader, bt_sheet *sheet) {
    for (uint64_t left = bt_read_varint(reader); left > 0; left--) {
        bt_variable variable;
        bt_read_text(reader, variable.name, sizeof variable.name);
        variable.rule = (baton_merge)bt_read_at_most(reader, BATON_MERGE_UNION);
        variable.lifetime = (baton_lifetime)bt_read_at_most(reader, BATON_LIFETIME_PERMANENT);
        variable.origin = bt_read_blob(reader, 16);
        variable.value = bt_stored_value_take(reader);
        if (sheet->count && strcmp(sheet->items[sheet->count - 1].name, variable.name) >= 0) {
            bt_reader_fail(reader);
        }
        if (reader->failed) break;
        BT_TRY(bt_sheet_put(allocator, sheet, &variable));
    }
    return BATON_OK;
}
