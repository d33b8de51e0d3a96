/* Writing, reading and comparing heads. */
#include "store/head.h"

#include "base/error.h"
#include "store/stored_record.h"
#include "world/ids.h"

#include <inttypes.h>

static void write_moment(bt_writer *writer, bt_moment moment) {
    bt_write_varint(writer, moment.epoch);
    bt_write_varint(writer, moment.tick);
}

static void read_moment(bt_reader *reader, bt_moment *moment) {
    moment->epoch = bt_read_varint(reader);
    moment->tick = bt_read_varint(reader);
}

void bt_head_write(bt_writer *writer, const bt_head *head) {
    size_t start = bt_stored_envelope_begin(writer);
    bt_write_u64(writer, head->world_id);
    bt_write_varint(writer, head->version);
    bt_write_varint(writer, head->sessions);
    bt_write_varint(writer, head->revision);
    bt_write_varint(writer, head->records);
    bt_write_varint(writer, head->next_serial);
    bt_write_varint(writer, head->clock_us);
    bt_write_varint(writer, head->saved_unix_s);
    bt_write_u64(writer, head->lineage);
    write_moment(writer, head->moment);
    bt_write_varint(writer, head->chapter_count);
    for (size_t i = 0; i < head->chapter_count; i++) {
        bt_write_u64(writer, head->chapters[i].side);
        write_moment(writer, head->chapters[i].from);
    }
    bt_stored_record_end(writer, start, BT_HEAD_ID);
}

baton_result bt_head_read(const baton_store_record *raw, bt_head *head) {
    bt_reader reader;
    BT_TRY(bt_stored_envelope_open(raw, &reader));
    head->world_id = bt_read_u64(&reader);
    head->version = (uint32_t)bt_read_at_most(&reader, UINT32_MAX);
    head->sessions = (uint32_t)bt_read_at_most(&reader, INT32_MAX);
    head->revision = bt_read_at_most(&reader, INT64_MAX);
    head->records = bt_read_varint(&reader);
    head->next_serial = bt_read_at_most(&reader, BT_MINTED_SERIAL_LIMIT);
    head->clock_us = bt_read_at_most(&reader, INT64_MAX / 2);
    head->saved_unix_s = bt_read_varint(&reader);
    head->lineage = bt_read_u64(&reader);
    read_moment(&reader, &head->moment);
    head->chapter_count = (size_t)bt_read_at_most(&reader, BT_MAX_CHAPTERS);
    for (size_t i = 0; i < head->chapter_count; i++) {
        head->chapters[i].side = bt_read_u64(&reader);
        read_moment(&reader, &head->chapters[i].from);
    }
    if (bt_reader_done(&reader) && head->chapter_count && head->version) return BATON_OK;
    return BT_FAIL(BATON_ERROR_DATA, "its head is malformed.");
}

static baton_result take_head(void *context, const baton_store_record *record) {
    return bt_head_read(record, context);
}

static baton_result refuse_headless(void *context, const baton_store_record *record) {
    (void)context, (void)record;
    return BT_FAIL(BATON_ERROR_DATA, "it has records, but no head.");
}

baton_result bt_head_fetch(const baton_store_provider *provider, void *world, bt_head *head) {
    head->chapter_count = 0;
    BT_TRY(provider->read(world, BT_HEAD_ID, BT_HEAD_ID, take_head, head));
    if (head->chapter_count) return BATON_OK;
    BT_TRY(provider->read(world, BT_HEAD_ID + 1, INT64_MAX, refuse_headless, NULL));
    return BT_FAIL(BATON_ERROR_NOT_FOUND, "nothing has been saved in it.");
}

baton_result bt_head_check_count(const bt_head *head, uint64_t records) {
    if (records == head->records) return BATON_OK;
    return BT_FAIL(BATON_ERROR_DATA, "it has %" PRIu64 " records, and should have %" PRIu64 ".",
                   records, head->records);
}

void bt_head_begin_chapter(bt_head *head, uint64_t side, bt_moment from) {
    if (head->chapter_count == BT_MAX_CHAPTERS) {
        memmove(head->chapters, head->chapters + 1, --head->chapter_count * sizeof(bt_chapter));
    }
    head->chapters[head->chapter_count++] = (bt_chapter){side, from};
}

static bool leads_to(const bt_head *early, const bt_head *late) {
    for (size_t i = 0; i < late->chapter_count; i++) {
        if (late->chapters[i].side != bt_head_side(early)) continue;
        bt_moment end = i + 1 < late->chapter_count ? late->chapters[i + 1].from : late->moment;
        if (early->moment.epoch != end.epoch) return early->moment.epoch < end.epoch;
        return early->moment.tick <= end.tick;
    }
    return false;
}

baton_copy_relation bt_head_compare(const bt_head *copy, const bt_head *other) {
    if (copy->world_id != other->world_id) return BATON_COPY_UNRELATED;
    if (leads_to(copy, other)) return leads_to(other, copy) ? BATON_COPY_SAME : BATON_COPY_OLDER;
    return leads_to(other, copy) ? BATON_COPY_NEWER : BATON_COPY_DIVERGED;
}
