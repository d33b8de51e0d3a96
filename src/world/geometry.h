/* Vectors, rotations and poses in three dimensions. */
#ifndef BT_WORLD_GEOMETRY_H
#define BT_WORLD_GEOMETRY_H

#include <baton/tree.h>

#include <math.h>

#define BT_ORIGIN ((baton_pose){.rotation.w = 1})

static inline baton_vec3 bt_plus(baton_vec3 a, baton_vec3 b) {
    return (baton_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline baton_vec3 bt_minus(baton_vec3 a, baton_vec3 b) {
    return (baton_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline baton_vec3 bt_times(baton_vec3 v, double by) {
    return (baton_vec3){v.x * by, v.y * by, v.z * by};
}

static inline double bt_dot(baton_vec3 a, baton_vec3 b) {
    return (a.x * b.x) + (a.y * b.y) + (a.z * b.z);
}

static inline baton_vec3 bt_cross(baton_vec3 a, baton_vec3 b) {
    return (baton_vec3){(a.y * b.z) - (a.z * b.y), (a.z * b.x) - (a.x * b.z),
                        (a.x * b.y) - (a.y * b.x)};
}

static inline double bt_quat_dot(baton_quat a, baton_quat b) {
    return (a.x * b.x) + (a.y * b.y) + (a.z * b.z) + (a.w * b.w);
}

static inline baton_quat bt_unit_quat(baton_quat q) {
    double length = sqrt(bt_quat_dot(q, q));
    return (baton_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

static inline baton_quat bt_quat_product(baton_quat a, baton_quat b) {
    return (baton_quat){(a.w * b.x) + (a.x * b.w) + (a.y * b.z) - (a.z * b.y),
                        (a.w * b.y) - (a.x * b.z) + (a.y * b.w) + (a.z * b.x),
                        (a.w * b.z) + (a.x * b.y) - (a.y * b.x) + (a.z * b.w),
                        (a.w * b.w) - (a.x * b.x) - (a.y * b.y) - (a.z * b.z)};
}

static inline baton_quat bt_reverse(baton_quat q) {
    return (baton_quat){-q.x, -q.y, -q.z, q.w};
}

static inline baton_vec3 bt_turned(baton_quat by, baton_vec3 v) {
    baton_quat q =
        bt_quat_product(bt_quat_product(by, (baton_quat){v.x, v.y, v.z, 0}), bt_reverse(by));
    return (baton_vec3){q.x, q.y, q.z};
}

/* Where `pose` is, if it is relative to `frame`. */
static inline baton_pose bt_pose_after(const baton_pose *frame, const baton_pose *pose) {
    return (baton_pose){bt_plus(frame->position, bt_turned(frame->rotation, pose->position)),
                        bt_quat_product(frame->rotation, pose->rotation)};
}

/* The other way: `pose` as it is relative to `frame`. */
static inline baton_pose bt_pose_within(const baton_pose *frame, const baton_pose *pose) {
    baton_quat back = bt_reverse(frame->rotation);
    return (baton_pose){bt_turned(back, bt_minus(pose->position, frame->position)),
                        bt_quat_product(back, pose->rotation)};
}

static inline baton_pose bt_pose_inverse(const baton_pose *pose) {
    return bt_pose_within(pose, &BT_ORIGIN);
}

#endif
