/* Fair queueing. A watch that must wait is given a turn: its account's clock, plus a wait that
 * grows with its distance and shrinks with its type's priority. The lowest turns are served, and
 * the clock follows them. So each is served at a rate that suits its weight, and none starves.
 *
 * Each account is served for as long as it is in credit; so the last may overdraw it, and an entity
 * of any size gets through.
 *
 * The viewer's own arrivals have no wait, and so do not move the clock. Lest a stream of them keep
 * all else out, those that are newer than the backlog give way in every other frame. */
#include "replicate/rationing.h"

#include "base/error.h"
#include "base/numbers.h"
#include "replicate/entries.h"
#include "world/ties.h"

#include <math.h>
#include <string.h>

enum {
    UPDATE_PARTS = 4, /* While both wait, updates get one part in this many. */
    LEAST_PARTS =
        4, /* However much is urgent, the rest gets one part of the budget in this many. */
    LONGEST_WAIT = 8, /* For what is far away, against 1 for what is at a viewpoint. */
    USUAL_RANGE = 50  /* What counts as far for a type that has no range. */
};

/* Added to a clock each frame, so that of two that are alike the older goes first. */
static const double FRAME_TIME = 1.0 / 1024;

static double wait_for(const bt_selection *selection, const bt_watch *watch) {
    const bt_survey *survey = selection->interest->survey;
    const bt_row *root = bt_row_root(survey->world, watch->row);
    if (watch->owned && watch->state == BT_WATCH_ARRIVING) return 0;
    double nearness = 1;
    if (root->type->position && !watch->owned) {
        const bt_layer *layer = survey->layer_of[root->type->rank];
        double range = layer ? layer->range : USUAL_RANGE;
        bt_point point = bt_row_point(survey->world, root);
        double squared = bt_viewpoints_distance_squared(&selection->interest->viewpoints, &point);
        nearness = range / (range + sqrt(squared));
    }
    double wait = LONGEST_WAIT - ((LONGEST_WAIT - 1) * nearness);
    /* What has not changed under a new host is most likely right already. */
    if (selection->resumes && watch->state == BT_WATCH_ARRIVING &&
        watch->row->changed <= survey->first_revision) {
        wait += LONGEST_WAIT;
    }
    return wait / watch->row->type->priority;
}

/* Chooses one watch, and takes an estimate of its size from `bits`. */
static baton_result choose_alone(bt_selection *selection, bt_draft *draft, uint32_t index,
                                 int64_t *bits) {
    bt_watch *watch = &selection->watches->all.items[index];
    if (watch->chosen) return BATON_OK;
    watch->chosen = true;
    bt_sort_item *item = &draft->order.items[draft->order.count++];
    *item = (bt_sort_item){bt_watch_locate(watch, selection->baseline), index};
    draft->frame.entries.count = draft->frame.quads.count = 0;
    bt_writer_reset(&draft->values);
    int64_t estimate = 0;
    BT_TRY(bt_add_entries(draft, selection, item, 1, &estimate));
    *bits -= estimate;
    return BATON_OK;
}

/* 0 unless the row has yet to be chosen to arrive. */
static uint32_t unchosen_arrival(const bt_watches *watches, const bt_row *row) {
    uint32_t index = row ? bt_watches_find(watches, row->id) : 0;
    const bt_watch *watch = &watches->all.items[index];
    return watch->state == BT_WATCH_ARRIVING && !watch->chosen ? index : 0;
}

/* What is arriving of a tree arrives together, and no later than a change that names it. */
static baton_result choose(bt_selection *selection, bt_draft *draft, uint32_t index,
                           int64_t *bits) {
    const bt_watches *watches = selection->watches;
    const baton_world *world = selection->interest->survey->world;
    const bt_watch *watch = &watches->all.items[index];
    if (watch->chosen) return BATON_OK;
    bool arrives = watch->state == BT_WATCH_ARRIVING;
    const bt_row *top = arrives || bt_watch_is_rejoined(watch) ? watch->row : NULL;
    const bt_row *above = bt_watch_in_view(watch) ? bt_row_parent(world, watch->row) : NULL;
    for (int depth = 0; above && depth < BATON_MAX_ANCESTORS; depth++) {
        if (arrives || unchosen_arrival(watches, above)) top = above;
        above = bt_row_parent(world, above);
    }
    for (const bt_row *row = top; row; row = bt_next_descendant(world, top, row)) {
        uint32_t arrival = unchosen_arrival(watches, row);
        if (arrival) BT_TRY(choose_alone(selection, draft, arrival, bits));
    }
    return choose_alone(selection, draft, index, bits);
}

/* Many updates may have one turn. If the clock jumped to that, it would then stand for as many
 * frames as they fill, and what is nearer would wait for them all. So each moves it by its share.
 */
static void advance_clock(const bt_selection *selection, bt_account *account,
                          const bt_watch *served, size_t queued) {
    double reached = served->turn;
    if (account == &selection->updates) {
        reached = fmin(reached, account->clock + (wait_for(selection, served) / (double)queued));
    }
    account->clock = BT_MAX(account->clock, reached);
}

