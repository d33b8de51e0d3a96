/* A whole world as bytes:
 *
 *   "BTNW", version, the game's schema form, the next serial
 *   for each of the game's types by rank: a count, then its entities by id
 *   XXH64 of all that
 *
 * An entity is its id, its owner, a mask of the fields that are not at their defaults, and those
 * fields. */
#include "world/encoding.h"

#include "base/error.h"
#include "world/access.h"
#include "world/field_coding.h"
#include "world/ids.h"
#include "world/receiving.h"
#include "world/schema_form.h"
#include "world/state.h"
#include "world/ties.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static const uint8_t magic[] = {'B', 'T', 'N', 'W'};

enum {
    VERSION = 1,
    HASH_BYTES = 8
};

static void write_row(const bt_row *row, bt_writer *writer) {
    const bt_type *type = row->type;
    uint64_t mask = 0;
    for (uint32_t rank = 0; rank < type->field_count; rank++) {
        mask |= (uint64_t)!bt_field_is_default(row, &type->fields[rank]) << rank;
    }
    bt_write_id(writer, row->id);
    if (!type->record) bt_write_id(writer, row->owner);
    bt_write_varint(writer, mask);
    for (; mask; mask &= mask - 1) {
        bt_field_write(row, &type->fields[bt_trailing_zeros(mask)], 0, writer);
    }
}

void bt_world_write(const baton_world *world, bt_writer *writer) {
    bt_write_bytes(writer, magic, sizeof magic);
    bt_write_u8(writer, VERSION);
    bt_write_blob(writer, world->form.data, world->game_form_bytes);
    bt_write_varint(writer, world->next_serial);
    for (uint32_t rank = 0; rank < world->layout.type_count; rank++) {
        if (world->layout.types[rank].own) continue;
        const bt_table *table = &world->store.tables[rank];
        bt_write_varint(writer, table->count);
        for (const bt_row *row = table->first; row; row = row->next) write_row(row, writer);
    }
    bt_write_u64(writer, XXH64(writer->data, writer->length, 0));
}

static baton_result hand_over(const bt_writer *writer, void *bytes, size_t capacity,
                              size_t *length) {
    if (writer->failed) return BATON_ERROR_MEMORY;
    *length = writer->length;
    if (capacity < writer->length || !bytes) {
        return BT_FAIL(
            BATON_ERROR_LIMIT,
            "the world takes %zu bytes, and there is room for %zu. Pass a larger buffer.",
            writer->length, capacity);
    }
    memcpy(bytes, writer->data, writer->length);
    return BATON_OK;
}

baton_result baton_world_encode(baton_world *world, void *bytes, size_t capacity, size_t *length) {
    BT_REQUIRE(length);
    *length = 0;
    BT_REQUIRE(world);
    if (capacity) BT_REQUIRE(bytes);
    bt_writer writer = bt_writer_growing(&world->allocator);
    bt_world_write(world, &writer);
    baton_result result = hand_over(&writer, bytes, capacity, length);
    bt_writer_free(&writer);
    return result;
}

static baton_result damaged(const char *what) {
    return BT_FAIL(BATON_ERROR_DATA, "the encoded world is damaged: %s. Use another copy.", what);
}

/* Leaves the reader over what lies between the schema and the hash. */
static baton_result read_envelope(const baton_world *world, bt_span bytes, bt_reader *reader) {
    if (bytes.length <= sizeof magic + HASH_BYTES || memcmp(bytes.data, magic, sizeof magic) != 0) {
        return BT_FAIL(BATON_ERROR_DATA, "these %zu bytes are not from baton_world_encode.",
                       bytes.length);
    }
    size_t hashed = bytes.length - HASH_BYTES;
    *reader = bt_reader_over(bytes.data + sizeof magic, hashed - sizeof magic);
    unsigned version = bt_read_u8(reader);
    if (version != VERSION) {
        return BT_FAIL(BATON_ERROR_DATA,
                       "the encoded world has version %u, and this library reads %d. Use the "
                       "library that wrote it.",
                       version, VERSION);
    }
    bt_reader hash = bt_reader_over(bytes.data + hashed, HASH_BYTES);
    if (bt_read_u64(&hash) != XXH64(bytes.data, hashed, 0)) {
        return damaged("it is cut short or altered");
    }
    bt_span ours = {world->form.data, world->game_form_bytes};
    return bt_form_compare(ours, bt_read_blob(reader, BT_MAX_FORM_BYTES), "this build",
                           "the encoded world");
}

