/* In the books, an entry is a byte that says whether it is whole, and then the bytes. */
#include "store/kept.h"

#include "base/error.h"
#include "world/cell.h"
#include "world/container.h"

#include <baton/containers.h>

void bt_kept_note(bt_writer *notes, const bt_kept *kept) {
    bt_write_u64(notes, kept->id);
    bt_write_varint(notes, 1 + kept->bytes.length);
    bt_write_u8(notes, kept->whole);
    bt_write_bytes(notes, kept->bytes.data, kept->bytes.length);
}

static baton_value key_of(baton_entity id) {
    return (baton_value){.kind = BATON_KIND_INT, .as.integer = (int64_t)id};
}

baton_result bt_kept_enter(const bt_books *books, const bt_writer *notes) {
    if (notes->failed) return BATON_ERROR_MEMORY;
    for (bt_reader reader = bt_reader_over(notes->data, notes->length); reader.left;) {
        baton_value key = key_of(bt_read_u64(&reader));
        bt_span entry = bt_read_blob(&reader, SIZE_MAX);
        baton_value value = {
            .kind = BATON_KIND_BYTES, .length = (uint32_t)entry.length, .as.data = entry.data};
        baton_result result = baton_map_set(books->world, bt_books_record(books),
                                            books->fields[BT_RECORD_SAVE_KEPT], &key, &value, 1);
        if (result == BATON_ERROR_LIMIT) {
            return BT_FAIL(result, "it holds more than 16 MiB that this build does not recognise. "
                                   "Add migrations that drop or rename it.");
        }
        BT_TRY(result);
    }
    return BATON_OK;
}

static const bt_field *field_of(const bt_books *books) {
    return bt_world_layout(books->world)->field_by_id[books->fields[BT_RECORD_SAVE_KEPT]];
}

static const bt_container *map_of(const bt_books *books) {
    const bt_field *field = field_of(books);
    return bt_container_of(bt_world_first_row(books->world, field->type), field);
}

size_t bt_kept_count(const bt_books *books) {
    return bt_container_count(map_of(books));
}

bt_kept bt_kept_at(const bt_books *books, size_t index) {
    const bt_word *element = bt_container_at(map_of(books), index);
    bt_span entry = bt_cell_text(element + field_of(books)->members->offset);
    bt_reader reader = bt_reader_over(entry.data, entry.length);
    bt_kept kept = {.id = element[BT_KEY_OFFSET].bits, .whole = bt_read_bool(&reader)};
    kept.bytes = bt_read_rest(&reader);
    return kept;
}

bt_span bt_kept_fields(const bt_books *books, baton_entity id) {
    size_t index;
    if (!bt_container_find(map_of(books), field_of(books), &(bt_word){.bits = id}, &index)) {
        return (bt_span){0};
    }
    bt_kept kept = bt_kept_at(books, index);
    if (kept.whole) kept.bytes.length = 0;
    return kept.bytes;
}

/* If memory runs out, the entry only takes up room until the next load. */
void bt_kept_forget(const bt_books *books, baton_entity id) {
    if (!bt_kept_fields(books, id).length) return;
    baton_value key = key_of(id);
    (void)baton_map_remove(books->world, bt_books_record(books), books->fields[BT_RECORD_SAVE_KEPT],
                           &key);
}
