/* What is urgent always goes. Arrivals go oldest first and updates in turn, each for as long as
 * its account is in credit; so the last may overdraw it, and an entity of any size gets through. */
#include "replicate/selection.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/field_coding.h"
#include "world/ids.h"

enum {
    /* Estimates, for the budget. */
    HEADER_BITS = 48,
    ADDRESS_BITS = 2,
    ID_BITS = 8,
    /* While both wait, updates get one part in this many, and arrivals the rest. */
    UPDATE_PARTS = 4,
    /* However much is urgent, the rest gets one part of the budget in this many. */
    LEAST_PARTS = 4
};

baton_result bt_selection_start(bt_selection *selection, bt_watches *watches,
                                const bt_baseline *baseline, bt_frame *frame) {
    *selection = (bt_selection){.allocator = watches->allocator,
                                .watches = watches,
                                .baseline = baseline,
                                .frame = frame,
                                .values = bt_writer_growing(watches->allocator)};
    size_t count = (size_t)baseline->layout->field_count + 1;
    selection->tunings = bt_allocate(selection->allocator, count, sizeof(bt_tuning));
    return selection->tunings ? BATON_OK : BATON_ERROR_MEMORY;
}

void bt_selection_shrink(bt_selection *selection) {
    bt_free(selection->allocator, selection->chosen.items);
    bt_free(selection->allocator, selection->order.items);
    selection->chosen.items = NULL;
    selection->order.items = NULL;
    selection->chosen.capacity = selection->order.capacity = 0;
    bt_writer_free(&selection->values);
}

void bt_selection_free(bt_selection *selection) {
    bt_selection_shrink(selection);
    bt_free(selection->allocator, selection->tunings);
}

/* Every field that is coded passes through this mask, so no other can reach the viewer. */
static uint64_t visible_fields(const bt_selection *selection, const bt_watch *watch) {
    return bt_visible_fields(selection->watches->audience, watch->type, watch->row->owner);
}

/* The fields of which the receiver's copy cannot be built on. After a hand-over, they are those
 * that it may have reset, never had, or written itself. */
static uint64_t whole_fields(const bt_watch *watch) {
    if (watch->state == BT_WATCH_ARRIVING) return watch->type->all_fields;
    return watch->handed_over ? watch->type->for_owner | watch->type->owner_written : 0;
}

static void describe_arrival(const bt_selection *selection, const bt_watch *watch,
                             bt_entry *entry) {
    entry->kind = BT_ENTRY_ARRIVAL;
    entry->names_owner = watch->row->owner != 0 && !watch->type->record;
    for (uint64_t left = visible_fields(selection, watch); left;) {
        const bt_field *field = bt_take_field(watch->type, &left);
        if (!bt_field_is_default(watch->row, field)) entry->fields |= bt_field_bit(field);
    }
}

static void describe_update(const bt_selection *selection, const bt_watch *watch, bt_entry *entry) {
    entry->kind = BT_ENTRY_UPDATE;
    entry->names_owner = watch->row->owner_changed > watch->revision || watch->handed_over;
    uint64_t changed = bt_row_changes(watch->row, watch->revision);
    if (watch->owned) changed &= ~watch->type->owner_written;
    entry->fields = (changed | whole_fields(watch)) & visible_fields(selection, watch);
}

/* False if there is nothing to say. */
static bool describe(const bt_selection *selection, bt_watch *watch, bt_entry *entry) {
    *entry = (bt_entry){.id = watch->id, .type = watch->type};
    if (watch->state == BT_WATCH_ARRIVING) {
        describe_arrival(selection, watch, entry);
    } else if (watch->state == BT_WATCH_KNOWN) {
        describe_update(selection, watch, entry);
        if (!entry->fields && !entry->names_owner) return false;
    }
    bool placed = bt_baseline_find(selection->baseline, watch->type, watch->id, &watch->place);
    BT_ASSERT(placed || watch->state != BT_WATCH_KNOWN);
    entry->place = watch->place;
    if (watch->state == BT_WATCH_LEAVING) {
        entry->kind = placed ? BT_ENTRY_DEPARTURE : BT_ENTRY_RECALL;
        return true;
    }
    entry->owner = watch->row->owner;
    if (watch->handed_over && watch->owned) {
        entry->grant_age = (uint32_t)(selection->frame->header.number - watch->since_number + 1);
    }
    return true;
}

