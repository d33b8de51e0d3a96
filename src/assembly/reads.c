/* The public reads of parts, islands and joints. */
#include "assembly/family.h"
#include "assembly/joint.h"
#include "assembly/mass.h"
#include "base/error.h"
#include "base/sized.h"
#include "world/ids.h"

#include <inttypes.h>
#include <stdlib.h>

static bt_row *part_row(const baton_world *world, baton_entity part) {
    bt_row *row = world ? bt_world_row(world, part) : NULL;
    return bt_is_part(row) ? row : NULL;
}

baton_entity baton_root_of(const baton_world *world, baton_entity part) {
    bt_row *row = part_row(world, part);
    return row ? bt_root_row(world, row)->id : 0;
}

size_t baton_island_parts(const baton_world *world, baton_entity part, baton_entity *parts,
                          size_t capacity) {
    bt_row *row = part_row(world, part);
    if (!row) return 0;
    const bt_row *root = bt_root_row(world, row);
    size_t count = 0;
    for (const bt_row *next = root; next; next = bt_next_of_island(world, root, next)) {
        if (parts && count < capacity) parts[count] = next->id;
        count++;
    }
    if (parts && count <= capacity) qsort(parts + 1, count - 1, sizeof *parts, bt_by_id);
    return count;
}

baton_result baton_describe_part(const baton_world *world, baton_entity part,
                                 baton_part_info *info) {
    BT_REQUIRE(world);
    bt_row *row;
    BT_TRY(bt_find_part(world, part, &row));
    const bt_kind *kind = bt_kind_of(world, row);
    baton_part_info found = {.kind = kind->name,
                             .kind_index = (uint32_t)bt_part_number(world, row, BT_PART_KIND),
                             .anchored = bt_part_number(world, row, BT_PART_ANCHORED) != 0,
                             .root = bt_root_row(world, row)->id,
                             .carrier = bt_part_number(world, row, BT_PART_CARRIER),
                             .offset = bt_offset_of(world, row),
                             .mass = kind->mass};
    return bt_sized_write(info, &found, sizeof found, "baton_part_info");
}

baton_result baton_describe_island(const baton_world *world, baton_entity part,
                                   baton_island_info *info) {
    BT_REQUIRE(world);
    bt_row *root;
    BT_TRY(bt_find_part(world, part, &root));
    root = bt_root_row(world, root);
    baton_island_info found = {.root = root->id,
                               .assembly = bt_top_row(world, root)->id,
                               .carrier = bt_part_number(world, root, BT_PART_CARRIER)};
    bt_body body = {0};
    for (const bt_row *row = root; row; row = bt_next_of_island(world, root, row)) {
        bt_body_add(&body, bt_kind_of(world, row),
                    &(baton_motion){.pose = bt_offset_of(world, row)});
        found.anchored |= bt_part_number(world, row, BT_PART_ANCHORED) != 0;
        found.part_count++;
    }
    found.mass = body.mass;
    found.centre = bt_body_centre(&body);
    baton_vec3 rows[3];
    bt_body_inertia(&body, rows);
    for (size_t i = 0; i < 3; i++) {
        found.inertia[3 * i] = rows[i].x;
        found.inertia[(3 * i) + 1] = rows[i].y;
        found.inertia[(3 * i) + 2] = rows[i].z;
    }
    return bt_sized_write(info, &found, sizeof found, "baton_island_info");
}

static baton_joint_end end_of(const baton_world *world, bt_row *row, const bt_joint *joint,
                              size_t end) {
    baton_joint_end found = {row->id, bt_root_row(world, row)->id, .socket = joint->sockets[end]};
    if (!joint->hinge) return found;
    baton_pose offset = bt_offset_of(world, row);
    baton_vec3 axis = joint->axes[end];
    found.pivot = bt_plus(offset.position, bt_turned(offset.rotation, joint->pivots[end]));
    found.axis = bt_turned(offset.rotation, bt_times(axis, 1 / sqrt(bt_dot(axis, axis))));
    return found;
}

baton_result baton_describe_joint(const baton_world *world, baton_entity a, baton_entity b,
                                  baton_joint_info *info) {
    BT_REQUIRE(world);
    bt_row *rows[2];
    BT_TRY(bt_find_part(world, a, &rows[0]));
    BT_TRY(bt_find_part(world, b, &rows[1]));
    for (size_t holder = 0; holder < 2; holder++) {
        bt_span bytes = bt_part_entry_for(world, rows[holder], BT_PART_JOINTS, rows[!holder]->id);
        bt_reader reader = bt_reader_over(bytes.data, bytes.length);
        bt_joint joint = bt_joint_read_stored(&reader);
        if (!bytes.data || !bt_reader_done(&reader)) continue;
        baton_joint_info found = {.kind = joint.hinge ? BATON_EDIT_HINGE : BATON_EDIT_WELD,
                                  .a = end_of(world, rows[0], &joint, holder == 0),
                                  .b = end_of(world, rows[1], &joint, holder == 1)};
        return bt_sized_write(info, &found, sizeof found, "baton_joint_info");
    }
    return BT_FAIL(BATON_ERROR_NOT_FOUND, "parts %" PRIu64 " and %" PRIu64 " are not joined.", a,
                   b);
}

size_t baton_joined_parts(const baton_world *world, baton_entity part, baton_entity *parts,
                          size_t capacity) {
    bt_row *row = part_row(world, part);
    if (!row) return 0;
    const bt_row *top = bt_top_row(world, row);
    size_t count = 0;
    for (const bt_row *other = top; other; other = bt_next_part(world, top, other)) {
        if (!bt_part_entry_for(world, other, BT_PART_JOINTS, part).data &&
            !bt_part_entry_for(world, row, BT_PART_JOINTS, other->id).data) {
            continue;
        }
        if (parts && count < capacity) parts[count] = other->id;
        count++;
    }
    if (parts && count <= capacity) qsort(parts, count, sizeof *parts, bt_by_id);
    return count;
}
