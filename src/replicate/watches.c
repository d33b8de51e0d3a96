/* Follows the world's changes into the watches' states, and acknowledgements back out of them. */
#include "replicate/watches.h"

#include "base/error.h"
#include "replicate/sort.h"

#include <string.h>

baton_result bt_watches_start(bt_watches *watches, const baton_allocator *allocator,
                              baton_world *world, bt_audience audience, double radius) {
    *watches = (bt_watches){
        .allocator = allocator,
        .world = world,
        .audience = audience,
        .interest = {.allocator = allocator, .viewer = audience.viewer, .radius = radius}};
    for (uint32_t queue = 0; queue < BT_QUEUE_NONE; queue++) {
        bt_watch head = {.previous = queue, .next = queue};
        if (!BT_PUSH(allocator, watches->all, head)) return BATON_ERROR_MEMORY;
    }
    bt_world_keep_despawns(world);
    return BATON_OK;
}

void bt_watches_free(bt_watches *watches) {
    bt_interest_free(&watches->interest);
    bt_free(watches->allocator, watches->all.items);
    bt_id_map_free(watches->allocator, &watches->indices);
}

static void unlink_watch(bt_watch *all, uint32_t index) {
    all[all[index].previous].next = all[index].next;
    all[all[index].next].previous = all[index].previous;
}

static void link_before(bt_watch *all, uint32_t index, uint32_t next) {
    all[index].previous = all[next].previous;
    all[index].next = next;
    all[all[next].previous].next = index;
    all[next].previous = index;
}

void bt_watches_rest(bt_watches *watches, uint32_t index) {
    bt_watch *all = watches->all.items;
    if (all[index].queue != BT_QUEUE_NONE) unlink_watch(all, index);
    all[index].queue = BT_QUEUE_NONE;
}

void bt_watches_rotate(bt_watches *watches, uint32_t index) {
    bt_watch *all = watches->all.items;
    unlink_watch(all, all[index].queue);
    link_before(all, all[index].queue, index);
}

static bt_watch_queue queue_for(const bt_watches *watches, const bt_watch *watch) {
    if (watches->audience.mirror || !bt_type_is_ordinary(watch->type) || watch->handed_over ||
        watch->state == BT_WATCH_LEAVING) {
        return BT_QUEUE_URGENT;
    }
    return watch->state == BT_WATCH_ARRIVING ? BT_QUEUE_ARRIVALS : BT_QUEUE_UPDATES;
}

/* A watch that is already in the right queue keeps its turn. Otherwise it goes last, except that
 * the arrival of what the viewer owns goes first. */
static void enqueue(bt_watches *watches, uint32_t index) {
    bt_watch *all = watches->all.items;
    bt_watch_queue queue = queue_for(watches, &all[index]);
    if (all[index].queue == queue) return;
    bt_watches_rest(watches, index);
    all[index].queue = queue;
    bool first = queue == BT_QUEUE_ARRIVALS && all[index].owned;
    link_before(all, index, first ? all[queue].next : queue);
}

static baton_result add_watch(bt_watches *watches, const bt_row *row, uint64_t next_number) {
    uint32_t index = watches->first_free;
    if (index) {
        watches->first_free = watches->all.items[index].next;
    } else {
        if (!BT_RESERVE(watches->allocator, watches->all, watches->all.count + 1)) {
            return BATON_ERROR_MEMORY;
        }
        index = (uint32_t)watches->all.count++;
    }
    watches->all.items[index] = (bt_watch){.id = row->id,
                                           .type = row->type,
                                           .row = row,
                                           .since_number = next_number,
                                           .state = BT_WATCH_ARRIVING,
                                           .queue = BT_QUEUE_NONE,
                                           .owned = bt_viewer_is(watches->audience, row->owner)};
    if (!bt_id_map_put(watches->allocator, &watches->indices, row->id, index)) {
        return BATON_ERROR_MEMORY;
    }
    enqueue(watches, index);
    return BATON_OK;
}

static void remove_watch(bt_watches *watches, uint32_t index) {
    bt_watches_rest(watches, index);
    bt_id_map_remove(&watches->indices, watches->all.items[index].id);
    watches->all.items[index].next = watches->first_free;
    watches->first_free = index;
}

/* 0, which is a queue's head, for none. */
static uint32_t index_of(const bt_watches *watches, baton_entity id) {
    const uint32_t *index = bt_id_map_find(&watches->indices, id);
    return index ? *index : 0;
}

static bool is_in_view(const bt_watches *watches, uint32_t index) {
    return index != 0 && watches->all.items[index].state != BT_WATCH_LEAVING;
}

bool bt_watches_in_view(const bt_watches *watches, baton_entity id) {
    return is_in_view(watches, index_of(watches, id));
}

static void leave_view(bt_watches *watches, uint32_t index, uint64_t next_number) {
    if (!is_in_view(watches, index)) return;
    bt_watch *watch = &watches->all.items[index];
    if (!watch->told) {
        remove_watch(watches, index);
        return;
    }
    watch->state = BT_WATCH_LEAVING;
    watch->since_number = next_number;
    watch->row = NULL;
    enqueue(watches, index);
}

