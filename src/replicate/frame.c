/* A frame's memory, and the copy of it that waits to be committed. */
#include "replicate/frame.h"

#include "base/error.h"

#include <string.h>

/* The quads follow the entries. */
typedef struct kept_frame {
    bt_frame_header header;
    size_t entry_count;
    bt_entry entries[];
} kept_frame;

void bt_frame_clear(bt_frame *frame) {
    frame->header = (bt_frame_header){0};
    frame->entries.count = 0;
    frame->quads.count = 0;
}

void bt_frame_free(bt_frame *frame) {
    bt_free(frame->allocator, frame->entries.items);
    bt_free(frame->allocator, frame->quads.items);
    bt_free(frame->allocator, frame->upper_quads.items);
    bt_free(frame->allocator, frame->scratch.items);
    *frame = (bt_frame){.allocator = frame->allocator};
}

baton_result bt_frame_reserve_quads(bt_frame *frame, size_t count) {
    if (count >= UINT32_MAX - frame->quads.count) {
        return BT_FAIL(BATON_ERROR_MEMORY, "there is no room for a frame.");
    }
    size_t wanted = frame->quads.count + count + 1;
    return BT_RESERVE(frame->allocator, frame->quads, wanted) ? BATON_OK : BATON_ERROR_MEMORY;
}

void bt_entry_lanes(const bt_frame *frame, const bt_entry *entry, const bt_field *field,
                    int64_t *lanes) {
    size_t first = ((size_t)entry->quads_at * BT_QUAD_LANES) + field->first_lane;
    for (size_t i = 0; i < field->shape.lane_count; i++) {
        uint32_t upper = entry->wide ? bt_quads_lane(frame->upper_quads.items, first + i) : 0;
        lanes[i] = bt_lane_of_halves(bt_quads_lane(frame->quads.items, first + i), upper);
    }
}

bt_outcome bt_frame_outcome(const bt_frame *frame) {
    return (bt_outcome){frame->header, frame->entries.items, frame->quads.items,
                        frame->entries.count};
}

baton_result bt_frame_keep(const bt_frame *frame, bt_queue *queue) {
    size_t entry_bytes = frame->entries.count * sizeof(bt_entry);
    size_t quad_bytes = frame->quads.count * sizeof(bt_quad);
    kept_frame *kept =
        bt_queue_push(frame->allocator, queue, sizeof *kept + entry_bytes + quad_bytes);
    if (!kept) return BATON_ERROR_MEMORY;
    kept->header = frame->header;
    kept->entry_count = frame->entries.count;
    if (entry_bytes) memcpy(kept->entries, frame->entries.items, entry_bytes);
    if (quad_bytes) memcpy(&kept->entries[kept->entry_count], frame->quads.items, quad_bytes);
    return BATON_OK;
}

bt_outcome bt_kept_outcome(const void *record) {
    const kept_frame *kept = record;
    const void *quads = &kept->entries[kept->entry_count];
    return (bt_outcome){kept->header, kept->entries, quads, kept->entry_count};
}