static baton_result empty(baton_world *world) {
    for (bt_row *row = world->store.newest, *older; row; row = older) {
        older = row->older;
        if (row->id != BATON_SHARED) BT_TRY(bt_world_remove(world, row));
    }
    return bt_row_reset(world, bt_world_row(world, BATON_SHARED), UINT64_MAX);
}

static baton_result read_fields(baton_world *world, bt_row *row, bt_reader *reader) {
    for (uint64_t mask = bt_read_at_most(reader, row->type->all_fields); mask; mask &= mask - 1) {
        BT_TRY(bt_field_apply(world, row, &row->type->fields[bt_trailing_zeros(mask)], reader));
    }
    return BATON_OK;
}

static baton_result read_entities(baton_world *world, const bt_type *type, uint64_t next_serial,
                                  bt_reader *reader) {
    uint64_t count = bt_read_at_most(reader, reader->left);
    if (type->id == BATON_TYPE_SHARED) {
        if (count != 1 || bt_read_id(reader) != BATON_SHARED) return damaged("no shared record");
        return read_fields(world, bt_world_row(world, BATON_SHARED), reader);
    }
    if (!type->record && world->store.entity_count + count > world->max_entities) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "the encoded world has more than %" PRIu32 " entities. Raise max_entities.",
                       world->max_entities);
    }
    for (baton_entity previous = 0; count > 0; count--) {
        baton_entity id = bt_read_id(reader);
        baton_player owner = type->record ? 0 : bt_read_id(reader);
        if (id <= previous || !bt_id_is_minted(id) || bt_world_row(world, id) ||
            !(bt_id_is_authored(id) ? bt_id_suits(world, id, type)
                                    : bt_id_serial(id) < next_serial)) {
            return damaged("an id is impossible, repeated or out of order");
        }
        bt_row *row;
        BT_TRY(bt_world_insert(world, type, id, owner, &row));
        BT_TRY(read_fields(world, row, reader));
        previous = id;
    }
    return BATON_OK;
}

static baton_result read_world(baton_world *world, bt_reader *reader) {
    uint64_t next_serial = bt_read_at_most(reader, BT_SERIAL_LIMIT);
    BT_TRY(empty(world));
    for (uint32_t rank = 0; rank < world->layout.type_count; rank++) {
        const bt_type *type = &world->layout.types[rank];
        if (!type->own) BT_TRY(read_entities(world, type, next_serial, reader));
    }
    if (!bt_reader_done(reader)) return damaged("its entities do not end where it does");
    for (const bt_row *row = world->store.newest; row; row = row->older) {
        if (bt_access_player(world, row->owner) != BATON_OK)
            return damaged("an owner is no player");
        if (bt_row_parent(world, bt_row_root(world, row))) {
            return damaged("an entity has too many ancestors, or is its own");
        }
    }
    bt_world_raise_serial(world, next_serial);
    return BATON_OK;
}

baton_result baton_world_decode(baton_world *world, const void *bytes, size_t length) {
    BT_REQUIRE(world);
    BT_REQUIRE(bytes);
    if (world->role != BT_ROLE_ALONE) {
        return BT_FAIL(BATON_ERROR_STATE, "a session's world cannot be replaced. Decode into one "
                                          "from baton_world_create.");
    }
    bt_reader reader;
    BT_TRY(read_envelope(world, (bt_span){bytes, length}, &reader));
    uint64_t next_serial = world->next_serial;
    bt_journal_mark mark = bt_journal_open(world);
    baton_result result = bt_journal_finish(world, mark, read_world(world, &reader));
    if (result != BATON_OK) world->next_serial = next_serial;
    return result;
}
