/* A viewer can hold a cycle of parents for a moment, so every walk here ends whatever the rows say.
 */
#include "assembly/family.h"

#include "base/numbers.h"
#include "world/cell.h"
#include "world/container.h"
#include "world/ties.h"

#include <xxhash.h>

bt_row *bt_parent_part(const baton_world *world, const bt_row *row) {
    bt_row *parent = bt_row_parent(world, row);
    return bt_is_part(parent) ? parent : NULL;
}

static bool is_hinged(const baton_world *world, const bt_row *row) {
    return bt_part_number(world, row, BT_PART_SEAL) == BT_HINGED;
}

bool bt_is_root(const baton_world *world, const bt_row *row) {
    return is_hinged(world, row) || !bt_parent_part(world, row);
}

bt_row *bt_root_row(const baton_world *world, bt_row *row) {
    for (int depth = 0; depth < BATON_MAX_ANCESTORS && !bt_is_root(world, row); depth++) {
        row = bt_parent_part(world, row);
    }
    return row;
}

bt_row *bt_top_row(const baton_world *world, bt_row *row) {
    for (int depth = 0; depth < BATON_MAX_ANCESTORS; depth++) {
        bt_row *parent = bt_parent_part(world, row);
        if (!parent) break;
        row = parent;
    }
    return row;
}

static bt_row *next_below(const baton_world *world, const bt_row *top, const bt_row *row,
                          bool past_hinges) {
    bool is_root = row == top || is_hinged(world, row);
    for (bt_row *next = is_root ? bt_first_child(world, row) : NULL;;
         row = bt_row_parent(world, row)) {
        while (next &&
               (next == top || !bt_is_part(next) || (!past_hinges && is_hinged(world, next)))) {
            next = bt_next_sibling(world, next);
        }
        if (next || row == top) return next;
        next = bt_next_sibling(world, row);
    }
}

bt_row *bt_next_part(const baton_world *world, const bt_row *top, const bt_row *row) {
    return next_below(world, top, row, true);
}

bt_row *bt_next_of_island(const baton_world *world, const bt_row *root, const bt_row *row) {
    return next_below(world, root, row, false);
}

baton_pose bt_offset_of(const baton_world *world, const bt_row *row) {
    baton_pose offset = BT_ORIGIN;
    for (int depth = 0; depth < BATON_MAX_ANCESTORS && !bt_is_root(world, row); depth++) {
        baton_pose own = bt_row_own_pose(row);
        offset = bt_pose_after(&own, &offset);
        row = bt_parent_part(world, row);
    }
    return offset;
}

bool bt_part_entry_at(const baton_world *world, const bt_row *row, bt_part_field map, size_t index,
                      bt_part_entry *entry) {
    const bt_field *field = bt_part_field_of(world, row, map);
    const bt_container *entries = bt_container_of(row, field);
    if (index >= bt_container_count(entries)) return false;
    const bt_word *element = bt_container_at(entries, index);
    *entry = (bt_part_entry){element[BT_KEY_OFFSET].bits,
                             bt_cell_text(element + field->members->offset)};
    if (!entry->bytes.data) entry->bytes.data = (const uint8_t *)"";
    return true;
}

bt_span bt_part_entry_for(const baton_world *world, const bt_row *row, bt_part_field map,
                          baton_entity other) {
    const bt_field *field = bt_part_field_of(world, row, map);
    size_t index;
    bt_part_entry entry;
    bool found =
        bt_container_find(bt_container_of(row, field), field, &(bt_word){.bits = other}, &index) &&
        bt_part_entry_at(world, row, map, index, &entry);
    return found ? entry.bytes : (bt_span){NULL, 0};
}

uint64_t bt_hash_joints(const baton_world *world, const bt_row *row) {
    uint64_t hash = 0;
    bt_part_entry joint;
    for (size_t i = 0; bt_part_entry_at(world, row, BT_PART_JOINTS, i, &joint); i++) {
        hash = XXH64(joint.bytes.data, joint.bytes.length, bt_mix(hash + joint.other)) | 1;
    }
    return hash;
}

uint64_t bt_share_of_seal(baton_entity part, baton_entity parent, bool hinged, uint64_t joints) {
    return parent || joints ? bt_mix(bt_mix(bt_mix(part) + parent) + hinged + joints) : 0;
}

uint64_t bt_seal_from(uint64_t shares) {
    return shares ? BT_HINGED + 1 + (shares % (BT_HIGHEST_SEAL - BT_HINGED)) : 0;
}

static uint64_t seal_of(const baton_world *world, const bt_row *top) {
    uint64_t shares = bt_share_of_seal(top->id, 0, false, bt_hash_joints(world, top));
    for (const bt_row *row = top; (row = bt_next_part(world, top, row));) {
        shares += bt_share_of_seal(row->id, bt_parent_id(row), is_hinged(world, row),
                                   bt_hash_joints(world, row));
    }
    return bt_seal_from(shares);
}

bool bt_is_whole(const baton_world *world, const bt_row *top) {
    return !bt_parent_part(world, top) &&
           bt_part_number(world, top, BT_PART_SEAL) == seal_of(world, top);
}
