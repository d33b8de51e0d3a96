/* Numbers a stream's frames, decides how each travels, and commits those that the receiver has.
 *
 * An unreliable frame is kept until an acknowledgement says whether it came. A reliable one is
 * sure to come, so it is committed as it is written; the unreliable ones still in doubt are then
 * left out of the baseline, at both ends. */
#include "replicate/sender.h"

#include "base/error.h"
#include "replicate/ack.h"
#include "replicate/selection.h"
#include "world/checksum.h"
#include "world/receiving.h"

struct bt_sender {
    const baton_allocator *allocator;
    size_t max_unreliable_bytes;
    bt_baseline baseline;
    bt_watches watches;
    bt_selection selection;
    bt_frame frame;
    bt_queue in_doubt; /* Every frame after the baseline's. */
    size_t entries_in_doubt;

    uint64_t first_number, next_number;
    uint64_t acknowledged_end; /* One past the newest frame that was acknowledged. */
    uint64_t reliable_end;     /* Frames go reliably until `acknowledged_end` reaches this. */
    uint64_t acknowledged_tick;
    uint64_t ticks[BT_MAX_UNACKNOWLEDGED]; /* Of the newest frames, by number. */
    bool joined;                           /* A complete frame has been written. */
};

static baton_result start(bt_sender *sender, const bt_sender_config *config) {
    const bt_layout *layout = bt_world_layout(config->world);
    bt_audience audience = {config->mirror, config->mirror ? 0 : config->viewer};
    double radius = config->mirror ? 0 : config->interest_radius;
    BT_TRY(bt_baseline_start(&sender->baseline, config->allocator, layout, config->first_number));
    BT_TRY(bt_frame_start(&sender->frame, config->allocator, layout));
    BT_TRY(bt_watches_start(&sender->watches, config->allocator, config->world, audience, radius));
    return bt_selection_start(&sender->selection, &sender->watches, &sender->baseline,
                              &sender->frame);
}

baton_result bt_sender_create(const bt_sender_config *config, bt_sender **sender) {
    *sender = NULL;
    bt_sender *made = bt_allocate(config->allocator, 1, sizeof *made);
    if (!made) return BATON_ERROR_MEMORY;
    made->allocator = config->allocator;
    made->max_unreliable_bytes = config->max_unreliable_bytes;
    made->first_number = made->next_number = made->acknowledged_end = config->first_number;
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
    bt_selection_free(&sender->selection);
    bt_watches_free(&sender->watches);
    bt_frame_free(&sender->frame);
    bt_baseline_free(&sender->baseline);
    bt_queue_free(sender->allocator, &sender->in_doubt);
    bt_free(sender->allocator, sender);
}

baton_result bt_sender_observe(bt_sender *sender) {
    return bt_watches_observe(&sender->watches, sender->next_number);
}

static baton_result commit(bt_sender *sender, const bt_outcome *outcome) {
    BT_TRY(bt_baseline_commit(&sender->baseline, outcome));
    bt_watches_commit(&sender->watches, outcome);
    return BATON_OK;
}

/* Besides a join and a large frame: arrivals that the budget could not bear to repeat, a frame
 * after so many losses that an acknowledgement could not list them, and one too many to keep. */
static bool must_arrive(const bt_sender *sender, size_t frame_bytes) {
    return !sender->joined || frame_bytes > sender->max_unreliable_bytes ||
           !sender->frame.header.complete || sender->selection.arrival_bits < 0 ||
           sender->in_doubt.count == BT_UNRELIABLE_WINDOW ||
           sender->entries_in_doubt + sender->frame.entries.count > BT_MAX_ENTRIES_IN_DOUBT;
}

static baton_result send_unreliably(bt_sender *sender) {
    sender->entries_in_doubt += sender->frame.entries.count;
    return bt_frame_keep(&sender->frame, &sender->in_doubt);
}

