/* Reading a blueprint; docs/protocol/assemblies.md has the layout. Each part names only joints to
 * earlier ones, so what can be read at all is one assembly, with no joint twice. */
#ifndef BT_ASSEMBLY_PLAN_H
#define BT_ASSEMBLY_PLAN_H

#include "base/reader.h"

#include <baton/blueprint.h>

#define BT_BLUEPRINT_MAGIC "BTBP"

enum {
    BT_BLUEPRINT_VERSION = 1
};

/* A blueprint that has been checked, with a reader at the start of each of its tables. */
typedef struct bt_plan {
    uint32_t kind_count, label_count, part_count;
    bt_reader kinds, labels, parts;
    uint32_t uses[BATON_MAX_BLUEPRINT_KINDS]; /* How many parts each kind has. */
} bt_plan;

typedef struct bt_plan_part {
    uint32_t kind, joint_count;
} bt_plan_part;

typedef struct bt_plan_joint {
    uint32_t other; /* The earlier part. */
    uint32_t label;
    bool reversed; /* The label was written from the later part. */
} bt_plan_joint;

/* Errors: DATA, TOO_NEW. */
baton_result bt_plan_open(const void *bytes, size_t length, bt_plan *plan);
bt_plan_part bt_plan_read_part(const bt_plan *plan, bt_reader *reader, uint32_t index);
/* `after` is the `other` of the part's last joint, or at first the part itself. */
bt_plan_joint bt_plan_read_joint(const bt_plan *plan, bt_reader *reader, uint32_t after);

#endif