/* Puts a motion field's lanes, and for an update their errors, at `at`; and estimates the bits. */
static int64_t stage_motion(bt_selection *selection, const bt_row *row, const bt_entry *entry,
                            const bt_field *field, size_t at) {
    bt_frame *frame = selection->frame;
    int64_t *lanes = frame->lanes.items + at;
    uint64_t *errors = frame->errors.items + at;
    for (uint32_t lane = 0; lane < field->shape.lane_count; lane++) {
        lanes[lane] = bt_row_lane(row, field, lane);
        errors[lane] = bt_zigzag(lanes[lane]);
    }
    if (entry->kind == BT_ENTRY_UPDATE) {
        const uint64_t *track = bt_baseline_track(selection->baseline, field, entry->place);
        bt_moment moment = bt_baseline_moment(selection->baseline, frame->header.tick);
        bt_predictor predictor =
            bt_tune(&selection->tunings[field->id], track, &field->shape, moment, lanes);
        frame->predictors[field->id] = (uint8_t)predictor;
        bt_track_errors(track, &field->shape, predictor, moment, lanes, errors);
    }
    int64_t bits = 0;
    for (uint32_t lane = 0; lane < field->shape.lane_count; lane++) {
        bits += bt_bit_width(errors[lane]) + 1;
    }
    return bits;
}

/* Adds the entry to the frame, and takes an estimate of its size from `account_bits`. */
static baton_result stage(bt_selection *selection, bt_watch *watch, bt_entry *entry,
                          int64_t *account_bits) {
    BT_TRY(bt_frame_add_lanes(selection->frame, entry));
    entry->values_at = selection->values.length;
    int64_t bits = entry->kind == BT_ENTRY_UPDATE ? ADDRESS_BITS : ID_BITS;
    if (entry->names_owner) bits += ID_BITS;
    size_t at = entry->lanes_at;
    for (uint64_t left = entry->fields; left;) {
        const bt_field *field = bt_take_field(watch->type, &left);
        if (field->shape.lane_count) {
            bits += stage_motion(selection, watch->row, entry, field, at);
            at += field->shape.lane_count;
        } else {
            uint64_t since = (whole_fields(watch) & bt_field_bit(field)) ? 0 : watch->revision;
            bt_field_write(watch->row, field, since, &selection->values);
        }
    }
    entry->value_bytes = selection->values.length - entry->values_at;
    if (selection->values.failed || !BT_PUSH(selection->allocator, selection->chosen, *entry)) {
        return BATON_ERROR_MEMORY;
    }
    watch->told = true;
    *account_bits -= bits + (8 * (int64_t)entry->value_bytes);
    return BATON_OK;
}

/* Goes along a queue from `*at`, and stops at its end or at the first watch that must wait. */
static baton_result take(bt_selection *selection, uint32_t *at, int64_t *account_bits) {
    while (*at >= BT_QUEUE_NONE) {
        bt_watch *watch = &selection->watches->all.items[*at];
        uint32_t next = watch->next;
        bt_entry entry;
        if (!describe(selection, watch, &entry)) {
            bt_watches_rest(selection->watches, *at);
        } else if (*account_bits <= 0) {
            break;
        } else {
            BT_TRY(stage(selection, watch, &entry, account_bits));
        }
        *at = next;
    }
    return BATON_OK;
}

static void pass_on_credit(int64_t *from_bits, int64_t *to_bits) {
    if (*from_bits <= 0) return;
    *to_bits += *from_bits;
    *from_bits = 0;
}

