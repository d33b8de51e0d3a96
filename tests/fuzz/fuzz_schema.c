/* A schema's form, as a stranger offers it. A difference must be told in a short sentence. */
#include "fuzz/target.h"
#include "world/game.h"

#include <string.h>

static game ours;

void fuzz_prepare(bt_writer *sample) {
    game_start(&ours, WITH_ROSTER);
    bt_world_write_schema(ours.world, sample);
    keep_sample(sample);
}

bool fuzz_input(bt_span input) {
    baton_result result = bt_world_compare_schema(ours.world, input, "the host", "this build");
    if (result == BATON_OK) return true;
    if (result == BATON_ERROR_SCHEMA) {
        assert_in_range(strlen(baton_error_text()), 1, 200);
    } else {
        assert_int_equal(result, BATON_ERROR_DATA);
    }
    return false;
}
