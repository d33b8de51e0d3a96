/* Baton's poses are in three dimensions. The river is the x-y plane, and flows along x. */
#ifndef RAFT_PLANE_H
#define RAFT_PLANE_H

#include <baton/baton.h>
#include <chipmunk/chipmunk.h>

#define QUARTER (CP_PI / 2)

typedef struct place {
    cpVect at;
    double angle;
} place;

static inline cpVect flat(baton_vec3 v) {
    return cpv(v.x, v.y);
}

static inline place place_of(baton_pose pose) {
    return (place){flat(pose.position), 2 * atan2(pose.rotation.z, pose.rotation.w)};
}

static inline baton_pose pose_of(place given) {
    return (baton_pose){{given.at.x, given.at.y, 0},
                        {0, 0, sin(given.angle / 2), cos(given.angle / 2)}};
}

/* From a place's own frame, and into it. */
static inline cpVect out_of(place frame, cpVect point) {
    return cpvadd(frame.at, cpvrotate(point, cpvforangle(frame.angle)));
}

static inline cpVect into(place frame, cpVect point) {
    return cpvunrotate(cpvsub(point, frame.at), cpvforangle(frame.angle));
}

#endif
