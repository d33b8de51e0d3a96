#include "raft/game/schema.h"

#include <math.h>
#include <stdlib.h>

#include "raft/game/plane.h"

#define INT(n) (&(const baton_value){BATON_KIND_INT, .as.integer = (n)})

void must(baton_result result) {
    if (result == BATON_OK) return;
    fprintf(stderr, "raft: %s\n", baton_error_text());
    exit(EXIT_FAILURE);
}

static baton_type add_type(const schema *self, const char *name, baton_mode mode) {
    baton_type_config config = {sizeof config, name, BATON_LIFETIME_RUN, .mode = mode};
    baton_type type;
    must(baton_schema_add_type(self->all, &config, &type));
    return type;
}

static baton_field add(const schema *self, baton_type type, baton_field_config config) {
    config.size = sizeof config;
    baton_field field;
    must(baton_schema_add_field(self->all, type, &config, &field));
    return field;
}

#define FIELD(type, label, ...)                                                                    \
    add(self, type, (baton_field_config){.name = (label), .kind = __VA_ARGS__})

static void declare_parts(schema *self, const catalogue *parts) {
    baton_pose sides[SIDES];
    for (int side = 0; side < SIDES; side++) {
        sides[side] = pose_of((place){cpvmult(cpvforangle(side * QUARTER), 0.5), side * QUARTER});
    }
    const baton_pose handle = pose_of((place){{PADDLE_LENGTH / 2, 0}, 0});
    baton_part_config kinds[MAX_KINDS];
    for (size_t i = 0; i < parts->count; i++) {
        const kind *part = &parts->kinds[i];
        bool paddle = part->category == PADDLE;
        kinds[i] = (baton_part_config){sizeof *kinds, part->name, part->mass,
                                       .sockets = paddle ? &handle : sides,
                                       .socket_count = paddle ? 1 : SIDES};
    }
    self->part = add_type(self, "Part", BATON_MODE_AUTHORITY);
    FIELD(self->part, "position", BATON_KIND_VEC2, .precision = 0.001, .position = 1);
    FIELD(self->part, "angle", BATON_KIND_ANGLE, .rotation = 1);
    must(baton_schema_add_parts(self->all, self->part, kinds, parts->count));
}

static void declare_walkers(schema *self) {
    baton_type walker = self->walker = add_type(self, "Walker", BATON_MODE_PREDICTED);
    self->position = FIELD(walker, "position", BATON_KIND_VEC2, .precision = 0.001, .position = 1);
    self->facing = FIELD(walker, "facing", BATON_KIND_ANGLE, .bits = 10, .rotation = 1);
    self->oar = FIELD(walker, "oar", BATON_KIND_VEC2, .precision = 0.02);
    self->breath = FIELD(walker, "breath", BATON_KIND_FLOAT, .precision = 0.001);
    FIELD(walker, "deck", BATON_KIND_ENTITY, .attachment = 1);
    FIELD(walker, "jumps", BATON_KIND_INT, .teleport = 1);

    baton_field_config move = {sizeof move, "move",   BATON_KIND_VEC2,
                               .min = -1,   .max = 1, .precision = 0.02};
    baton_field_config row = {sizeof row, "row", .kind = BATON_KIND_BOOL};
    must(baton_schema_add_input(self->all, &move, &self->move));
    must(baton_schema_add_input(self->all, &row, &self->row));
}

/* A wipe clears what lives for a run, as these do unless they say otherwise. */
static void declare_records(schema *self) {
    const baton_type team = BATON_TYPE_SHARED;
    const baton_lifetime kept = BATON_LIFETIME_SESSION;
    self->seed = FIELD(team, "seed", BATON_KIND_INT);
    self->lives = FIELD(team, "lives", BATON_KIND_INT, .default_value = INT(3));
    self->metres = FIELD(team, "metres", BATON_KIND_INT);
    self->stocked = FIELD(team, "stocked", BATON_KIND_INT);
    self->raft = FIELD(team, "raft", BATON_KIND_ENTITY);
    self->money = FIELD(team, "money", BATON_KIND_INT, .lifetime = kept, .default_value = INT(200));
    self->blueprint = FIELD(team, "blueprint", BATON_KIND_BYTES, .lifetime = kept);
    self->shirt = FIELD(BATON_TYPE_PLAYER, "shirt", BATON_KIND_INT, .lifetime = kept);
    self->hat = FIELD(BATON_TYPE_PLAYER, "hat", BATON_KIND_INT, .writer = BATON_WRITER_OWNER,
                      .lifetime = kept);
}

schema schema_declare(const catalogue *parts) {
    schema self = {0};
    must(baton_schema_create(NULL, &self.all));
    declare_parts(&self, parts);
    declare_walkers(&self);
    declare_records(&self);
    return self;
}
