#include "raft/game/physics.h"

#include <stdlib.h>

static const double DRAG = 0.9;        /* A second. */
static const double HAND_PULL = 1.3;   /* Metres a second a second, for each rower. */
static const double PADDLE_PULL = 0.4; /* The same, added by each paddle. */

static cpBool note_hit(cpArbiter *contact, cpSpace *space, void *context) {
    (void)space;
    game *self = context;
    CP_ARBITER_GET_BODIES(contact, hull, stone);
    cpVect at = cpArbiterGetPointA(contact, 0);
    double speed = cpvdot(cpBodyGetVelocityAtWorldPoint(hull, at), cpArbiterGetNormal(contact));
    if (self->hit_count < MAX_HITS) self->hits[self->hit_count++] = (hit){at, speed};
    return cpTrue;
}

void physics_open(game *self) {
    self->space = cpSpaceNew();
    cpSpaceSetCollisionSlop(self->space, 0.02);
    cpCollisionHandler *handler = cpSpaceAddCollisionHandler(self->space, HULL, ROCK);
    handler->beginFunc = note_hit;
    handler->userData = self;
}

void physics_close(game *self) {
    while (self->island_count) physics_remove(self, self->islands->root);
    river_clear(&self->river);
    cpSpaceFree(self->space);
}

static void set_type(const game *self, const island *each) {
    cpBodySetType(each->body, self->live ? CP_BODY_TYPE_DYNAMIC : CP_BODY_TYPE_KINEMATIC);
    if (!self->live) return;
    cpBodySetMass(each->body, each->info.mass);
    cpBodySetMoment(each->body, each->info.inertia[8]);
    cpBodySetCenterOfGravity(each->body, flat(each->info.centre));
}

/* Baton's velocity is that of the root, and Chipmunk's that of the centre. */
static void load_motion(const game *self, const island *each) {
    baton_motion motion;
    if (baton_get_motion(self->world, each->root, &motion) != BATON_OK) return;
    place now = place_of(motion.pose);
    cpVect arm = cpvrotate(cpBodyGetCenterOfGravity(each->body), cpvforangle(now.angle));
    cpBodySetAngle(each->body, now.angle);
    cpBodySetPosition(each->body, now.at);
    cpBodySetVelocity(each->body,
                      cpvadd(flat(motion.velocity), cpvmult(cpvperp(arm), motion.spin.z)));
    cpBodySetAngularVelocity(each->body, motion.spin.z);
    if (!self->live) cpSpaceReindexShapesForBody(self->space, each->body);
}

static baton_motion motion_of(const island *each) {
    cpVect velocity = cpBodyGetVelocityAtLocalPoint(each->body, cpvzero);
    return (baton_motion){
        each->root,
        pose_of((place){cpBodyGetPosition(each->body), cpBodyGetAngle(each->body)}),
        {velocity.x, velocity.y, 0},
        {0, 0, cpBodyGetAngularVelocity(each->body)}};
}

static void add_shape(const game *self, const island *each, baton_entity *id) {
    baton_entity part = *id;
    place offset = place_of(part_info(self, part).offset);
    cpVect half = cpvmult(size_of(kind_of(self, part)), 0.5);
    const cpVect corners[] = {half, {-half.x, half.y}, cpvneg(half), {half.x, -half.y}};
    cpShape *shape =
        cpPolyShapeNew(each->body, 4, corners, cpTransformRigid(offset.at, offset.angle), 0);
    unsigned what = each->info.part_count > 1 || !is_loose(self, part) ? HULL : LOOSE;
    cpShapeSetFilter(shape,
                     cpShapeFilterNew((cpGroup)each->info.assembly, what, CP_ALL_CATEGORIES));
    cpShapeSetCollisionType(shape, what);
    cpShapeSetElasticity(shape, 0.3);
    cpShapeSetUserData(shape, id);
    cpSpaceAddShape(self->space, shape);
}

void physics_build(game *self, baton_entity root) {
    if (self->island_count == MAX_PARTS) return;
    island *added = &self->islands[self->island_count++];
    *added = (island){.root = root, .info.size = sizeof added->info};
    must(baton_describe_island(self->world, root, &added->info));
    size_t count = added->info.part_count;
    added->parts = calloc(count, sizeof *added->parts);
    if (!added->parts) abort();
    baton_island_parts(self->world, root, added->parts, count);
    if (added->info.carrier) return;
    added->body = cpSpaceAddBody(self->space, cpBodyNewKinematic());
    set_type(self, added);
    load_motion(self, added);
    for (size_t i = 0; i < count; i++) add_shape(self, added, &added->parts[i]);
}