static void stay_in_view(bt_watches *watches, uint32_t index, const bt_row *row,
                         uint64_t next_number) {
    bt_watch *watch = &watches->all.items[index];
    if (watch->state == BT_WATCH_LEAVING) {
        watch->state = BT_WATCH_ARRIVING;
        watch->since_number = next_number;
        watch->type = row->type;
        watch->row = row;
    }
    bool owned = bt_viewer_is(watches->audience, row->owner);
    if (watch->told && row->owner_changed > watches->revision && (owned || watch->owned)) {
        watch->handed_over = true;
        watch->since_number = next_number;
    }
    if (owned && !watch->owned) bt_watches_rest(watches, index);
    watch->owned = owned;
    enqueue(watches, index);
}

static baton_result judge(bt_watches *watches, const bt_row *row, uint64_t next_number) {
    uint32_t index = index_of(watches, row->id);
    bool in_view = is_in_view(watches, index);
    if (!bt_interest_covers(&watches->interest, row, in_view)) {
        leave_view(watches, index, next_number);
    } else if (index == 0) {
        return add_watch(watches, row, next_number);
    } else if (!in_view || row->changed > watches->revision) {
        stay_in_view(watches, index, row, next_number);
    }
    return BATON_OK;
}

/* When a viewpoint has moved, what rests may have come into view or left it. */
static baton_result judge_resting(bt_watches *watches, uint64_t next_number) {
    const bt_layout *layout = bt_world_layout(watches->world);
    for (uint32_t rank = 0; rank < layout->type_count; rank++) {
        const bt_type *type = &layout->types[rank];
        if (!bt_interest_limits(&watches->interest, type)) continue;
        for (const bt_row *row = bt_world_first_row(watches->world, type); row; row = row->next) {
            if (row->changed <= watches->revision) BT_TRY(judge(watches, row, next_number));
        }
    }
    return BATON_OK;
}

/* A stream's first arrivals stand with the most recently changed first, which suits a takeover; a
 * newcomer wants the nearest first. So the two orders take turns. */
static baton_result bring_nearest_forward(bt_watches *watches) {
    bt_watch *all = watches->all.items;
    bt_sort_item *items = bt_allocate(watches->allocator, 2 * watches->all.count, sizeof *items);
    if (!items) return BATON_ERROR_MEMORY;
    uint32_t at = all[BT_QUEUE_ARRIVALS].next;
    while (at != BT_QUEUE_ARRIVALS && all[at].owned) at = all[at].next;

    size_t count = 0;
    for (uint32_t index = at; index != BT_QUEUE_ARRIVALS; index = all[index].next) {
        /* The bits of doubles that are not negative rise with their values. */
        double distance = bt_interest_distance_squared(&watches->interest, all[index].row);
        memcpy(&items[count].key, &distance, sizeof distance);
        items[count++].index = index;
        all[index].place = 0;
    }

    /* Everything before `at` has its turn, and is marked by its `place`, which is only a guess. */
    const bt_sort_item *nearest = bt_sort(items, count);
    for (size_t i = 0; i < count && at != BT_QUEUE_ARRIVALS; i++) {
        uint32_t index = (uint32_t)nearest[i].index;
        if (all[index].place) continue;
        if (index != at) {
            unlink_watch(all, index);
            link_before(all, index, at);
        }
        all[index].place = all[at].place = 1;
        at = all[at].next;
    }
    bt_free(watches->allocator, items);
    return BATON_OK;
}

static void observe_despawns(bt_watches *watches, uint64_t next_number) {
    size_t count;
    const bt_despawn *despawns = bt_world_despawns(watches->world, watches->revision, &count);
    for (size_t i = 0; i < count; i++) {
        bt_interest_forget(&watches->interest, despawns[i].id);
        leave_view(watches, index_of(watches, despawns[i].id), next_number);
    }
}

static baton_result observe_viewpoints(bt_watches *watches) {
    for (const bt_row *row = bt_world_newest_row(watches->world);
         row && row->changed > watches->revision; row = row->older) {
        BT_TRY(bt_interest_note(&watches->interest, row));
    }
    return BATON_OK;
}

static baton_result observe_changes(bt_watches *watches, uint64_t next_number) {
    for (const bt_row *row = bt_world_newest_row(watches->world);
         row && row->changed > watches->revision; row = row->older) {
        BT_TRY(judge(watches, row, next_number));
    }
    return BATON_OK;
}

baton_result bt_watches_observe(bt_watches *watches, uint64_t next_number) {
    bool first = !watches->observed;
    observe_despawns(watches, next_number);
    if (first || watches->interest.radius > 0) BT_TRY(observe_viewpoints(watches));
    BT_TRY(observe_changes(watches, next_number));
    if (watches->interest.moved) {
        BT_TRY(first ? bring_nearest_forward(watches) : judge_resting(watches, next_number));
    }
    watches->interest.moved = false;
    watches->observed = true;
    watches->revision = baton_world_revision(watches->world);
    return BATON_OK;
}

static void commit_entry(bt_watches *watches, const bt_frame_header *header, uint32_t index) {
    bt_watch *watch = &watches->all.items[index];
    if (header->number >= watch->since_number) {
        if (watch->state == BT_WATCH_LEAVING) {
            remove_watch(watches, index);
            return;
        }
        watch->state = BT_WATCH_KNOWN;
        watch->handed_over = false;
        enqueue(watches, index);
    }
    if (watch->state == BT_WATCH_KNOWN) watch->revision = header->revision;
}

void bt_watches_commit(bt_watches *watches, const bt_outcome *outcome) {
    for (size_t i = 0; i < outcome->entry_count; i++) {
        uint32_t index = index_of(watches, outcome->entries[i].id);
        if (index) commit_entry(watches, &outcome->header, index);
    }
}
