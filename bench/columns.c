/* Moving transforms between a world and an engine's array: in one call, and in a call for each
 * field. The two take turns, and the best round of each counts. */
#include <baton/fields.h>

#include <stdio.h>
#include <stdlib.h>

#include "benchmarks.h"
#include "measure.h"
#include "must.h"
#include "results.h"

enum {
    BODIES = 10000,
    ROUNDS = 40
};

typedef struct transform {
    baton_vec3 position;
    baton_quat rotation;
} transform;

typedef struct scene {
    baton_world *world;
    baton_entity ids[BODIES];
    transform transforms[BODIES];
    baton_column columns[2];
} scene;

static void open_scene(scene *self) {
    baton_schema *schema;
    baton_type body;
    baton_field_config fields[] = {
        {.size = sizeof *fields, .name = "at", .kind = BATON_KIND_VEC3, .precision = 0.01},
        {.size = sizeof *fields, .name = "spin", .kind = BATON_KIND_QUAT}};
    void *data[] = {&self->transforms->position, &self->transforms->rotation};
    must(baton_schema_create(NULL, &schema));
    must(baton_schema_add_type(
        schema, &(baton_type_config){.size = sizeof(baton_type_config), .name = "body"}, &body));
    for (size_t i = 0; i < 2; i++) {
        self->columns[i] = (baton_column){.data = data[i], .stride_bytes = sizeof(transform)};
        must(baton_schema_add_field(schema, body, &fields[i], &self->columns[i].field));
    }
    baton_world_config config = {.size = sizeof config, .schema = schema};
    must(baton_world_create(&config, &self->world));
    baton_schema_destroy(schema);
    for (size_t i = 0; i < BODIES; i++) must(baton_spawn(self->world, body, 0, &self->ids[i]));
}

static void move_singly(scene *self, bool writes) {
    baton_field at = self->columns[0].field;
    baton_field spin = self->columns[1].field;
    for (size_t i = 0; i < BODIES; i++) {
        transform *each = &self->transforms[i];
        must(writes ? baton_set_vec3(self->world, self->ids[i], at, &each->position)
                    : baton_get_vec3(self->world, self->ids[i], at, &each->position));
        must(writes ? baton_set_quat(self->world, self->ids[i], spin, &each->rotation)
                    : baton_get_quat(self->world, self->ids[i], spin, &each->rotation));
    }
}

static void compare(scene *self, bool writes) {
    double best_us[2] = {INFINITY, INFINITY};
    for (int round = 0; round < 2 * ROUNDS; round++) {
        for (size_t i = 0; i < BODIES; i++) {
            self->transforms[i] = (transform){{(double)i, round, 0}, {0, round * 0.01, 0, 1}};
        }
        bool bulk = round % 2;
        double start_us = thread_cpu_us();
        if (!bulk) {
            move_singly(self, writes);
        } else if (writes) {
            must(baton_set_many(self->world, self->ids, BODIES, self->columns, 2, NULL));
        } else {
            must(baton_get_many(self->world, self->ids, BODIES, self->columns, 2, NULL));
        }
        best_us[bulk] = fmin(best_us[bulk], thread_cpu_us() - start_us);
    }
    char singly[48];
    (void)snprintf(singly, sizeof singly, "a call for each field: %.0f",
                   best_us[0] * 1000 / BODIES);
    results_print(&(result){writes ? "write" : "read", "ns a transform", best_us[1] * 1000 / BODIES,
                            NO_TARGET, singly});
}

bool bench_columns(void) {
    scene *self = must_allocate(1, sizeof *self);
    open_scene(self);
    results_print_heading();
    compare(self, true);
    compare(self, false);
    baton_world_destroy(self->world);
    free(self);
    return true;
}