/* Stops when the queue is empty, or its first has something to say and must wait. */
static baton_result serve(bt_selection *selection, bt_draft *draft, bt_sort_items *queue,
                          bt_account *account) {
    const bt_watches *watches = selection->watches;
    for (; queue->count > 0; bt_heap_pop(queue)) {
        uint32_t index = (uint32_t)queue->items[0].index;
        const bt_watch *watch = &watches->all.items[index];
        if (!watch->chosen && bt_watch_has_news(watches->audience, watch)) {
            if (account->bits <= 0) break;
            advance_clock(selection, account, watch, queue->count);
            if (account == &selection->arrivals) selection->own_arrived_last = watch->owned;
        }
        BT_TRY(choose(selection, draft, index, &account->bits));
    }
    return BATON_OK;
}

static bool gives_way(const bt_selection *selection, const bt_watch *arrival) {
    return arrival->owned && selection->own_arrived_last && selection->backlog_tick &&
           !bt_backlog_has(selection, arrival);
}

/* The urgent are left at the end of the arrivals' room, since choosing fills the draft's order. */
static size_t form_queues(bt_selection *selection, bt_draft *draft, const bt_sort_item *offered) {
    size_t count = draft->order.count;
    size_t urgent = count;
    draft->arrivals.count = draft->updates.count = draft->order.count = 0;
    selection->arrivals.clock += FRAME_TIME;
    selection->updates.clock += FRAME_TIME;
    for (size_t i = 0; i < count; i++) {
        bt_watch *watch = &selection->watches->all.items[offered[i].index];
        /* The viewer may have any part as it was joined in an earlier stream. */
        bool is_stale_part = selection->opens && watch->row->type->structure;
        if (is_stale_part || bt_watch_is_urgent(selection->watches->audience, watch)) {
            draft->arrivals.items[--urgent] = offered[i];
            continue;
        }
        bool arrives = watch->state == BT_WATCH_ARRIVING;
        if (watch->turn == 0) {
            watch->turn = (arrives ? selection->arrivals : selection->updates).clock +
                          wait_for(selection, watch);
            selection->queued_ticks.items[offered[i].index] = draft->frame.header.tick;
        }
        bt_sort_items *queue = arrives ? &draft->arrivals : &draft->updates;
        bt_sort_item *item = &queue->items[queue->count++];
        item->index = offered[i].index;
        /* The bits of doubles that are not negative rise with their values. */
        memcpy(&item->key, &watch->turn, sizeof item->key);
        if (arrives && gives_way(selection, watch)) item->key |= UINT64_C(1) << 63;
    }
    bt_heap_make(&draft->arrivals);
    bt_heap_make(&draft->updates);
    return urgent;
}

static void pass_on_credit(bt_account *from, bt_account *to) {
    if (from->bits <= 0) return;
    to->bits += from->bits;
    from->bits = 0;
}

static baton_result serve_both(bt_selection *selection, bt_draft *draft) {
    bt_account *arrivals = &selection->arrivals;
    bt_account *updates = &selection->updates;
    updates->bits += selection->share_bits / UPDATE_PARTS;
    arrivals->bits += selection->share_bits - (selection->share_bits / UPDATE_PARTS);
    int64_t credit_bits = arrivals->bits + updates->bits;

    BT_TRY(serve(selection, draft, &draft->arrivals, arrivals));
    pass_on_credit(arrivals, updates);
    BT_TRY(serve(selection, draft, &draft->updates, updates));
    pass_on_credit(updates, arrivals);
    BT_TRY(serve(selection, draft, &draft->arrivals, arrivals));

    selection->optional_bits = credit_bits - arrivals->bits - updates->bits;
    arrivals->bits = BT_MIN(arrivals->bits, 0);
    return BATON_OK;
}

static size_t put_back(bt_watches *watches, const bt_sort_items *queue) {
    size_t before = watches->pending.count;
    for (size_t i = 0; i < queue->count; i++) {
        uint32_t index = (uint32_t)queue->items[i].index;
        if (!watches->all.items[index].chosen)
            watches->pending.items[watches->pending.count++] = index;
    }
    return watches->pending.count - before;
}

baton_result bt_ration(bt_selection *selection, bt_draft *draft, const bt_sort_item *offered,
                       int64_t budget_bits) {
    size_t count = draft->order.count;
    if (!BT_RESERVE(draft->allocator, draft->arrivals, count) ||
        !BT_RESERVE(draft->allocator, draft->updates, count) ||
        !BT_RESERVE(selection->watches->allocator, selection->queued_ticks,
                    selection->watches->all.count)) {
        return BATON_ERROR_MEMORY;
    }
    int64_t left_bits = budget_bits - BT_HEADER_BITS;
    for (size_t i = form_queues(selection, draft, offered); i < count; i++) {
        BT_TRY(choose(selection, draft, (uint32_t)draft->arrivals.items[i].index, &left_bits));
    }
    selection->urgent_bits = budget_bits - left_bits;
    selection->share_bits = BT_MAX(left_bits, BT_MAX(budget_bits / LEAST_PARTS, 8));
    BT_TRY(serve_both(selection, draft));
    selection->arrivals.waiting = put_back(selection->watches, &draft->arrivals);
    selection->updates.waiting = put_back(selection->watches, &draft->updates);
    return BATON_OK;
}
