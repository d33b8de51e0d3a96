/* A boatyard: planks, barrels and oars to join, and hands to carry them. */
#ifndef TESTS_ASSEMBLY_YARD_H
#define TESTS_ASSEMBLY_YARD_H

#include "support/check.h"

#include <baton/baton.h>

#include <math.h>

enum {
    EAST = 1, /* A plank's sockets. It is a metre square. */
    NORTH = 2,
    WEST = 3,
    SOUTH = 4,
    YARD_BLUEPRINT_BYTES = 16384
};

typedef struct yard {
    baton_type piece, oar, hand;
    baton_field hand_position;
    baton_world *world;
} yard;

typedef struct blueprint {
    uint8_t bytes[YARD_BLUEPRINT_BYTES];
    size_t length;
    baton_pose pose;
} blueprint;

#define WELD(one, other)                                                                           \
    { BATON_EDIT_WELD, .a = (one), .b = (other) }
#define HINGE(one, other)                                                                          \
    { BATON_EDIT_HINGE, .a = (one), .b = (other) }
#define CUT(one, other)                                                                            \
    { BATON_EDIT_CUT, .a = (one), .b = (other) }
#define SNAP(one, socket, other, its)                                                              \
    { BATON_EDIT_WELD, socket, its, .a = (one), .b = (other) }
#define EDITS(...)                                                                                 \
    (const baton_edit[]){__VA_ARGS__},                                                             \
        sizeof((const baton_edit[]){__VA_ARGS__}) / sizeof(baton_edit)
#define edit(world, ...) assert_ok(baton_edit_parts(world, EDITS(__VA_ARGS__)))

#define assert_near(got, x, y, z) check_near(got, (baton_vec3){x, y, z}, 1e-9, __FILE__, __LINE__)
#define assert_within(got, wanted, slack) check_near(got, wanted, slack, __FILE__, __LINE__)
void check_near(baton_vec3 got, baton_vec3 wanted, double slack, const char *file, int line);

/* It has no world. */
yard yard_declare(baton_schema *schema);
/* With a world that stands alone. */
yard yard_open(const baton_allocator *allocator);

baton_entity put(baton_world *world, const char *kind, double x, double y);
baton_quat about_z(double angle);
baton_motion motion_of(const baton_world *world, baton_entity part);
baton_island_info island_of(const baton_world *world, baton_entity part);
baton_pose random_pose(baton_random *random);
void capture(baton_world *world, baton_entity part, blueprint *kept);
void assert_same_bytes(const blueprint *one, const blueprint *other);

#endif