static baton_result send_reliably(bt_sender *sender) {
    sender->entries_in_doubt = 0;
    bt_queue_clear(&sender->in_doubt);
    bt_outcome outcome = bt_frame_outcome(&sender->frame);
    BT_TRY(commit(sender, &outcome));
    if (!sender->joined && outcome.header.complete) {
        /* No later frame is likely to need as much memory as the join did. */
        sender->joined = true;
        bt_frame_shrink(&sender->frame);
        bt_selection_shrink(&sender->selection);
    }
    return BATON_OK;
}

static baton_result compose(bt_sender *sender, uint64_t tick, size_t budget_bytes,
                            bt_writer *writer) {
    /* The watches point at rows, so they must never lag behind the world. */
    BT_TRY(bt_sender_observe(sender));
    const bt_watches *watches = &sender->watches;
    bt_frame_clear(&sender->frame);
    sender->frame.header = (bt_frame_header){
        .number = sender->next_number,
        .tick = tick,
        .next_serial = watches->audience.mirror ? bt_world_next_serial(watches->world) : 0,
        .revision = watches->revision};
    BT_TRY(bt_selection_fill(&sender->selection, budget_bytes));
    return bt_frame_write(&sender->frame, &sender->baseline, watches->audience,
                          sender->selection.values.data, writer);
}

baton_result bt_sender_write(bt_sender *sender, uint64_t tick, size_t budget_bytes,
                             bt_writer *frame, bt_delivery *delivery) {
    *delivery = BT_DELIVER_NOTHING;
    uint64_t number = sender->next_number;
    BT_ASSERT(number == sender->first_number ||
              tick > sender->ticks[(number - 1) % BT_MAX_UNACKNOWLEDGED]);
    if (number - sender->acknowledged_end == BT_MAX_UNACKNOWLEDGED) return BATON_OK;

    size_t start_bytes = frame->length;
    BT_TRY(compose(sender, tick, budget_bytes, frame));
    size_t frame_bytes = frame->length - start_bytes;
    sender->ticks[number % BT_MAX_UNACKNOWLEDGED] = tick;
    sender->next_number++;
    if (must_arrive(sender, frame_bytes)) sender->reliable_end = sender->next_number;
    bt_selection_settle(&sender->selection, frame_bytes);

    bool reliable = sender->acknowledged_end < sender->reliable_end;
    BT_TRY(reliable ? send_reliably(sender) : send_unreliably(sender));
    *delivery = reliable ? BT_DELIVER_RELIABLY : BT_DELIVER_UNRELIABLY;
    return BATON_OK;
}

baton_result bt_sender_read_ack(bt_sender *sender, bt_reader *reader) {
    bt_ack ack = bt_ack_read(reader);
    if (ack.next_number > sender->next_number) bt_reader_fail(reader);
    if (reader->failed || ack.next_number <= sender->acknowledged_end) return BATON_OK;

    sender->acknowledged_end = ack.next_number;
    sender->acknowledged_tick = sender->ticks[(ack.next_number - 1) % BT_MAX_UNACKNOWLEDGED];
    while (sender->in_doubt.count > 0) {
        bt_outcome outcome = bt_kept_outcome(bt_queue_first(&sender->in_doubt));
        if (outcome.header.number >= ack.next_number) break;
        if (bt_ack_took(&ack, outcome.header.number)) BT_TRY(commit(sender, &outcome));
        sender->entries_in_doubt -= outcome.entry_count;
        bt_queue_pop(&sender->in_doubt);
    }
    return BATON_OK;
}

uint64_t bt_sender_acknowledged_tick(const bt_sender *sender) {
    return sender->acknowledged_tick;
}

uint64_t bt_sender_next_number(const bt_sender *sender) {
    return sender->next_number;
}

static bool is_in_view(void *watches, const bt_row *row) {
    return bt_watches_in_view(watches, row->id);
}

uint64_t bt_sender_checksum(bt_sender *sender) {
    bt_watches *watches = &sender->watches;
    bt_checksum_scope scope = {.every_field = watches->audience.mirror,
                               .viewer = watches->audience.viewer,
                               .own_types = true,
                               .accepts = watches->interest.radius > 0 ? is_in_view : NULL,
                               .context = watches};
    return bt_world_checksum(watches->world, &scope);
}
