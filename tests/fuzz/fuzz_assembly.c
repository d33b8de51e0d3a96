/* Each step is a blueprint to build, or a member's request for edits. Whatever comes of them can be
 * captured, and a refusal changes nothing. */
#include "assembly/asking.h"
#include "assembly/yard.h"
#include "fuzz/target.h"

#include <stdlib.h>

enum {
    BUILD,
    ASK
};

static yard open_yard(baton_entity *part) {
    yard place = yard_open(NULL);
    for (int i = 0; i < 4; i++) part[i] = put(place.world, i == 3 ? "oar" : "plank", i, 0);
    return place;
}

void fuzz_prepare(bt_writer *sample) {
    static blueprint kept;
    baton_entity part[4];
    baton_world *world = open_yard(part).world;
    edit(world, SNAP(part[0], EAST, part[1], WEST), WELD(part[1], part[2]), WELD(part[2], part[0]),
         HINGE(part[2], part[3]));
    capture(world, part[0], &kept);
    write_step(sample, BUILD, kept.bytes, kept.length);
    uint8_t bytes[64];
    bt_writer asked = bt_writer_over(bytes, sizeof bytes);
    const uint64_t hinge[] = {BATON_EDIT_HINGE, part[0], part[3], 0, 0, 1, 1};
    for (size_t i = 0; i < sizeof hinge / sizeof *hinge; i++) bt_write_varint(&asked, hinge[i]);
    bt_write_double(&asked, 2.5);
    write_step(sample, ASK, asked.data, asked.length);
    keep_sample(sample);
    baton_world_destroy(world);
}

bool fuzz_input(bt_span input) {
    baton_entity part[4];
    baton_world *world = open_yard(part).world;
    bool accepted = true;
    bt_reader steps = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&steps, &next);) {
        uint64_t checksum = baton_world_checksum(world);
        baton_entity top = part[0];
        baton_event request = {.data = next.data.data, .length = (uint32_t)next.data.length};
        baton_result result =
            next.control % 2 == ASK
                ? bt_grant_edits(world, &(baton_assembly_config){0}, &request)
                : baton_build_blueprint(world, request.data, request.length, NULL, &top);
        accepted = accepted && result == BATON_OK;
        if (result != BATON_OK) {
            assert_int_equal(baton_world_checksum(world), checksum);
            continue;
        }
        size_t length;
        assert_int_equal(baton_capture_blueprint(world, top, NULL, 0, &length, NULL),
                         BATON_ERROR_LIMIT);
        void *bytes = malloc(length);
        assert_ok(baton_capture_blueprint(world, top, bytes, length, &length, NULL));
        size_t kinds;
        baton_part_count needs[3];
        assert_ok(baton_blueprint_needs(bytes, length, NULL, 0, needs, 3, &kinds));
        free(bytes);
    }
    baton_world_destroy(world);
    return accepted;
}