void physics_hinge(game *self, baton_entity one, baton_entity other) {
    bool paddle_first = kind_of(self, one)->category == PADDLE;
    baton_entity a = paddle_first ? other : one;
    baton_entity b = paddle_first ? one : other;
    baton_joint_info hinge = {.size = sizeof hinge};
    must(baton_describe_joint(self->world, a, b, &hinge));
    const island *hull = island_of(self, a);
    island *paddle = island_of(self, b);
    if (!hull || !paddle || !hull->body || !paddle->body) return;
    cpSpaceAddConstraint(self->space, cpPivotJointNew2(hull->body, paddle->body,
                                                       flat(hinge.a.pivot), flat(hinge.b.pivot)));
    paddle->hull = hull->root;
    paddle->rest =
        cpvtoangle(cpvsub(flat(part_info(self, a).offset.position), flat(hinge.a.pivot)));
}

void physics_remove(game *self, baton_entity root) {
    for (island *each = self->islands; each < self->islands + self->island_count; each++) {
        if (each->root != root) continue;
        destroy_body(each->body);
        free(each->parts);
        *each = self->islands[--self->island_count];
        return;
    }
}

void physics_set_live(game *self, bool live) {
    if (self->live == live) return;
    self->live = live;
    for (const island *each = self->islands; each < self->islands + self->island_count; each++) {
        if (each->body) set_type(self, each);
    }
}

static void accelerate(const island *each, cpVect by) {
    cpBodySetForce(each->body, cpvadd(cpBodyGetForce(each->body), cpvmult(by, each->info.mass)));
}

/* What the riders of an island pull with, in the world's frame. */
static cpVect pull_on(const game *self, const island *hull) {
    cpVect pull = cpvzero;
    for (baton_entity walker = 0; (walker = baton_next(self->world, self->ids->walker, walker));) {
        baton_vec2 oar;
        must(baton_get_vec2(self->world, walker, self->ids->oar, &oar));
        if (baton_parent_of(self->world, walker) == hull->root)
            pull = cpvadd(pull, cpv(oar.x, oar.y));
    }
    return cpvrotate(cpvclamp(pull, 2), cpBodyGetRotation(hull->body));
}

/* A paddle is steered to stand straight out, give or take the stroke, and adds to the pull. */
static void stroke(game *self, const island *paddle) {
    const island *hull = island_of(self, paddle->hull);
    cpVect pull = pull_on(self, hull);
    double swing = cpveql(pull, cpvzero) ? 0 : 0.7 * sin((double)baton_tick(self->session) / 9);
    double wanted = cpBodyGetAngle(hull->body) + paddle->rest + swing;
    double error = remainder(wanted - cpBodyGetAngle(paddle->body), 2 * CP_PI);
    double slip = cpBodyGetAngularVelocity(hull->body) - cpBodyGetAngularVelocity(paddle->body);
    cpBodySetTorque(paddle->body, paddle->info.mass * ((60 * error) + (8 * slip)));
    accelerate(hull, cpvmult(pull, PADDLE_PULL));
}

static void push(game *self, const island *each) {
    cpBody *body = each->body;
    cpVect centre = cpBodyLocalToWorld(body, cpBodyGetCenterOfGravity(body));
    cpVect slip = cpvsub(river_current(&self->river, centre.x), cpBodyGetVelocity(body));
    accelerate(each, cpvmult(slip, DRAG));
    cpBodySetAngularVelocity(body, cpBodyGetAngularVelocity(body) * (1 - (DRAG * TICK_S)));
    if (each->info.part_count > 1) accelerate(each, cpvmult(pull_on(self, each), HAND_PULL));
    if (each->hull) stroke(self, each);
}

void physics_tick(game *self) {
    physics_set_live(self, baton_is_host(self->session));
    const island *end = self->islands + self->island_count;
    for (const island *each = self->islands; each < end; each++) {
        if (each->body) load_motion(self, each);
    }
    if (!self->live) return;
    for (const island *each = self->islands; each < end; each++) {
        if (each->body) push(self, each);
    }
    self->hit_count = 0;
    cpSpaceStep(self->space, TICK_S);
    baton_motion motions[MAX_PARTS];
    size_t count = 0;
    for (const island *each = self->islands; each < end; each++) {
        if (each->body) motions[count++] = motion_of(each);
    }
    must(baton_set_motions(self->world, motions, count));
}

baton_entity physics_part_near(const game *self, cpVect point, double distance, unsigned among) {
    cpShapeFilter filter = cpShapeFilterNew(CP_NO_GROUP, CP_ALL_CATEGORIES, among);
    const cpShape *shape = cpSpacePointQueryNearest(self->space, point, distance, filter, NULL);
    return shape ? *(const baton_entity *)cpShapeGetUserData(shape) : 0;
}
