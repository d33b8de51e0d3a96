/* Numbers a stream's frames, decides how each travels, and commits those that the receiver has.
 *
 * An unreliable frame is kept until an acknowledgement says whether it came. A reliable one is
 * sure to come, so it is committed as it is written; the unreliable ones still in doubt are then
 * left out of the baseline, at both ends. An acknowledged frame is committed just before the next
 * is written, which will read the same memory. */
#include "replicate/sender.h"

#include "base/error.h"
#include "base/numbers.h"
#include "replicate/ack.h"
#include "replicate/billing.h"
#include "replicate/census.h"
#include "replicate/delivery.h"
#include "replicate/entries.h"
#include "replicate/explaining.h"
#include "replicate/judging.h"
#include "replicate/selection.h"
#include "world/checksum.h"
#include "world/receiving.h"

enum {
    PREFETCHED_BYTES = 6144,
    UNTRIED_LANE_BITS = 12 /* What a lane is expected to cost before any has been sent. */
};

struct bt_sender {
    const baton_allocator *allocator;
    size_t max_unreliable_bytes;
    bt_baseline baseline;
    bt_watches watches;
    bt_interest interest;
    bt_convoy convoy;
    bt_selection selection;
    bt_queue in_doubt; /* Every frame after the baseline's. */
    size_t entries_in_doubt;
    size_t frame_bytes, frame_entities;

    uint64_t first_number;
    uint64_t acknowledged_end; /* One past the newest frame that was acknowledged. */
    uint64_t reliable_end;     /* Frames go reliably until `acknowledged_end` reaches this. */
    uint64_t acknowledged_tick;
    bool joined; /* A complete frame has been written. */
    /* Of the newest frames, by number. */
    bool taken[BT_MAX_UNACKNOWLEDGED];
    bt_frame_stamp stamps[BT_MAX_UNACKNOWLEDGED];
};

static baton_result start(bt_sender *sender, const bt_sender_config *config) {
    const bt_layout *layout = bt_world_layout(config->survey->world);
    bt_audience audience = {config->mirror, config->mirror ? 0 : config->viewer};
    sender->interest = (bt_interest){.survey = config->survey, .watches = &sender->watches};
    sender->convoy = (bt_convoy){.interest = &sender->interest,
                                 .baseline = &sender->baseline,
                                 .in_doubt = &sender->in_doubt};
    BT_TRY(bt_watches_start(&sender->watches, sender->allocator, config->survey->world, audience,
                            config->first_number));
    BT_TRY(bt_baseline_start(&sender->baseline, sender->allocator, layout, config->first_number));
    sender->selection =
        (bt_selection){.watches = &sender->watches,
                       .interest = &sender->interest,
                       .baseline = &sender->baseline,
                       .convoy = &sender->convoy,
                       .tunings = bt_allocate(sender->allocator, (size_t)layout->field_count + 1,
                                              sizeof(bt_tuning)),
                       .resumes = config->resumes};
    if (!sender->selection.tunings) return BATON_ERROR_MEMORY;
    for (uint32_t id = 1; id <= layout->field_count; id++) {
        sender->selection.tunings[id].bits =
            layout->field_by_id[id]->shape.lane_count * UNTRIED_LANE_BITS;
    }
    return BATON_OK;
}

baton_result bt_sender_create(const bt_sender_config *config, bt_sender **sender) {
    *sender = NULL;
    bt_sender *made = bt_allocate(config->survey->allocator, 1, sizeof *made);
    if (!made) return BATON_ERROR_MEMORY;
    made->allocator = config->survey->allocator;
    made->max_unreliable_bytes = config->max_unreliable_bytes;
    made->first_number = made->acknowledged_end = config->first_number;
    baton_result result = start(made, config);
    if (result != BATON_OK) {
        bt_sender_destroy(made);
        return result;
    }
    *sender = made;
    return BATON_OK;
}

void bt_sender_destroy(bt_sender *sender) {
    if (!sender) return;
    bt_free(sender->allocator, sender->selection.tunings);
    bt_free(sender->allocator, sender->selection.queued_ticks.items);
    bt_convoy_free(&sender->convoy);
    bt_interest_free(&sender->interest);
    bt_watches_free(&sender->watches);
    bt_baseline_free(&sender->baseline);
    bt_queue_free(sender->allocator, &sender->in_doubt);
    bt_free(sender->allocator, sender);
}

static baton_result commit_acknowledged(bt_sender *sender) {
    for (uint64_t number = sender->watches.next_number - sender->in_doubt.count;
         number < sender->acknowledged_end; number++) {
        bt_outcome outcome = bt_kept_outcome(bt_queue_first(&sender->in_doubt));
        if (sender->taken[number % BT_MAX_UNACKNOWLEDGED])
            BT_TRY(bt_convoy_commit(&sender->convoy, &outcome));
        sender->entries_in_doubt -= outcome.entry_count + outcome.header.riders;
        bt_queue_pop(&sender->in_doubt);
    }
    return BATON_OK;
}

void bt_sender_prefetch(const bt_sender *sender) {
    bt_prefetch(sender, offsetof(bt_sender, stamps));
}

