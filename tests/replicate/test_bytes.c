/* What motion costs. Frames are counted with the three bytes that the session and link add. */
#include "base/id_map.h"
#include "base/numbers.h"
#include "stream.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FRAMING_BYTES = 3,
    WANDERERS = 500,
    WANDER_TICKS = 200
};

typedef struct scene {
    game played;
    stream link;
    baton_type type;
    baton_field position, yaw;
    size_t updates;
} scene;

static void scene_open(scene *stage, weather conditions) {
    baton_schema *schema;
    assert_ok(baton_schema_create(NULL, &schema));
    baton_type_config type = {.size = sizeof type, .name = "walker"};
    baton_field_config position = {
        .size = sizeof position, .name = "position", .kind = BATON_KIND_VEC3, .precision = 0.01};
    baton_field_config yaw = {
        .size = sizeof yaw, .name = "yaw", .kind = BATON_KIND_ANGLE, .bits = 10};
    assert_ok(baton_schema_add_type(schema, &type, &stage->type));
    assert_ok(baton_schema_add_field(schema, stage->type, &position, &stage->position));
    assert_ok(baton_schema_add_field(schema, stage->type, &yaw, &stage->yaw));
    baton_world_config config = {.size = sizeof config, .schema = schema};
    assert_ok(baton_world_create(&config, &stage->played.world));
    assert_ok(baton_world_create(&config, &stage->link.view));
    baton_schema_destroy(schema);
    stage->link.config.world = stage->played.world;
    stage->link.weather = conditions;
    stream_open(&stage->link);
}

/* Returns the bytes for each update. */
static double scene_close(scene *stage) {
    size_t bytes = stage->link.sent_bytes + (FRAMING_BYTES * (size_t)stage->played.tick);
    run(&stage->link, &stage->played, 10);
    assert_caught_up(&stage->link);
    stream_close(&stage->link);
    game_end(&stage->played);
    return (double)bytes / (double)stage->updates;
}

static void place(scene *stage, baton_entity entity, baton_vec3 position) {
    assert_ok(baton_set_vec3(stage->played.world, entity, stage->position, &position));
    stage->updates++;
}

static double wander(weather conditions) {
    scene stage = {0};
    scene_open(&stage, conditions);
    baton_random *random = &stage.played.random;
    struct wanderer {
        baton_entity id;
        baton_vec3 at, velocity;
        double heading;
    } all[WANDERERS] = {0};
    for (int tick = 0; tick < WANDER_TICKS; tick++) {
        for (struct wanderer *one = all; one < all + WANDERERS; one++) {
            if (tick == 0) {
                assert_ok(baton_spawn(stage.played.world, stage.type, 0, &one->id));
                one->at.x = baton_random_unit(random) * 200;
                one->at.z = baton_random_unit(random) * 200;
            }
            if (tick == 0 || one_in(random, 20)) one->heading = baton_random_unit(random) * 6.2832;
            one->velocity.x += ((3 * cos(one->heading)) - one->velocity.x) / 15;
            one->velocity.z += ((3 * sin(one->heading)) - one->velocity.z) / 15;
            one->at.x += one->velocity.x / 20;
            one->at.z += one->velocity.z / 20;
            place(&stage, one->id, one->at);
            assert_ok(baton_set_float(stage.played.world, one->id, stage.yaw,
                                      atan2(one->velocity.z, one->velocity.x)));
        }
        run(&stage.link, &stage.played, 1);
    }
    return scene_close(&stage);
}

typedef struct person {
    uint64_t id, last_tick;
    baton_entity entity;
} person;

typedef struct cast {
    person people[128];
    size_t count;
} cast;

static void end_trace_tick(scene *stage, cast *present) {
    for (size_t i = present->count; i > 0; i--) {
        if (present->people[i - 1].last_tick == stage->played.tick) continue;
        assert_ok(baton_despawn(stage->played.world, present->people[i - 1].entity));
        present->people[i - 1] = present->people[--present->count];
    }
    run(&stage->link, &stage->played, 1);
}

static void play_row(scene *stage, cast *present, char *line) {
    double cells[5];
    for (size_t i = 0; i < BT_COUNT_OF(cells); i++, line++) cells[i] = strtod(line, &line);
    while (stage->played.tick < (uint64_t)cells[0]) end_trace_tick(stage, present);

    size_t at = 0;
    while (at < present->count && present->people[at].id != (uint64_t)cells[1]) at++;
    assert_true(at < BT_COUNT_OF(present->people));
    person *one = &present->people[at];
    if (at == present->count) {
        present->count++;
        one->id = (uint64_t)cells[1];
        assert_ok(baton_spawn(stage->played.world, stage->type, 0, &one->entity));
    }
    one->last_tick = stage->played.tick;
    place(stage, one->entity, (baton_vec3){cells[2], cells[3], cells[4]});
}

static double play_trace(const char *path, weather conditions) {
    FILE *file = fopen(path, "r");
    if (!file) {
        print_message("%s is absent.\n", path);
        skip();
        return 0;
    }
    scene stage = {0};
    scene_open(&stage, conditions);
    cast present = {0};
    char line[128];
    assert_non_null(fgets(line, sizeof line, file));
    while (fgets(line, sizeof line, file)) play_row(&stage, &present, line);
    end_trace_tick(&stage, &present);
    fclose(file);
    return scene_close(&stage);
}

static double crowd(weather conditions) {
    return play_trace(SHARED_DIRECTORY "/traces/crowd.csv", conditions);
}

static double football(weather conditions) {
    return play_trace(SHARED_DIRECTORY "/traces/football.csv", conditions);
}

/* A round trip of 100 ms makes the baseline 2 ticks old at 16 Hz, and up to 3 at 20 Hz. */
static void assert_costs(double (*workload)(weather), int age_ticks, double most_prompt,
                         double most_delayed) {
    weather slow = {.delay = 1, .instant_acks = age_ticks == 2};
    double prompt = workload((weather){0});
    double delayed = workload(slow);
    slow.loss = 0.05;
    double lossy = workload(slow);
    print_message("bytes an update: %.3f; baseline %d ticks old, %.3f; and 5%% loss, %.3f\n",
                  prompt, age_ticks, delayed, lossy);
    assert_true(prompt <= most_prompt);
    assert_true(delayed <= most_delayed);
    assert_true(lossy <= delayed * 1.1);
}

TEST(a_recorded_crowd_costs_under_a_byte_an_update) {
    assert_costs(crowd, 2, 0.7, 1.0);
}

TEST(a_recorded_football_play_costs_little_more_though_its_frames_are_small) {
    assert_costs(football, 3, 0.9, 1.3);
}

TEST(wanderers_with_a_yaw_cost_under_two_bytes_an_update) {
    assert_costs(wander, 3, 1.1, 1.8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recorded_crowd_costs_under_a_byte_an_update),
        cmocka_unit_test(a_recorded_football_play_costs_little_more_though_its_frames_are_small),
        cmocka_unit_test(wanderers_with_a_yaw_cost_under_two_bytes_an_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
