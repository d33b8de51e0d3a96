/* A notice holds its row, so that a despawned entity can be read until the game has heard of it. */
#include "world/notices.h"

#include "base/error.h"
#include "world/hosting.h"
#include "world/state.h"

static bool remembers_despawns(const baton_world *world) {
    return world->notices.keeps_despawns && world->role != BT_ROLE_VIEWER;
}

void bt_notices_free(baton_world *world) {
    bt_notice notice;
    while (bt_world_take_notice(world, &notice)) bt_world_end_notice(world);
    bt_ring_free(&world->pool, &world->notices.waiting);
    bt_free(&world->allocator, world->notices.despawns.items);
}

bool bt_notices_reserve(baton_world *world, size_t count) {
    bt_notices *notices = &world->notices;
    if (notices->keeps_notices &&
        !bt_ring_reserve(&world->pool, &notices->waiting, notices->waiting.count + count)) {
        return false;
    }
    /* In a group, room is made even before there is a sender, since one may come before it ends. */
    bool wanted = remembers_despawns(world) || world->journal.open_groups > 0;
    return !wanted ||
           BT_RESERVE(&world->allocator, notices->despawns, notices->despawns.count + count);
}

void bt_notices_add(baton_world *world, bt_row *row, bool spawned, uint64_t revision) {
    bt_notices *notices = &world->notices;
    if (notices->keeps_notices && bt_type_is_ordinary(row->type)) {
        const bt_word notice[] = {{.block = row}, {.bits = spawned}};
        bt_ring_insert(&notices->waiting, notices->waiting.count, notice);
        row->holds++;
    }
    if (!spawned && row->type->parts && notices->part_gone) {
        notices->part_gone(notices->part_gone_context, row->id);
    }
    if (!spawned && remembers_despawns(world)) {
        notices->despawns.items[notices->despawns.count++] =
            (bt_despawn){row->id, revision, row->slot};
    }
}

void bt_world_keep_notices(baton_world *world) {
    BT_ASSERT(world->notices.keeps_notices || world->journal.open_groups == 0);
    world->notices.keeps_notices = true;
    world->notices.waiting.stride = 2;
}

size_t bt_world_notice_count(const baton_world *world) {
    return world->notices.waiting.count;
}

static bt_row *row_of_notice(const bt_ring *waiting, size_t place) {
    return bt_ring_at(waiting, place)->block;
}

static void withdraw(baton_world *world, size_t place) {
    bt_row *row = row_of_notice(&world->notices.waiting, place);
    bt_ring_remove(&world->notices.waiting, place);
    bt_store_drop(&world->store, row);
}

/* One entity's notices are spawns and despawns by turns, so they cancel in pairs. */
void bt_world_net_notices(baton_world *world, size_t first, baton_mode mode) {
    const bt_ring *waiting = &world->notices.waiting;
    while (first < waiting->count) {
        const bt_row *row = row_of_notice(waiting, first);
        size_t next = row->type->mode == mode ? first + 1 : waiting->count;
        while (next < waiting->count && row_of_notice(waiting, next)->id != row->id) next++;
        if (next == waiting->count) {
            first++;
        } else {
            withdraw(world, next);
            withdraw(world, first);
        }
    }
}

bool bt_world_take_notice(baton_world *world, bt_notice *notice) {
    bt_notices *notices = &world->notices;
    bt_world_end_notice(world);
    if (notices->waiting.count == 0) return false;
    const bt_word *oldest = bt_ring_at(&notices->waiting, 0);
    notices->current = oldest[0].block;
    *notice = (bt_notice){notices->current->id, notices->current->type->id, oldest[1].bits != 0};
    bt_ring_remove(&notices->waiting, 0);
    return true;
}

void bt_world_end_notice(baton_world *world) {
    if (world->notices.current) bt_store_drop(&world->store, world->notices.current);
    world->notices.current = NULL;
    world->notices.all_readable = false;
}

void bt_world_show_waiting_notices(baton_world *world) {
    world->notices.all_readable = true;
}

bt_row *bt_notices_remains(const baton_world *world, baton_entity entity) {
    const bt_notices *notices = &world->notices;
    if (notices->current && notices->current->id == entity) return notices->current;
    for (size_t i = 0; notices->all_readable && i < notices->waiting.count; i++) {
        bt_row *row = bt_ring_at(&notices->waiting, i)->block;
        if (row->id == entity) return row;
    }
    return NULL;
}

void bt_world_watch_parts(baton_world *world, void (*gone)(void *context, baton_entity part),
                          void *context) {
    world->notices.part_gone = gone;
    world->notices.part_gone_context = context;
}

void bt_world_keep_despawns(baton_world *world) {
    world->notices.keeps_despawns = true;
}

const bt_despawn *bt_world_despawns(const baton_world *world, uint64_t revision, size_t *count) {
    const bt_notices *notices = &world->notices;
    BT_ASSERT(notices->keeps_despawns);
    size_t first = notices->despawns.count;
    while (first > 0 && notices->despawns.items[first - 1].revision > revision) first--;
    *count = notices->despawns.count - first;
    return *count ? notices->despawns.items + first : NULL;
}

void bt_world_forget_despawns(baton_world *world) {
    world->notices.despawns.count = 0;
}
