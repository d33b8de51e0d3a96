/* A block is a byte that names its coding, and then its bytes or one zstd frame of them. */
#include "link/transfer_blocks.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <string.h>

/* Only this part of zstd's interface takes an allocator. */
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

enum {
    STORED = 0,
    COMPRESSED = 1,
    LEVEL = 1,
    LEAST_COMPRESSED_BYTES = 256,
    LEAST_WINDOW_BYTES = 2 * BT_BLOCK_BYTES,
    MOST_WINDOW_BYTES = 4 * 1024 * 1024,
    WINDOW_ROUND_TRIPS = 4,
    WINDOW_SLACK_US = 100000
};

static void *take_memory(void *allocator, size_t bytes) {
    return bt_resize(allocator, NULL, bytes, 1);
}

static void give_memory(void *allocator, void *block) {
    bt_free(allocator, block);
}

static ZSTD_customMem memory_of(const bt_block_coder *coder) {
    return (ZSTD_customMem){take_memory, give_memory, coder->allocator};
}

void bt_block_coder_free(bt_block_coder *coder) {
    ZSTD_freeCCtx(coder->compressor);
    ZSTD_freeDCtx(coder->expander);
    *coder = (bt_block_coder){.allocator = coder->allocator};
}

/* The new length, or 0 if it would be no shorter or there is no memory to try. */
static size_t compress(bt_block_coder *coder, bt_span block, uint8_t *to) {
    if (block.length < LEAST_COMPRESSED_BYTES) return 0;
    if (!coder->compressor) coder->compressor = ZSTD_createCCtx_advanced(memory_of(coder));
    if (!coder->compressor) return 0;
    size_t length =
        ZSTD_compressCCtx(coder->compressor, to, block.length - 1, block.data, block.length, LEVEL);
    return ZSTD_isError(length) ? 0 : length;
}

size_t bt_write_block(bt_block_coder *coder, bt_span rest, bt_writer *writer) {
    bt_span block = {rest.data, BT_MIN(rest.length, (size_t)BT_BLOCK_BYTES)};
    uint8_t *space = bt_write_space(writer, 1 + block.length);
    if (!space) return block.length;
    size_t compressed_bytes = compress(coder, block, space + 1);
    space[0] = compressed_bytes ? COMPRESSED : STORED;
    if (compressed_bytes) {
        writer->length -= block.length - compressed_bytes;
    } else {
        memcpy(space + 1, block.data, block.length);
    }
    return block.length;
}

bool bt_block_coder_prepare_to_read(bt_block_coder *coder) {
    if (!coder->expander) coder->expander = ZSTD_createDCtx_advanced(memory_of(coder));
    return coder->expander != NULL;
}

/* The checks keep input away from the decoders of zstd's old formats, which ignore the allocator.
 */
static bool expand(bt_block_coder *coder, bt_span frame, uint8_t *to, size_t length) {
    bt_reader start = bt_reader_over(frame.data, frame.length);
    return frame.length < length && bt_read_uint(&start, 4) == ZSTD_MAGICNUMBER &&
           ZSTD_findFrameCompressedSize(frame.data, frame.length) == frame.length &&
           ZSTD_decompressDCtx(coder->expander, to, length, frame.data, frame.length) == length;
}

size_t bt_read_block(bt_block_coder *coder, bt_reader *reader, uint8_t *to, size_t wanted_bytes) {
    size_t length = BT_MIN(wanted_bytes, (size_t)BT_BLOCK_BYTES);
    bool compressed = bt_read_at_most(reader, COMPRESSED) == COMPRESSED;
    bt_span data = bt_read_rest(reader);
    if (data.length == 0 ||
        (compressed ? !expand(coder, data, to, length) : data.length != length)) {
        bt_reader_fail(reader);
        return 0;
    }
    if (!compressed) memcpy(to, data.data, length);
    return length;
}

size_t bt_block_window_bytes(const bt_link_info *link) {
    uint64_t span_ms = (WINDOW_ROUND_TRIPS * link->round_trip_us + WINDOW_SLACK_US) / 1000;
    uint64_t bytes = link->rate_bytes_per_s / 1000 * span_ms;
    return (size_t)BT_MIN(BT_MAX(bytes, (uint64_t)LEAST_WINDOW_BYTES), (uint64_t)MOST_WINDOW_BYTES);
}
