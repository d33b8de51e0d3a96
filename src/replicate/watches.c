/* A watch's states: what the world does to them, and what acknowledgements do. */
#include "replicate/watches.h"

#include "base/error.h"
#include "world/ids.h"

baton_result bt_watches_start(bt_watches *watches, const baton_allocator *allocator,
                              baton_world *world, bt_audience audience, uint64_t first_number) {
    *watches =
        (bt_watches){.allocator = allocator, .audience = audience, .next_number = first_number};
    BT_TRY(bt_unsaid_start(&watches->unsaid, allocator, world, audience.mirror));
    return BT_PUSH(allocator, watches->all, (bt_watch){0}) ? BATON_OK : BATON_ERROR_MEMORY;
}

void bt_watches_free(bt_watches *watches) {
    bt_unsaid_free(&watches->unsaid);
    bt_free(watches->allocator, watches->all.items);
    bt_free(watches->allocator, watches->pending.items);
    bt_id_map_free(watches->allocator, &watches->indices);
}

static baton_result add_watch(bt_watches *watches, baton_entity id, uint32_t *index) {
    *index = watches->first_free;
    if (*index) {
        watches->first_free = watches->all.items[*index].place;
    } else {
        size_t count = watches->all.count + 1;
        if (!BT_RESERVE(watches->allocator, watches->all, count) ||
            !BT_RESERVE(watches->allocator, watches->pending, count)) {
            return BATON_ERROR_MEMORY;
        }
        *index = (uint32_t)watches->all.count++;
        watches->all.items[*index].polled = false;
    }
    bt_watch *watch = &watches->all.items[*index];
    *watch = (bt_watch){.id = id, .polled = watch->polled};
    if (bt_id_is_authored(id)) {
        watch->row = bt_unsaid_pattern(&watches->unsaid, id);
        watch->told = watch->row != NULL;
        bt_unsaid_name(&watches->unsaid, id);
    }
    return bt_id_map_put(watches->allocator, &watches->indices, id, *index) ? BATON_OK
                                                                            : BATON_ERROR_MEMORY;
}

static void remove_watch(bt_watches *watches, uint32_t index) {
    bt_id_map_remove(&watches->indices, watches->all.items[index].id);
    watches->all.items[index].state = BT_WATCH_GONE;
}

void bt_watches_rest(bt_watches *watches, uint32_t index) {
    bt_watch *watch = &watches->all.items[index];
    watch->pending = false;
    watch->turn = 0;
    if (watch->state != BT_WATCH_GONE) return;
    watch->place = watches->first_free;
    watches->first_free = index;
}

static void enter_state(const bt_watches *watches, bt_watch *watch, bt_watch_state state) {
    watch->state = (uint8_t)state;
    watch->since_number = (uint32_t)watches->next_number;
    watch->turn = 0;
}

baton_result bt_watches_hide(bt_watches *watches, baton_entity id, uint32_t index) {
    if (!index && bt_id_is_authored(id) && bt_unsaid_pattern(&watches->unsaid, id)) {
        BT_TRY(add_watch(watches, id, &index));
    } else if (!bt_watch_in_view(&watches->all.items[index])) {
        return BATON_OK;
    }
    bt_watch *watch = &watches->all.items[index];
    watches->riders_disturbed |= watch->riding;
    watch->by_place = watch->held = false;
    watch->unseen_sends = 0;
    bt_watches_touch(watches, index);
    if (watch->told) {
        enter_state(watches, watch, BT_WATCH_LEAVING);
    } else {
        remove_watch(watches, index);
    }
    return BATON_OK;
}

baton_result bt_watches_show(bt_watches *watches, const bt_row *row, bool admitted,
                             uint32_t *index) {
    if (!*index) {
        uint64_t visible = bt_visible_fields(watches->audience, row->type, row->owner) |
                           (admitted ? row->type->for_group : 0);
        if (bt_unsaid_suffices(&watches->unsaid, row, visible)) return BATON_OK;
        BT_TRY(add_watch(watches, row->id, index));
    }
    bt_watch *watch = &watches->all.items[*index];
    bool regrouped = watch->told && admitted != watch->admitted;
    bool arrives = !bt_watch_in_view(watch) || row->spawned > watches->revision || regrouped;
    if (!arrives && row->changed <= watches->revision && admitted == watch->admitted) {
        return BATON_OK;
    }
    if (arrives) enter_state(watches, watch, BT_WATCH_ARRIVING);
    bool owned = bt_viewer_is(watches->audience, row->owner);
    bool changed_hands = owned != watch->owned || (owned && row->owner_changed > watches->revision);
    if (watch->told && changed_hands) {
        watch->handed_over = true;
        watch->since_number = (uint32_t)watches->next_number;
    }
    if (changed_hands) watch->turn = 0;
    watches->riders_disturbed |= watch->riding && (arrives || changed_hands);
    watch->row = row;
    watch->slot = row->slot;
    watch->owned = owned;
    watch->admitted = admitted;
    watch->regrouped |= regrouped;
    bt_watches_touch(watches, *index);
    return BATON_OK;
}

/* The watch may have been given to another entity since, or to this one afresh. */
void bt_watches_commit(bt_watches *watches, const bt_outcome *outcome) {
    for (size_t i = 0; i < outcome->entry_count; i++) {
        const bt_entry *entry = &outcome->entries[i];
        bt_watch *watch = &watches->all.items[entry->watch];
        if (watch->id != entry->id || watch->state == BT_WATCH_GONE) continue;
        if ((uint32_t)outcome->header.number - watch->since_number <= INT32_MAX) {
            if (watch->state == BT_WATCH_LEAVING) {
                remove_watch(watches, entry->watch);
                continue;
            }
            watch->state = BT_WATCH_KNOWN;
            watch->handed_over = watch->regrouped = false;
        }
        if (watch->state == BT_WATCH_KNOWN) watch->revision = outcome->header.revision;
    }
}
