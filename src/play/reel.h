/* A replay's file: a label, and then chunks of items, each with its own checksum, so that a file
 * plays as far as it is whole. docs/protocol/replays.md has the layouts. */
#ifndef BT_PLAY_REEL_H
#define BT_PLAY_REEL_H

#include "base/reader.h"
#include "base/writer.h"

#include <baton/replay.h>

typedef enum bt_item {
    BT_ITEM_TICK,    /* The end of one of the recorder's. */
    BT_ITEM_CHANGES, /* To all but the rollback types. */
    BT_ITEM_SELF,
    BT_ITEM_MATCH, /* The rollback types' whole state. */
    BT_ITEM_EDIT,
    BT_ITEM_TURN, /* One final tick of the match. */
    BT_ITEM_CHECK,
    BT_ITEMS
} bt_item;

enum {
    BT_TURN_NAMES_PLAYER = 8, /* Beside the count of controllers, in a lane's first byte. */
    BT_MAX_CHUNK_BYTES = BATON_MAX_UNTAKEN_REPLAY_BYTES
};

typedef struct bt_reel_label {
    baton_replay_label given;
    bt_span schema;
    uint64_t tick_rate_hz, send_rate_hz;
} bt_reel_label;

typedef struct bt_chunk {
    uint64_t ticks;
    bool last;
    size_t item_bytes;
    bt_span packed;
} bt_chunk;

void bt_reel_write_label(bt_writer *file, const bt_reel_label *label);
/* Leaves the reader at the first chunk. Errors: DATA, TOO_NEW. */
baton_result bt_reel_read_label(bt_reader *file, bt_reel_label *label);

/* `workspace` keeps zstd's memory between calls. Errors: MEMORY. */
baton_result bt_reel_write_chunk(bt_writer *file, bt_writer *workspace, bt_span items,
                                 uint64_t ticks, bool last);
/* False, with nothing read, at the end of the file or of what is whole. */
bool bt_reel_read_chunk(bt_reader *file, bt_chunk *chunk);
/* Replaces `items`. Errors: MEMORY, DATA. */
baton_result bt_chunk_unpack(const bt_chunk *chunk, bt_writer *workspace, bt_writer *items);

#endif
