/* As a rule everything fits, and is simply staged. When it does not, rationing picks first. */
#include "replicate/selection.h"

#include "base/error.h"
#include "base/numbers.h"
#include "replicate/entries.h"
#include "replicate/rationing.h"

/* A type with a rate of its own is due whenever a period of that rate begins. Each viewer's periods
 * begin at other ticks, which spreads the work. */
bool bt_type_is_due(const bt_selection *selection, const bt_type *type, uint64_t last_tick,
                    uint64_t tick) {
    uint64_t tick_rate_hz = selection->interest->survey->tick_rate_hz;
    uint64_t phase = bt_mix(selection->watches->audience.viewer) % tick_rate_hz;
    return (tick + phase) * type->send_rate_hz / tick_rate_hz !=
           (last_tick + phase) * type->send_rate_hz / tick_rate_hz;
}

static bool awaits_its_rate(const bt_selection *selection, const bt_watch *watch, uint64_t tick) {
    const bt_type *type = watch->row->type;
    return type->send_rate_hz && watch->state == BT_WATCH_KNOWN && !watch->owned &&
           watch->turn == 0 && !bt_watch_is_urgent(selection->watches->audience, watch) &&
           !bt_type_is_due(selection, type, selection->last_tick, tick);
}

/* Sorts the pending watches into those that may go in this frame, which are put in the draft's
 * `order`, and those that stay pending. */
static void gather(bt_selection *selection, bt_draft *draft) {
    bt_watches *watches = selection->watches;
    bt_watch *all = watches->all.items;
    uint32_t *pending = watches->pending.items;
    bt_sort_item *order = draft->order.items;
    /* Of the type last met, unless it has a rate of its own. */
    bt_table table = {.count = 0};
    uint64_t update_key = 0;
    size_t kept = 0;
    for (size_t i = 0, count = watches->pending.count; i < count; i++) {
        uint32_t index = pending[i];
        bt_watch *watch = &all[index];
        if (watch->state == BT_WATCH_KNOWN && bt_table_holds(&table, watch->place, watch->id)) {
            *order++ = (bt_sort_item){update_key + watch->place, index};
        } else if (watch->state == BT_WATCH_GONE) {
            bt_watches_rest(watches, index);
        } else if (awaits_its_rate(selection, watch, draft->frame.header.tick)) {
            pending[kept++] = index;
        } else {
            *order++ = (bt_sort_item){bt_watch_locate(watch, selection->baseline), index};
            if (watch->state != BT_WATCH_KNOWN || watch->row->type->send_rate_hz) continue;
            table = selection->baseline->tables[watch->row->type->rank];
            update_key = order[-1].key - watch->place;
        }
    }
    watches->pending.count = kept;
    draft->order.count = (size_t)(order - draft->order.items);
}

/* Stages the watches in the draft's `order`, and returns them in the order of the frame. */
static baton_result stage_in_order(bt_selection *selection, bt_draft *draft,
                                   const bt_sort_item **sorted, int64_t *bits) {
    *sorted = bt_sort(draft->order.items, draft->order.count);
    draft->frame.entries.count = draft->frame.quads.count = 0;
    bt_writer_reset(&draft->values);
    return bt_add_entries(draft, selection, *sorted, draft->order.count, bits);
}

/* What the frame carries is pending until it is acknowledged. What had nothing to say is not,
 * unless it is changing: there may be no note of its next change. */
static void keep_pending(bt_selection *selection, const bt_draft *draft,
                         const bt_sort_item *sorted) {
    bt_watches *watches = selection->watches;
    const bt_entry *entry = draft->frame.entries.items;
    const bt_entry *end = entry + draft->frame.entries.count;
    bt_watch *all = watches->all.items;
    uint32_t *pending = watches->pending.items + watches->pending.count;
    for (size_t i = 0, count = draft->order.count; i < count; i++) {
        uint32_t index = (uint32_t)sorted[i].index;
        all[index].chosen = false;
        if (entry == end || entry->watch != index) {
            if (bt_digests_find(&selection->interest->survey->digests, all[index].slot,
                                all[index].id)) {
                all[index].turn = 0;
                *pending++ = index;
            } else {
                bt_watches_rest(watches, index);
            }
            continue;
        }
        if (!all[index].revision) all[index].revision = draft->frame.header.revision;
        all[index].told = true;
        all[index].turn = 0;
        *pending++ = index;
        entry++;
    }
    watches->pending.count = (size_t)(pending - watches->pending.items);
}

