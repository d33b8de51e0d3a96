/* Each operation on an element is that operation on its cells. */
#include "world/element.h"

#include "world/cell.h"
#include "world/cell_coding.h"

static void release_first(bt_pool *pool, const bt_field *field, const bt_word *element,
                          uint32_t member_count) {
    bt_cell_release(pool, &field->key, element + BT_KEY_OFFSET);
    for (uint32_t i = 0; i < member_count; i++) {
        bt_cell_release(pool, &field->members[i].shape, element + field->members[i].offset);
    }
}

bool bt_element_own(bt_pool *pool, const bt_field *field, bt_word *element) {
    if (!bt_cell_own(pool, &field->key, element + BT_KEY_OFFSET)) return false;
    for (uint32_t i = 0; i < field->member_count; i++) {
        if (!bt_cell_own(pool, &field->members[i].shape, element + field->members[i].offset)) {
            release_first(pool, field, element, i);
            return false;
        }
    }
    return true;
}

void bt_element_release(bt_pool *pool, const bt_field *field, const bt_word *element) {
    release_first(pool, field, element, field->member_count);
}

bool bt_element_equal(const bt_field *field, const bt_word *a, const bt_word *b) {
    for (uint32_t i = 0; i < field->member_count; i++) {
        const bt_element_member *member = &field->members[i];
        if (!bt_cell_equal(&member->shape, a + member->offset, b + member->offset)) return false;
    }
    return true;
}

bool bt_element_identical(const bt_field *field, const bt_word *a, const bt_word *b) {
    for (uint32_t i = 0; i < field->member_count; i++) {
        const bt_element_member *member = &field->members[i];
        if (!bt_cell_identical(&member->shape, a + member->offset, b + member->offset))
            return false;
    }
    return true;
}

void bt_element_write(const bt_field *field, const bt_word *element, bt_writer *writer) {
    if (field->key.kind) bt_cell_write(&field->key, element + BT_KEY_OFFSET, writer);
    for (uint32_t i = 0; i < field->member_count; i++) {
        bt_cell_write(&field->members[i].shape, element + field->members[i].offset, writer);
    }
}

void bt_element_read(const bt_field *field, bt_reader *reader, bt_word *element) {
    if (field->key.kind) bt_cell_read(&field->key, reader, element + BT_KEY_OFFSET);
    for (uint32_t i = 0; i < field->member_count; i++) {
        bt_cell_read(&field->members[i].shape, reader, element + field->members[i].offset);
    }
}

size_t bt_element_bytes(const bt_field *field, const bt_word *element) {
    size_t bytes = field->key.kind ? bt_cell_bytes(&field->key, element + BT_KEY_OFFSET) : 0;
    for (uint32_t i = 0; i < field->member_count; i++) {
        bytes += bt_cell_bytes(&field->members[i].shape, element + field->members[i].offset);
    }
    return bytes;
}