static void prefetch_start(const void *start, size_t bytes) {
    if (start) bt_prefetch(start, BT_MIN(bytes, PREFETCHED_BYTES));
}

void bt_sender_prefetch_more(const bt_sender *sender) {
    const bt_interest *interest = &sender->interest;
    const bt_layout *layout = sender->baseline.layout;
    prefetch_start(bt_queue_first(&sender->in_doubt), sender->in_doubt.bytes);
    prefetch_start(sender->baseline.tables, layout->type_count * sizeof(bt_table));
    prefetch_start(sender->selection.tunings, 4 * sizeof(bt_tuning));
    prefetch_start(sender->watches.pending.items, sender->watches.pending.count * sizeof(uint32_t));
    for (size_t i = 0; i < sender->convoy.platoons.count; i++) {
        const bt_platoon *platoon = &sender->convoy.platoons.items[i];
        prefetch_start(platoon->riders.items, platoon->riders.count * sizeof(bt_rider));
    }
    prefetch_start(interest->borderline.items, interest->borderline.count * sizeof(bt_borderline));
    prefetch_start(interest->viewpoints.all.items, 1);
    prefetch_start(interest->polled.items, 1);
    prefetch_start(interest->record, sizeof(bt_row) + 64);
    bt_prefetch(&sender->stamps[sender->watches.next_number % BT_MAX_UNACKNOWLEDGED], 1);
}

baton_result bt_sender_observe(bt_sender *sender, bt_draft *draft) {
    BT_TRY(commit_acknowledged(sender));
    BT_TRY(bt_interest_observe(&sender->interest, &draft->search));
    return bt_convoy_advance(&sender->convoy, &draft->search.runs);
}

/* Besides a join and a large frame: arrivals that the budget could not bear to repeat, a frame
 * after so many losses that an acknowledgement could not list them, and one too many to keep. */
static bool must_arrive(const bt_sender *sender, const bt_frame *frame) {
    return !sender->joined || sender->frame_bytes > sender->max_unreliable_bytes ||
           !frame->header.complete || sender->selection.arrivals.bits < 0 ||
           sender->in_doubt.count == BT_UNRELIABLE_WINDOW ||
           sender->entries_in_doubt + frame->entries.count + frame->header.riders >
               BT_MAX_ENTRIES_IN_DOUBT;
}

static baton_result send_unreliably(bt_sender *sender, const bt_frame *frame) {
    sender->entries_in_doubt += frame->entries.count + frame->header.riders;
    return bt_frame_keep(frame, &sender->in_doubt);
}

static baton_result send_reliably(bt_sender *sender, bt_draft *draft) {
    sender->entries_in_doubt = 0;
    bt_queue_clear(&sender->in_doubt);
    bt_outcome outcome = bt_frame_outcome(&draft->frame);
    BT_TRY(bt_convoy_commit(&sender->convoy, &outcome));
    if (!sender->joined && outcome.header.complete) {
        /* No later frame is likely to need as much memory as the join did. */
        sender->joined = true;
        sender->selection.resumes = false;
        bt_draft_shrink(draft);
    }
    return BATON_OK;
}

/* Lists the arrivals that wait. The viewer may keep those from an earlier stream, so from now on it
 * must be told if one leaves. The draft's order has room for twice the pending watches. */
static void take_census(bt_watches *watches, bt_draft *draft, bt_writer *writer) {
    draft->order.count = 0;
    for (size_t i = 0; i < watches->pending.count; i++) {
        bt_watch *watch = &watches->all.items[watches->pending.items[i]];
        if (watch->state != BT_WATCH_ARRIVING || watch->turn == 0) continue;
        watch->told = true;
        draft->order.items[draft->order.count++].key = watch->id;
    }
    size_t before = writer->length;
    bt_census_write(&draft->order, writer);
    bt_bill *bill = draft->coding.bill;
    if (bill) bt_bill_add(bill, BT_ITEM_FRAME, 8 * (uint64_t)(writer->length - before), 0);
}

static baton_result compose(bt_sender *sender, bt_draft *draft, uint64_t tick, size_t budget_bytes,
                            bt_writer *writer) {
    const bt_watches *watches = &sender->watches;
    const baton_world *world = sender->interest.survey->world;
    draft->frame.header =
        (bt_frame_header){.number = watches->next_number,
                          .tick = tick,
                          .next_serial = watches->audience.mirror ? bt_world_next_serial(world) : 0,
                          .revision = watches->revision,
                          .round = sender->convoy.round};
    sender->selection.opens = watches->next_number == sender->first_number;
    BT_TRY(bt_selection_fill(&sender->selection, draft, budget_bytes));
    size_t start_bytes = writer->length;
    BT_TRY(bt_frame_write(&draft->frame, &sender->convoy, sender->selection.tunings, &draft->coding,
                          writer));
    if (sender->selection.opens && !draft->frame.header.complete) {
        take_census(&sender->watches, draft, writer);
    }
    bt_write_bytes(writer, draft->values.data, draft->values.length);
    if (writer->failed) return BT_FAIL(BATON_ERROR_MEMORY, "there is no room for a frame.");
    if (draft->coding.bill) {
        bt_reader values = bt_reader_over(draft->values.data, draft->values.length);
        bt_frame_bill_values(&draft->frame, values, draft->coding.bill);
    }
    sender->frame_bytes = writer->length - start_bytes;
    sender->frame_entities = draft->coding.carried;
    return BATON_OK;
}