static bool is_pressed(const bt_selection *selection) {
    return selection->arrivals.waiting || selection->updates.waiting ||
           selection->arrivals.bits < 0 || selection->updates.bits < 0;
}

/* Arrivals may come faster than the budget for good, so that no frame is ever complete. The viewer
 * must still learn when those of a given frame are through, for its messages wait on that. */
static void follow_backlog(bt_selection *selection, bt_frame_header *header) {
    const bt_watches *watches = selection->watches;
    if (header->complete) {
        selection->backlog_tick = 0;
        return;
    }
    for (size_t i = 0; selection->backlog_tick && i < watches->pending.count; i++) {
        const bt_watch *watch = &watches->all.items[watches->pending.items[i]];
        bool waits = watch->state == BT_WATCH_ARRIVING && watch->turn > 0;
        if (waits && bt_backlog_has(selection, watch)) return;
    }
    header->arrived_tick = selection->backlog_tick;
    selection->backlog_number = header->number;
    selection->backlog_tick = header->tick;
}

static baton_result gather_all(bt_selection *selection, bt_draft *draft) {
    if (!BT_RESERVE(draft->allocator, draft->order, (2 * selection->watches->pending.count) + 1) ||
        !BT_RESERVE(draft->allocator, draft->frame.entries, 1)) {
        return BATON_ERROR_MEMORY;
    }
    gather(selection, draft);
    return BATON_OK;
}

/* The convoy's riders must compete with the `offered`, so all are gathered again. */
static baton_result ration(bt_selection *selection, bt_draft *draft, const bt_sort_item *offered,
                           int64_t budget_bits) {
    bool has_riders = selection->convoy->rider_count > 0;
    BT_TRY(bt_convoy_disband(selection->convoy));
    if (!has_riders) return bt_ration(selection, draft, offered, budget_bits);
    bt_indices *pending = &selection->watches->pending;
    for (size_t i = 0; i < draft->order.count; i++) {
        pending->items[pending->count++] = (uint32_t)offered[i].index;
    }
    BT_TRY(gather_all(selection, draft));
    return bt_ration(selection, draft, draft->order.items, budget_bits);
}

baton_result bt_selection_fill(bt_selection *selection, bt_draft *draft, size_t budget_bytes) {
    const bt_watches *watches = selection->watches;
    BT_TRY(gather_all(selection, draft));

    int64_t budget_bits = 8 * (int64_t)BT_MIN(budget_bytes, UINT32_MAX);
    int64_t bits = BT_HEADER_BITS + bt_convoy_bits(selection);
    const bt_sort_item *sorted = NULL;
    bool may_fit = watches->audience.mirror ||
                   (!is_pressed(selection) && (int64_t)draft->order.count < budget_bits);
    if (may_fit) BT_TRY(stage_in_order(selection, draft, &sorted, &bits));
    if (!may_fit || (bits > budget_bits && !watches->audience.mirror)) {
        BT_TRY(ration(selection, draft, sorted ? sorted : draft->order.items, budget_bits));
        BT_TRY(stage_in_order(selection, draft, &sorted, &bits));
    }
    draft->frame.header.riders = (uint32_t)selection->convoy->rider_count;
    keep_pending(selection, draft, sorted);
    draft->frame.header.complete = selection->arrivals.waiting == 0;
    draft->frame.header.current = selection->updates.waiting == 0;
    follow_backlog(selection, &draft->frame.header);
    selection->last_tick = draft->frame.header.tick;
    return BATON_OK;
}

/* The correction is bounded, so that what is urgent cannot run up a debt, nor a burst be saved. */
void bt_selection_settle(bt_selection *selection, size_t frame_bytes) {
    if (!selection->arrivals.waiting && !selection->updates.waiting) return;
    int64_t unspent_bits =
        selection->urgent_bits + selection->optional_bits - (8 * (int64_t)frame_bytes);
    bt_account *account = selection->arrivals.waiting ? &selection->arrivals : &selection->updates;
    unspent_bits =
        BT_MIN(unspent_bits, BT_MIN(selection->share_bits, selection->optional_bits) / 2);
    account->bits += BT_MAX(unspent_bits, -selection->optional_bits);
}
