/* A schema's form and levels, as a stranger offers them. A difference must be told in a short
 * sentence. */
#include "fuzz/target.h"
#include "world/yard.h"

#include <string.h>

static game ours;
static yard with_levels;

void fuzz_prepare(bt_writer *sample) {
    game_start(&ours, WITH_ROSTER);
    bt_world_write_schema(ours.world, sample);
    keep_sample(sample);

    yard_start(&with_levels);
    baton_authored cart = {sizeof cart, "cave", "cart", with_levels.types[CART], 1};
    assert_ok(baton_author(with_levels.world, &cart, NULL));
    assert_ok(yard_adopt_levels(&with_levels));
    bt_world_write_schema(with_levels.world, sample);
    keep_sample(sample);
}

static bool agrees(const baton_world *world, bt_span input) {
    baton_result result = bt_world_compare_schema(world, input, "the host", "this build");
    if (result == BATON_OK) return true;
    if (result == BATON_ERROR_SCHEMA) {
        assert_in_range(strlen(baton_error_text()), 1, 200);
    } else {
        assert_int_equal(result, BATON_ERROR_DATA);
    }
    return false;
}

bool fuzz_input(bt_span input) {
    return agrees(ours.world, input) || agrees(with_levels.world, input);
}
