/* The label and each chunk are sealed alike: a length in four bytes, the body, and its XXH3. */
#include "play/reel.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>
#include <xxhash.h>

/* Only this part of zstd's interface works in memory that it is given. */
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

enum {
    FORMAT = 1,
    LEVEL = 3,
    LENGTH_BYTES = 4
};

static const char letters[] = "BTNR";

static size_t begin_seal(bt_writer *file) {
    bt_write_uint(file, 0, LENGTH_BYTES);
    return file->length;
}

static void end_seal(bt_writer *file, size_t start) {
    if (file->failed) return;
    bt_writer length = bt_writer_over(file->data + start - LENGTH_BYTES, LENGTH_BYTES);
    bt_write_uint(&length, file->length - start, LENGTH_BYTES);
    bt_write_u64(file, XXH3_64bits(file->data + start, file->length - start));
}

static bool open_seal(bt_reader *file, bt_reader *body) {
    bt_reader rest = *file;
    bt_span bytes = bt_read_span(&rest, (size_t)bt_read_uint(&rest, LENGTH_BYTES));
    if (bt_read_u64(&rest) != XXH3_64bits(bytes.data, bytes.length) || rest.failed) return false;
    *file = rest;
    *body = bt_reader_over(bytes.data, bytes.length);
    return true;
}

void bt_reel_write_label(bt_writer *file, const bt_reel_label *label) {
    bt_write_bytes(file, letters, strlen(letters));
    size_t start = begin_seal(file);
    bt_write_u8(file, FORMAT);
    bt_write_blob(file, label->given.build, strlen(label->given.build) + 1);
    bt_write_blob(file, label->given.note, label->given.note_length);
    bt_write_varint(file, label->tick_rate_hz);
    bt_write_varint(file, label->send_rate_hz);
    bt_write_bytes(file, label->schema.data, label->schema.length);
    end_seal(file, start);
}

baton_result bt_reel_read_label(bt_reader *file, bt_reel_label *label) {
    bt_span start = bt_read_span(file, strlen(letters));
    if (file->failed || memcmp(start.data, letters, start.length) != 0) {
        return BT_FAIL(BATON_ERROR_DATA, "it is not a replay.");
    }
    bt_reader body;
    if (!open_seal(file, &body))
        return BT_FAIL(BATON_ERROR_DATA, "its label is cut short or damaged.");
    unsigned format = bt_read_u8(&body);
    if (format > FORMAT) {
        return BT_FAIL(BATON_ERROR_TOO_NEW,
                       "it has format %u, and this library reads %d. Play it with a newer build.",
                       format, FORMAT);
    }
    bt_span build = bt_read_blob(&body, BATON_MAX_NAME_BYTES + 1);
    bt_span note = bt_read_blob(&body, BATON_MAX_REPLAY_NOTE_BYTES);
    label->given =
        (baton_replay_label){sizeof label->given, (const char *)build.data, note.data, note.length};
    label->tick_rate_hz = bt_read_at_most(&body, UINT16_MAX);
    label->send_rate_hz = bt_read_at_most(&body, label->tick_rate_hz);
    label->schema = bt_read_rest(&body);
    if (format == FORMAT && !body.failed && label->send_rate_hz && build.length &&
        !build.data[build.length - 1] && bt_is_printable(build.data, build.length - 1)) {
        return BATON_OK;
    }
    return BT_FAIL(BATON_ERROR_DATA, "its label is malformed.");
}

static void *make_room(bt_writer *writer, size_t bytes) {
    bt_writer_reset(writer);
    return bt_write_space(writer, bytes + 1);
}

baton_result bt_reel_write_chunk(bt_writer *file, bt_writer *workspace, bt_span items,
                                 uint64_t ticks, bool last) {
    size_t workspace_bytes = ZSTD_estimateCCtxSize(LEVEL);
    void *memory = make_room(workspace, workspace_bytes);
    ZSTD_CCtx *compressor = memory ? ZSTD_initStaticCCtx(memory, workspace_bytes) : NULL;
    size_t start = begin_seal(file);
    bt_write_varint(file, 2 * ticks + last);
    bt_write_varint(file, items.length);
    size_t room = ZSTD_compressBound(items.length);
    uint8_t *to = bt_write_space(file, room);
    if (!compressor || !to) return BATON_ERROR_MEMORY;
    size_t packed = ZSTD_compressCCtx(compressor, to, room, items.data, items.length, LEVEL);
    if (ZSTD_isError(packed))
        return BT_FAIL(BATON_ERROR_MEMORY, "zstd: %s.", ZSTD_getErrorName(packed));
    file->length -= room - packed;
    end_seal(file, start);
    return file->failed ? BATON_ERROR_MEMORY : BATON_OK;
}

bool bt_reel_read_chunk(bt_reader *file, bt_chunk *chunk) {
    bt_reader rest = *file;
    bt_reader body;
    if (!open_seal(&rest, &body)) return false;
    uint64_t word = bt_read_at_most(&body, UINT32_MAX);
    chunk->ticks = word / 2;
    chunk->last = word & 1;
    chunk->item_bytes = (size_t)bt_read_at_most(&body, BT_MAX_CHUNK_BYTES);
    chunk->packed = bt_read_rest(&body);
    if (body.failed) return false;
    *file = rest;
    return true;
}

baton_result bt_chunk_unpack(const bt_chunk *chunk, bt_writer *workspace, bt_writer *items) {
    size_t workspace_bytes = ZSTD_estimateDCtxSize();
    void *memory = make_room(workspace, workspace_bytes);
    ZSTD_DCtx *expander = memory ? ZSTD_initStaticDCtx(memory, workspace_bytes) : NULL;
    void *to = make_room(items, chunk->item_bytes);
    if (!expander || !to) return BATON_ERROR_MEMORY;
    items->length = chunk->item_bytes;
    size_t length =
        ZSTD_decompressDCtx(expander, to, items->length, chunk->packed.data, chunk->packed.length);
    return length == items->length ? BATON_OK : BT_FAIL(BATON_ERROR_DATA, "a chunk is damaged.");
}
