/* The mass and the momentum of several parts together. */
#ifndef BT_ASSEMBLY_MASS_H
#define BT_ASSEMBLY_MASS_H

#include "assembly/parts.h"

/* All about the origin of the frame in which the parts are given, which should be near them. All
 * zero is empty. */
typedef struct bt_body {
    double mass;
    baton_vec3 moment; /* The mass times its centre. */
    baton_vec3 inertia[3];
    baton_vec3 momentum, angular_momentum;
} bt_body;

void bt_body_add(bt_body *body, const bt_kind *kind, const baton_motion *motion);
baton_vec3 bt_body_centre(const bt_body *body);
/* The rows of its inertia about that centre. */
void bt_body_inertia(const bt_body *body, baton_vec3 rows[3]);
/* Gives `motion` the velocity at the origin, and the spin, of one rigid body with that momentum. */
void bt_body_move_as_one(const bt_body *body, baton_motion *motion);

/* Of a point that is fixed to a moving part: v + w x r. */
static inline baton_vec3 bt_velocity_at(const baton_motion *motion, baton_vec3 point) {
    return bt_plus(motion->velocity,
                   bt_cross(motion->spin, bt_minus(point, motion->pose.position)));
}

/* As a root's own fields have it, but for its pose, which is the one given. */
baton_motion bt_motion_of_root(const baton_world *world, const bt_row *root,
                               const baton_pose *pose);
/* Of a part at `pose` that is welded to one that has `motion`. */
baton_motion bt_motion_beside(const baton_motion *motion, baton_entity part,
                              const baton_pose *pose);

#endif
