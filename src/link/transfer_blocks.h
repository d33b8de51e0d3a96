/* Bulk data travels in blocks, each compressed by itself where that helps. So the work of one call
 * is small, and what a block may expand to is known before it is read. */
#ifndef BT_LINK_TRANSFER_BLOCKS_H
#define BT_LINK_TRANSFER_BLOCKS_H

#include "base/writer.h"
#include "link/endpoint.h"

enum {
    BT_BLOCK_BYTES = 32 * 1024,       /* Of every block but the last, before compression. */
    BT_BLOCK_BYTES_PER_SEND = 1 << 20 /* What one frame may compress for one purpose. */
};

/* zstd's working memory, which is taken when first needed, and kept. */
typedef struct bt_block_coder {
    baton_allocator *allocator;
    struct ZSTD_CCtx_s *compressor;
    struct ZSTD_DCtx_s *expander;
} bt_block_coder;

void bt_block_coder_free(bt_block_coder *coder);

/* Appends the block that starts `rest`, which is not empty, and returns how many bytes it holds. */
size_t bt_write_block(bt_block_coder *coder, bt_span rest, bt_writer *writer);
/* False for lack of memory. It must have been true before a block is read. */
bool bt_block_coder_prepare_to_read(bt_block_coder *coder);
/* Reads a block, which runs to the reader's end, into `to`, where `wanted_bytes` are yet to come.
 * Returns how many came; 0, with the reader failed, if the block is malformed. */
size_t bt_read_block(bt_block_coder *coder, bt_reader *reader, uint8_t *to, size_t wanted_bytes);

/* How much to keep queued on a stream of blocks: enough that the link never waits for more, even
 * while it repairs a loss. */
size_t bt_block_window_bytes(const bt_link_info *link);

#endif