baton_result bt_sender_write(bt_sender *sender, bt_draft *draft, uint64_t tick, size_t budget_bytes,
                             bt_writer *frame, bt_delivery *delivery) {
    *delivery = BT_DELIVER_NOTHING;
    uint64_t number = sender->watches.next_number;
    BT_ASSERT(number == sender->first_number || tick > sender->selection.last_tick);
    BT_TRY(bt_sender_observe(sender, draft));
    if (number - sender->acknowledged_end == BT_MAX_UNACKNOWLEDGED) return BATON_OK;

    BT_TRY(compose(sender, draft, tick, budget_bytes, frame));
    sender->stamps[number % BT_MAX_UNACKNOWLEDGED] =
        (bt_frame_stamp){tick, sender->watches.revision};
    sender->watches.next_number++;
    if (must_arrive(sender, &draft->frame)) sender->reliable_end = number + 1;
    bt_selection_settle(&sender->selection, sender->frame_bytes);

    bool reliable = sender->acknowledged_end < sender->reliable_end;
    BT_TRY(reliable ? send_reliably(sender, draft) : send_unreliably(sender, &draft->frame));
    *delivery = reliable ? BT_DELIVER_RELIABLY : BT_DELIVER_UNRELIABLY;
    return BATON_OK;
}

void bt_sender_read_ack(bt_sender *sender, bt_reader *reader) {
    bt_ack ack = bt_ack_read(reader);
    if (ack.next_number > sender->watches.next_number) bt_reader_fail(reader);
    if (reader->failed || ack.next_number <= sender->acknowledged_end) return;

    uint64_t first_in_doubt = sender->watches.next_number - sender->in_doubt.count;
    for (uint64_t number = BT_MAX(first_in_doubt, sender->acknowledged_end);
         number < ack.next_number; number++) {
        sender->taken[number % BT_MAX_UNACKNOWLEDGED] = bt_ack_took(&ack, number);
    }
    sender->acknowledged_end = ack.next_number;
    sender->acknowledged_tick = sender->stamps[(ack.next_number - 1) % BT_MAX_UNACKNOWLEDGED].tick;
}

uint64_t bt_sender_acknowledged_tick(const bt_sender *sender) {
    return sender->acknowledged_tick;
}

uint64_t bt_sender_next_number(const bt_sender *sender) {
    return sender->watches.next_number;
}

size_t bt_sender_waiting_arrivals(const bt_sender *sender) {
    return sender->selection.arrivals.waiting;
}

size_t bt_sender_frame_bytes(const bt_sender *sender) {
    return sender->frame_bytes;
}

size_t bt_sender_frame_entities(const bt_sender *sender) {
    return sender->frame_entities;
}

size_t bt_sender_frame_riders(const bt_sender *sender) {
    return sender->convoy.rider_count;
}

bt_relevance bt_sender_relevance(const bt_sender *sender, baton_entity entity) {
    const bt_watches *watches = &sender->watches;
    const bt_row *row = bt_world_row(sender->interest.survey->world, entity);
    const bt_watch *watch = &watches->all.items[bt_watches_find(watches, entity)];
    bool waits =
        watch->turn > 0 && watch->row == row && bt_watch_has_news(watches->audience, watch);
    return waits ? BT_RELEVANT_WAITING : bt_explain(&sender->interest, row);
}

uint64_t bt_sender_audience(const bt_sender *sender, const bt_row *row) {
    return bt_interest_audience(&sender->interest, row);
}

void bt_sender_explain(const bt_sender *sender, const bt_row *row, uint64_t fields,
                       baton_view_reason *reason) {
    reason->state = BATON_VIEW_WITHHELD;
    if (!bt_find_rule(&sender->interest, row, reason)) return;
    bt_sent_frames frames = {.stamps = sender->stamps,
                             .first = sender->first_number,
                             .acknowledged_end = sender->acknowledged_end,
                             .committed_end = sender->watches.next_number - sender->in_doubt.count};
    bt_trace_delivery(&sender->selection, &frames, row, fields, reason);
}

/* What has been spawned since the last round is taken to be in view if the rules would show it. */
static bool is_in_view(void *interest, const bt_row *row) {
    const bt_audience audience = ((const bt_interest *)interest)->watches->audience;
    return audience.mirror ||
           (!bt_type_is_private(row->type) && bt_explain(interest, row) == BT_RELEVANT);
}

uint64_t bt_sender_checksum(bt_sender *sender) {
    bt_checksum_scope scope = {.every_field = sender->watches.audience.mirror,
                               .viewer = sender->watches.audience.viewer,
                               .own_types = true,
                               .accepts = is_in_view,
                               .context = &sender->interest};
    return bt_world_checksum(sender->interest.survey->world, &scope);
}
