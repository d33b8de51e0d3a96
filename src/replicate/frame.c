/* A frame's memory, and the copy of it that waits to be committed. */
#include "replicate/frame.h"

#include "base/error.h"

#include <string.h>

/* The lanes follow the entries. */
typedef struct kept_frame {
    bt_frame_header header;
    size_t entry_count;
    bt_entry entries[];
} kept_frame;

baton_result bt_frame_start(bt_frame *frame, const baton_allocator *allocator,
                            const bt_layout *layout) {
    *frame = (bt_frame){.allocator = allocator};
    frame->predictors = bt_allocate(allocator, (size_t)layout->field_count + 1, 1);
    return frame->predictors ? BATON_OK : BATON_ERROR_MEMORY;
}

void bt_frame_free(bt_frame *frame) {
    bt_frame_shrink(frame);
    bt_free(frame->allocator, frame->predictors);
}

void bt_frame_clear(bt_frame *frame) {
    frame->header = (bt_frame_header){0};
    frame->entries.count = 0;
    frame->lanes.count = 0;
}

void bt_frame_shrink(bt_frame *frame) {
    bt_free(frame->allocator, frame->entries.items);
    bt_free(frame->allocator, frame->lanes.items);
    bt_free(frame->allocator, frame->errors.items);
    bt_free(frame->allocator, frame->scratch.items);
    *frame = (bt_frame){.allocator = frame->allocator, .predictors = frame->predictors};
}

baton_result bt_frame_add_lanes(bt_frame *frame, bt_entry *entry) {
    size_t count = frame->lanes.count;
    for (uint64_t left = entry->fields & entry->type->motion; left;) {
        count += bt_take_field(entry->type, &left)->shape.lane_count;
    }
    if (count > UINT32_MAX) return BT_FAIL(BATON_ERROR_MEMORY, "there is no room for a frame.");
    if (!BT_RESERVE(frame->allocator, frame->lanes, count) ||
        !BT_RESERVE(frame->allocator, frame->errors, count)) {
        return BATON_ERROR_MEMORY;
    }
    entry->lanes_at = (uint32_t)frame->lanes.count;
    frame->lanes.count = count;
    return BATON_OK;
}

bt_outcome bt_frame_outcome(const bt_frame *frame) {
    static const int64_t no_lanes[1];
    return (bt_outcome){frame->header, frame->entries.items,
                        frame->lanes.items ? frame->lanes.items : no_lanes, frame->entries.count};
}

baton_result bt_frame_keep(const bt_frame *frame, bt_queue *queue) {
    size_t entry_bytes = frame->entries.count * sizeof(bt_entry);
    size_t lane_bytes = frame->lanes.count * sizeof(int64_t);
    kept_frame *kept =
        bt_queue_push(frame->allocator, queue, sizeof *kept + entry_bytes + lane_bytes);
    if (!kept) return BATON_ERROR_MEMORY;
    kept->header = frame->header;
    kept->entry_count = frame->entries.count;
    if (entry_bytes) memcpy(kept->entries, frame->entries.items, entry_bytes);
    if (lane_bytes) memcpy(&kept->entries[kept->entry_count], frame->lanes.items, lane_bytes);
    return BATON_OK;
}

bt_outcome bt_kept_outcome(const void *record) {
    const kept_frame *kept = record;
    const void *lanes = &kept->entries[kept->entry_count];
    return (bt_outcome){kept->header, kept->entries, lanes, kept->entry_count};
}
