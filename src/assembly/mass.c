#include "assembly/mass.h"

static const baton_vec3 AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* The angular momentum of a point mass at `r` that turns about the origin. */
static baton_vec3 swing(double mass, baton_vec3 r, baton_vec3 spin) {
    return bt_times(bt_cross(r, bt_cross(spin, r)), mass);
}

/* That of a part that turns about its own centre. */
static baton_vec3 twirl(const bt_kind *kind, baton_quat rotation, baton_vec3 spin) {
    baton_vec3 own = bt_turned(bt_reverse(rotation), spin);
    return bt_turned(rotation, (baton_vec3){own.x * kind->inertia.x, own.y * kind->inertia.y,
                                            own.z * kind->inertia.z});
}

void bt_body_add(bt_body *body, const bt_kind *kind, const baton_motion *motion) {
    baton_vec3 r = motion->pose.position;
    baton_quat rotation = motion->pose.rotation;
    baton_vec3 momentum = bt_times(motion->velocity, kind->mass);
    body->mass += kind->mass;
    body->moment = bt_plus(body->moment, bt_times(r, kind->mass));
    for (size_t i = 0; i < 3; i++) {
        baton_vec3 row = bt_plus(twirl(kind, rotation, AXES[i]), swing(kind->mass, r, AXES[i]));
        body->inertia[i] = bt_plus(body->inertia[i], row);
    }
    body->momentum = bt_plus(body->momentum, momentum);
    body->angular_momentum =
        bt_plus(body->angular_momentum,
                bt_plus(twirl(kind, rotation, motion->spin), bt_cross(r, momentum)));
}

baton_vec3 bt_body_centre(const bt_body *body) {
    return bt_times(body->moment, 1 / body->mass);
}

void bt_body_inertia(const bt_body *body, baton_vec3 rows[3]) {
    for (size_t i = 0; i < 3; i++) {
        rows[i] = bt_minus(body->inertia[i], swing(body->mass, bt_body_centre(body), AXES[i]));
    }
}

void bt_body_move_as_one(const bt_body *body, baton_motion *motion) {
    baton_vec3 centre = bt_body_centre(body);
    baton_vec3 angular = bt_minus(body->angular_momentum, bt_cross(centre, body->momentum));
    baton_vec3 rows[3];
    bt_body_inertia(body, rows);
    const baton_vec3 minors[] = {bt_cross(rows[1], rows[2]), bt_cross(rows[2], rows[0]),
                                 bt_cross(rows[0], rows[1])};
    double determinant = bt_dot(rows[0], minors[0]);
    baton_vec3 scaled = {bt_dot(minors[0], angular), bt_dot(minors[1], angular),
                         bt_dot(minors[2], angular)};
    motion->spin = bt_times(scaled, determinant > 0 ? 1 / determinant : 0);
    motion->velocity =
        bt_minus(bt_times(body->momentum, 1 / body->mass), bt_cross(motion->spin, centre));
}

static baton_vec3 vector_of(const baton_world *world, const bt_row *row, bt_part_field which) {
    const bt_field *field = bt_part_field_of(world, row, which);
    return (baton_vec3){bt_row_part(row, field, 0), bt_row_part(row, field, 1),
                        bt_row_part(row, field, 2)};
}

baton_motion bt_motion_of_root(const baton_world *world, const bt_row *root,
                               const baton_pose *pose) {
    return (baton_motion){root->id, *pose, vector_of(world, root, BT_PART_VELOCITY),
                          vector_of(world, root, BT_PART_SPIN)};
}

baton_motion bt_motion_beside(const baton_motion *motion, baton_entity part,
                              const baton_pose *pose) {
    return (baton_motion){part, *pose, bt_velocity_at(motion, pose->position), motion->spin};
}
