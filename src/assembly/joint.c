#include "assembly/joint.h"

#include "base/numbers.h"

#include <baton/assembly.h>

#include <stdlib.h>

enum {
    SYMMETRIC = 4 /* Beside the place of a rotation's largest part. */
};

static const double STEPS_IN_METRE = 10000;
static const double STEPS_IN_UNIT = 131072;
static const uint64_t MOST_STEPS = UINT64_C(1) << 48;

static void write_vector(bt_writer *writer, baton_vec3 v, double steps) {
    const double parts[] = {v.x, v.y, v.z};
    for (size_t i = 0; i < 3; i++) {
        bt_write_varint(writer, BT_MIN(bt_zigzag(llround(parts[i] * steps)), MOST_STEPS));
    }
}

static baton_vec3 read_vector(bt_reader *reader, double steps) {
    double parts[3];
    for (size_t i = 0; i < 3; i++) {
        parts[i] = (double)bt_unzigzag(bt_read_at_most(reader, MOST_STEPS)) / steps;
    }
    return (baton_vec3){parts[0], parts[1], parts[2]};
}

void bt_joint_write(bt_writer *writer, const bt_joint *joint) {
    bt_write_varint(writer, (2 * (uint64_t)joint->sockets[0]) + joint->hinge);
    if (joint->sockets[0]) bt_write_varint(writer, joint->sockets[1] - 1);
    for (size_t end = 0; joint->hinge && end < 2; end++) {
        write_vector(writer, joint->pivots[end], STEPS_IN_METRE);
        write_vector(writer, joint->axes[end], STEPS_IN_UNIT);
    }
}

bt_joint bt_joint_read(bt_reader *reader) {
    uint64_t first = bt_read_at_most(reader, (2 * BATON_MAX_SOCKETS) + 1);
    bt_joint joint = {.hinge = first & 1, .sockets = {(uint32_t)first / 2}};
    if (joint.sockets[0]) {
        joint.sockets[1] = 1 + (uint32_t)bt_read_at_most(reader, BATON_MAX_SOCKETS - 1);
    }
    for (size_t end = 0; joint.hinge && end < 2; end++) {
        joint.pivots[end] = read_vector(reader, STEPS_IN_METRE);
        joint.axes[end] = read_vector(reader, STEPS_IN_UNIT);
        if (fabs(bt_dot(joint.axes[end], joint.axes[end]) - 1) > 0.001) bt_reader_fail(reader);
    }
    return joint;
}

/* The largest part is chosen after rounding, so that noise cannot decide between two equal ones. */
static void write_rotation(bt_writer *writer, baton_quat q) {
    const long long parts[] = {llround(q.x * STEPS_IN_UNIT), llround(q.y * STEPS_IN_UNIT),
                               llround(q.z * STEPS_IN_UNIT), llround(q.w * STEPS_IN_UNIT)};
    unsigned largest = 0;
    for (unsigned i = 1; i < 4; i++) {
        if (llabs(parts[i]) > llabs(parts[largest])) largest = i;
    }
    for (unsigned i = 0; i < 4; i++) {
        if (i == largest) continue;
        bt_write_varint(writer, bt_zigzag(parts[largest] < 0 ? -parts[i] : parts[i]));
    }
    bt_write_u8(writer, largest);
}

static baton_quat read_rotation(bt_reader *reader, bool *symmetric) {
    baton_vec3 rest = read_vector(reader, STEPS_IN_UNIT);
    uint64_t last = bt_read_at_most(reader, (2 * SYMMETRIC) - 1);
    *symmetric = last >= SYMMETRIC;
    if (bt_dot(rest, rest) > 0.76) bt_reader_fail(reader);
    if (reader->failed) return BT_ORIGIN.rotation;
    const double given[] = {rest.x, rest.y, rest.z};
    double parts[4];
    for (size_t i = 0, next = 0; i < 4; i++) {
        parts[i] = i == last % SYMMETRIC ? sqrt(1 - bt_dot(rest, rest)) : given[next++];
    }
    return (baton_quat){parts[0], parts[1], parts[2], parts[3]};
}

bt_label bt_label_reversed(const bt_label *label) {
    const bt_joint *joint = &label->joint;
    return (bt_label){{joint->hinge,
                       {joint->sockets[1], joint->sockets[0]},
                       {joint->pivots[1], joint->pivots[0]},
                       {joint->axes[1], joint->axes[0]}},
                      bt_pose_inverse(&label->pose),
                      label->symmetric};
}

bool bt_label_write(bt_writer *writer, const bt_joint *joint, const baton_pose *pose) {
    bt_label ways[2] = {{.joint = *joint, .pose = *pose}};
    ways[1] = bt_label_reversed(&ways[0]);
    uint8_t bytes[2][BT_MAX_LABEL_BYTES] = {{0}};
    size_t lengths[2];
    for (size_t way = 0; way < 2; way++) {
        bt_writer one = bt_writer_over(bytes[way], BT_MAX_LABEL_BYTES);
        bt_joint_write(&one, &ways[way].joint);
        write_vector(&one, ways[way].pose.position, STEPS_IN_METRE);
        write_rotation(&one, ways[way].pose.rotation);
        lengths[way] = one.length;
    }
    int order = memcmp(bytes[0], bytes[1], BT_MAX_LABEL_BYTES);
    if (order == 0) bytes[0][lengths[0] - 1] |= SYMMETRIC;
    bool reversed = order > 0;
    bt_write_bytes(writer, bytes[reversed], lengths[reversed]);
    return reversed;
}

bt_label bt_label_read(bt_reader *reader) {
    bt_label label = {.joint = bt_joint_read(reader)};
    label.pose.position = read_vector(reader, STEPS_IN_METRE);
    label.pose.rotation = read_rotation(reader, &label.symmetric);
    return label;
}
