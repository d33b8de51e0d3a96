/* One player's writes, to the host. They may change only the owner-written fields of what that
 * player owns, and nothing at all if they are refused. */
#include "fuzz/target.h"
#include "replicate/owner_writes.h"
#include "replicate/stream.h"

static game start(void) {
    game played = game_start(1);
    spawn_unit_at(&played, played.players[1], 1);
    spawn_unit_at(&played, played.players[0], 2);
    bt_world_end_tick(played.world);
    return played;
}

static void keep_writes_of(size_t place, bt_writer *sample) {
    game played = start();
    baton_player owner = played.players[place];
    stream link = {.config = {.world = played.world, .viewer = owner}};
    stream_open(&link);
    run(&link, &played, 4);
    for (size_t round = 0; round < 4; round++) {
        for (size_t i = 0; i < 16; i++) write_as_owner(link.view, owner, &played.random);
        assert_true(bt_owner_writes_encode(link.view, owner, 0, sample));
        keep_sample(sample);
    }
    stream_close(&link);
    game_end(&played);
}

void fuzz_prepare(bt_writer *sample) {
    keep_writes_of(0, sample);
    keep_writes_of(1, sample); /* Well formed, but to be passed over. */
}

bool fuzz_input(bt_span input) {
    game played = start();
    uint64_t before = baton_world_revision(played.world);
    baton_result result = bt_owner_writes_apply(played.world, played.players[0], input);
    const bt_row *row = bt_world_newest_row(played.world);
    for (; row && row->changed > before; row = row->older) {
        assert_int_equal(result, BATON_OK);
        assert_int_equal(row->owner, played.players[0]);
        assert_int_equal(bt_row_changes(row, before) & ~row->type->owner_written, 0);
    }
    game_end(&played);
    return result == BATON_OK;
}
