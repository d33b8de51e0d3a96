/* What a type of parts has: its kinds, and the fields that hold the graph. */
#ifndef BT_ASSEMBLY_PARTS_H
#define BT_ASSEMBLY_PARTS_H

#include "world/pose.h"

#include <baton/assembly.h>

typedef enum bt_part_field {
    BT_PART_VELOCITY,
    BT_PART_SPIN,
    BT_PART_KIND,
    BT_PART_CARRIER,
    BT_PART_ANCHORED,
    BT_PART_JOINTS, /* Those of which it is the `b`, by their `a`; see joint.h. */
    BT_PART_SEAL,   /* See family.h. */
    BT_PART_LABELS, /* For the host alone: the same joints, as a blueprint has them. */
    BT_PART_FIELDS
} bt_part_field;

typedef struct bt_kind {
    char name[BATON_MAX_NAME_BYTES + 1];
    double mass;
    baton_vec3 inertia;
    uint32_t first_socket, socket_count;
} bt_kind;

/* Its kinds follow it, and then the sockets of them all. */
typedef struct bt_parts {
    baton_field fields[BT_PART_FIELDS];
    uint64_t kind_count;
} bt_parts;

static inline const bt_kind *bt_kinds_of(const bt_parts *parts) {
    return (const void *)(parts + 1);
}

static inline bool bt_is_part(const bt_row *row) {
    return row && row->type->parts;
}

static inline baton_field bt_part_field_id(const bt_row *row, bt_part_field which) {
    return row->type->parts->fields[which];
}

static inline const bt_field *bt_part_field_of(const baton_world *world, const bt_row *row,
                                               bt_part_field which) {
    return bt_world_layout(world)->field_by_id[bt_part_field_id(row, which)];
}

/* Of the kind, the carrier, the anchor or the seal. */
static inline uint64_t bt_part_number(const baton_world *world, const bt_row *row,
                                      bt_part_field which) {
    return row->words[bt_part_field_of(world, row, which)->offset].bits;
}

static inline const bt_kind *bt_kind_of(const baton_world *world, const bt_row *row) {
    return &bt_kinds_of(row->type->parts)[bt_part_number(world, row, BT_PART_KIND)];
}

/* `socket` counts from 1. NULL if the part has no such one. */
const baton_pose *bt_socket_of(const baton_world *world, const bt_row *row, uint32_t socket);
/* Errors: STALE, ARGUMENT. */
baton_result bt_find_part(const baton_world *world, baton_entity entity, bt_row **row);

/* These two check what a game or a member gave, and the first makes its rotation a unit one. `what`
 * is the error's subject. Errors: RANGE. */
baton_result bt_accept_pose(const baton_pose *given, const char *what, baton_pose *pose);
baton_result bt_accept_vector(baton_vec3 given, const char *what);

#endif
