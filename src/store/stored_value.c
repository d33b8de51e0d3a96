/* A value is its kind, in a byte, and then what that kind calls for. */
#include "store/stored_value.h"

#include "base/numbers.h"
#include "world/ids.h"

static size_t parts_of(baton_kind kind) {
    static const uint8_t parts[] = {[BATON_KIND_FLOAT] = 1,
                                    [BATON_KIND_VEC2] = 2,
                                    [BATON_KIND_VEC3] = 3,
                                    [BATON_KIND_ANGLE] = 1,
                                    [BATON_KIND_QUAT] = 4};
    return (size_t)kind < sizeof parts ? parts[kind] : 0;
}

void bt_scalar_write(bt_writer *writer, const baton_value *value) {
    bt_write_u8(writer, value->kind);
    switch (value->kind) {
    case BATON_KIND_BOOL: bt_write_u8(writer, value->as.integer != 0); break;
    case BATON_KIND_INT: bt_write_varint(writer, bt_zigzag(value->as.integer)); break;
    case BATON_KIND_ENUM:
    case BATON_KIND_STRING:
    case BATON_KIND_BYTES: bt_write_blob(writer, value->as.data, value->length); break;
    case BATON_KIND_ENTITY:
    case BATON_KIND_PLAYER: bt_write_id(writer, value->as.id); break;
    default:
        for (size_t i = 0; i < parts_of(value->kind); i++) {
            bt_write_double(writer, value->as.numbers[i]);
        }
    }
}

void bt_scalar_read(bt_reader *reader, baton_value *value) {
    *value = (baton_value){.kind = (baton_kind)bt_read_u8(reader)};
    switch (value->kind) {
    case BATON_KIND_BOOL: value->as.integer = bt_read_bool(reader); break;
    case BATON_KIND_INT: value->as.integer = bt_unzigzag(bt_read_varint(reader)); break;
    case BATON_KIND_ENUM:
    case BATON_KIND_STRING:
    case BATON_KIND_BYTES: {
        bt_span text = bt_read_blob(reader, BATON_MAX_CEILING_BYTES);
        value->as.data = text.data;
        value->length = (uint32_t)text.length;
        break;
    }
    case BATON_KIND_ENTITY:
    case BATON_KIND_PLAYER: value->as.id = bt_read_id(reader); break;
    default:
        if (!parts_of(value->kind)) bt_reader_fail(reader);
        for (size_t i = 0; i < parts_of(value->kind); i++) {
            value->as.numbers[i] = bt_read_double(reader);
        }
    }
}

void bt_stored_container_write(bt_writer *writer, const bt_stored_container *container) {
    bt_write_u8(writer, container->kind);
    bt_write_varint(writer, container->member_count);
    for (size_t i = 0; i < container->member_count; i++) {
        bt_write_blob(writer, container->members[i].data, container->members[i].length);
    }
    bt_write_varint(writer, container->length);
}

void bt_stored_container_read(bt_reader *reader, bt_stored_container *container) {
    if (!bt_stored_container_is_next(reader)) bt_reader_fail(reader);
    container->kind = (baton_kind)bt_read_u8(reader);
    container->member_count = (size_t)bt_read_at_most(reader, BATON_MAX_ELEMENT_MEMBERS);
    if (container->member_count == 0) bt_reader_fail(reader);
    for (size_t i = 0; i < container->member_count; i++) {
        container->members[i] = bt_read_blob(reader, BATON_MAX_NAME_BYTES);
    }
    container->length = (size_t)bt_read_at_most(reader, reader->left);
}

bt_span bt_stored_value_take(bt_reader *reader) {
    bt_reader start = *reader;
    size_t scalars = 1;
    if (bt_stored_container_is_next(reader)) {
        bt_stored_container container;
        bt_stored_container_read(reader, &container);
        scalars = container.length * (container.member_count + (container.kind == BATON_KIND_MAP));
    }
    for (baton_value value; scalars > 0 && !reader->failed; scalars--) {
        bt_scalar_read(reader, &value);
    }
    return bt_read_span(&start, reader->failed ? 0 : start.left - reader->left);
}
