/* The groups of writes that a game and its request handlers open, over the journal. */
#include "base/error.h"
#include "world/access.h"
#include "world/hosting.h"
#include "world/state.h"

static void open_group(baton_world *world) {
    world->groups.marks[world->groups.depth++] = bt_journal_open(world);
}

static void close_group(baton_world *world, bool keep) {
    bt_journal_close(world, world->groups.marks[--world->groups.depth], keep);
}

static baton_result check_may_group(const baton_world *world) {
    return world->rights ? BATON_OK : bt_access_as_host(world, "group its writes");
}

baton_result baton_begin_writes(baton_world *world) {
    BT_REQUIRE(world);
    BT_TRY(check_may_group(world));
    if (world->groups.depth - world->groups.floor == BATON_MAX_WRITES_DEPTH) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "%d groups of writes are open, which is the limit. Keep or undo one first.",
                       BATON_MAX_WRITES_DEPTH);
    }
    open_group(world);
    return BATON_OK;
}

static baton_result close_games_group(baton_world *world, bool keep) {
    BT_TRY(check_may_group(world));
    if (world->groups.depth == world->groups.floor) {
        return BT_FAIL(BATON_ERROR_STATE, "no group of writes is open. Call baton_begin_writes "
                                          "first, in the same tick.");
    }
    close_group(world, keep);
    return BATON_OK;
}

baton_result baton_keep_writes(baton_world *world) {
    BT_REQUIRE(world);
    return close_games_group(world, true);
}

baton_result baton_undo_writes(baton_world *world) {
    BT_REQUIRE(world);
    return close_games_group(world, false);
}

void bt_world_begin_handler(baton_world *world) {
    bt_world_end_handler(world, true);
    open_group(world);
    world->groups.floor = world->groups.depth;
}

void bt_world_end_handler(baton_world *world, bool keep) {
    if (world->groups.floor == 0) return;
    while (world->groups.depth > world->groups.floor) close_group(world, true);
    close_group(world, keep);
    world->groups.floor = 0;
}

void bt_world_keep_groups(baton_world *world) {
    while (world->groups.depth > 0) close_group(world, true);
    world->groups.floor = 0;
}

void bt_world_end_tick(baton_world *world) {
    bt_world_keep_groups(world);
    world->tick_revision = world->revision;
}