static baton_result take_optional(bt_selection *selection) {
    const bt_watch *heads = selection->watches->all.items;
    uint32_t arrival = heads[BT_QUEUE_ARRIVALS].next;
    uint32_t update = heads[BT_QUEUE_UPDATES].next;
    selection->update_bits += selection->share_bits / UPDATE_PARTS;
    selection->arrival_bits += selection->share_bits - (selection->share_bits / UPDATE_PARTS);
    int64_t credit_bits = selection->arrival_bits + selection->update_bits;

    BT_TRY(take(selection, &arrival, &selection->arrival_bits));
    pass_on_credit(&selection->arrival_bits, &selection->update_bits);
    BT_TRY(take(selection, &update, &selection->update_bits));
    pass_on_credit(&selection->update_bits, &selection->arrival_bits);
    BT_TRY(take(selection, &arrival, &selection->arrival_bits));

    selection->optional_bits = credit_bits - selection->arrival_bits - selection->update_bits;
    selection->arrival_bits = BT_MIN(selection->arrival_bits, 0);
    selection->frame->header.complete = arrival == BT_QUEUE_ARRIVALS;
    selection->frame->header.current = update == BT_QUEUE_UPDATES;
    if (update != BT_QUEUE_UPDATES) bt_watches_rotate(selection->watches, update);
    return BATON_OK;
}

static uint64_t order_of(const bt_entry *entry) {
    bool placed = entry->kind == BT_ENTRY_DEPARTURE || entry->kind == BT_ENTRY_UPDATE;
    uint64_t group = ((uint64_t)entry->type->rank * BT_ENTRY_KINDS) + entry->kind;
    return (group * BT_SERIAL_LIMIT) + (placed ? entry->place : bt_id_serial(entry->id));
}

static baton_result put_in_order(bt_selection *selection) {
    size_t count = selection->chosen.count;
    if (!BT_RESERVE(selection->allocator, selection->order, 2 * count) ||
        !BT_RESERVE(selection->allocator, selection->frame->entries, count)) {
        return BATON_ERROR_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        selection->order.items[i] = (bt_sort_item){order_of(&selection->chosen.items[i]), i};
    }
    const bt_sort_item *sorted = bt_sort(selection->order.items, count);
    for (size_t i = 0; i < count; i++) {
        selection->frame->entries.items[i] = selection->chosen.items[sorted[i].index];
    }
    selection->frame->entries.count = count;
    return BATON_OK;
}

baton_result bt_selection_fill(bt_selection *selection, size_t budget_bytes) {
    selection->chosen.count = 0;
    bt_writer_reset(&selection->values);

    uint32_t urgent = selection->watches->all.items[BT_QUEUE_URGENT].next;
    int64_t unlimited_bits = INT64_MAX;
    BT_TRY(take(selection, &urgent, &unlimited_bits));
    selection->urgent_bits = HEADER_BITS + (INT64_MAX - unlimited_bits);

    int64_t budget_bits = 8 * (int64_t)BT_MIN(budget_bytes, UINT32_MAX);
    int64_t least_bits = BT_MAX(budget_bits / LEAST_PARTS, 8);
    selection->share_bits = BT_MAX(budget_bits - selection->urgent_bits, least_bits);
    BT_TRY(take_optional(selection));
    return put_in_order(selection);
}

/* The correction is bounded, so that what is urgent cannot run up a debt, nor a burst be saved. */
void bt_selection_settle(bt_selection *selection, size_t frame_bytes) {
    const bt_frame_header *header = &selection->frame->header;
    if (header->complete && header->current) return;
    int64_t unspent_bits =
        selection->urgent_bits + selection->optional_bits - (8 * (int64_t)frame_bytes);
    int64_t *account_bits = header->complete ? &selection->update_bits : &selection->arrival_bits;
    unspent_bits =
        BT_MIN(unspent_bits, BT_MIN(selection->share_bits, selection->optional_bits) / 2);
    *account_bits += BT_MAX(unspent_bits, -selection->optional_bits);
}
