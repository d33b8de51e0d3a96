/* Joints as bytes; docs/protocol/assemblies.md has the layouts.
 *
 * A joint is what every machine needs. A label adds where one part lay from the other when they
 * were joined, and is written from whichever end gives the lower bytes. So it says nothing of who
 * asked, or of where the two have been since, and blueprints are made of labels. */
#ifndef BT_ASSEMBLY_JOINT_H
#define BT_ASSEMBLY_JOINT_H

#include "base/reader.h"
#include "base/writer.h"
#include "world/geometry.h"

enum {
    BT_MAX_LABEL_BYTES = 160
};

/* Each end's pivot and axis are relative to its own part. */
typedef struct bt_joint {
    bool hinge;
    uint32_t sockets[2];
    baton_vec3 pivots[2], axes[2];
} bt_joint;

typedef struct bt_label {
    bt_joint joint;
    baton_pose pose; /* Of the second end, relative to the first. */
    bool symmetric;  /* It reads the same from both ends. */
} bt_label;

void bt_joint_write(bt_writer *writer, const bt_joint *joint);
bt_joint bt_joint_read(bt_reader *reader);
/* In a part's field, a weld without sockets is no bytes at all. */
static inline bt_joint bt_joint_read_stored(bt_reader *reader) {
    return reader->left ? bt_joint_read(reader) : (bt_joint){0};
}

/* Returns whether it was written from the second end. */
bool bt_label_write(bt_writer *writer, const bt_joint *joint, const baton_pose *pose);
bt_label bt_label_read(bt_reader *reader);
bt_label bt_label_reversed(const bt_label *label);

#endif
