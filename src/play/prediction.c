/* The owner's half. Frames are differences from what the host last said, so that is put back before
 * each one, and compared afterwards with what was predicted for the same input. */
#include "base/error.h"
#include "play/state.h"
#include "session/courier.h"
#include "session/state.h"

enum {
    MAX_INPUT_MESSAGE_BYTES = 1000
};

baton_result bt_prediction_start(bt_play *play) {
    bt_prediction *prediction = play->prediction =
        bt_allocate(play->allocator, 1, sizeof *prediction);
    if (!prediction) return BATON_ERROR_MEMORY;
    BT_TRY(bt_scope_start(&prediction->scope, play->allocator, play->world, BATON_MODE_PREDICTED));
    return bt_input_log_start(&prediction->log, play->allocator, &play->layout->input);
}

void bt_prediction_free(bt_play *play) {
    bt_prediction *prediction = play->prediction;
    if (!prediction) return;
    const baton_allocator *allocator = play->allocator;
    for (size_t i = 0; i < BT_PREDICTED_TICKS; i++)
        bt_free(allocator, prediction->ring[i].words.items);
    bt_free(allocator, prediction->truth.words.items);
    bt_free(allocator, prediction->present.words.items);
    bt_free(allocator, prediction->offsets.items);
    bt_free(allocator, prediction->log.slots);
    bt_feeds_free(allocator, &prediction->feeds);
    bt_scope_free(&prediction->scope);
    bt_free(allocator, prediction);
}

/* The world may no longer be what frames build on, so the stream starts again. */
static bool succeeds(bt_play *play, baton_result result) {
    if (result == BATON_OK) return true;
    play->session->short_of_memory = true;
    play->prediction->has_truth = play->prediction->correcting = play->prediction->walk.active =
        false;
    bt_follower_detach(play->session);
    return false;
}

void bt_prediction_uncover(bt_play *play) {
    bt_prediction *prediction = play->prediction;
    if (prediction->uncovered) return;
    prediction->uncovered = true;
    prediction->walk.active = false;
    if (!prediction->has_truth) return;
    if (!prediction->correcting) {
        prediction->notices = bt_world_notice_count(play->world);
        if (!succeeds(play, bt_snapshot_save(&prediction->scope, &prediction->present))) return;
    }
    prediction->correcting =
        succeeds(play, bt_snapshot_restore_rows(&prediction->scope, &prediction->truth));
}

/* A number that is not among those sent lately is another process's, or a first one is on its way.
 */
static uint64_t last_input_of(const bt_prediction *prediction, int64_t stamp) {
    uint64_t newest = prediction->log.newest;
    uint64_t least =
        BT_MAX(prediction->owned_since, newest - BT_MIN(newest, BT_PREDICTED_TICKS - 1));
    return (uint64_t)stamp > newest ? least : BT_MAX((uint64_t)stamp, least);
}

static uint64_t last_input_in(const bt_prediction *prediction, const bt_saved_row *saved) {
    return last_input_of(prediction, bt_saved_cell(saved, saved->type->last_input)->integer);
}

uint64_t bt_prediction_acknowledged(const bt_prediction *prediction, const bt_snapshot *truth) {
    uint64_t least = prediction->log.newest;
    for (const bt_saved_row *saved = NULL; (saved = bt_snapshot_next(truth, saved));) {
        uint64_t last = last_input_in(prediction, saved);
        least = BT_MIN(least, last);
    }
    return least;
}

/* How the truth differs from what was predicted. */
typedef struct verdict {
    bool wrong;      /* In an entity that both have. */
    bool gained;     /* It has one that was not predicted, */
    uint64_t lost;   /* or lacks this many that were: */
    uint64_t unmade; /* these of them spawns that the host has not told of. */
} verdict;

static verdict judge(const bt_prediction *prediction, uint64_t acknowledged) {
    const bt_snapshot *truth = &prediction->truth;
    verdict found = {0};
    const bt_snapshot *guess = NULL;
    const bt_saved_row *cursor = NULL;
    for (const bt_saved_row *saved = NULL; (saved = bt_snapshot_next(truth, saved));) {
        const bt_snapshot *then =
            &prediction->ring[last_input_in(prediction, saved) % BT_PREDICTED_TICKS];
        if (then != guess) cursor = bt_snapshot_next(guess = then, NULL);
        const bt_saved_row *guessed = bt_snapshot_seek(guess, &cursor, saved->type, saved->id);
        found.gained = found.gained || !guessed;
        found.wrong = found.wrong || (guessed && bt_saved_differences(saved, guessed) &
                                                     ~bt_unstepped_fields(saved->type));
    }
    guess = &prediction->ring[acknowledged % BT_PREDICTED_TICKS];
    cursor = bt_snapshot_next(truth, NULL);
    for (const bt_saved_row *saved = NULL; (saved = bt_snapshot_next(guess, saved));) {
        if (bt_snapshot_seek(truth, &cursor, saved->type, saved->id)) continue;
        found.lost++;
        found.unmade += bt_saved_cell(saved, saved->type->last_input)->integer == 0 &&
                        !bt_world_row(prediction->scope.world, saved->id);
    }
    return found;
}

static void finish_correction(bt_play *play) {
    bt_prediction *prediction = play->prediction;
    prediction->correcting = false;
    bt_world_net_notices(play->world, prediction->notices, BATON_MODE_PREDICTED);
    bt_offsets_absorb(&prediction->offsets, &prediction->scope, &prediction->present,
                      play->session->now_us);
}

/* Whether all that is wrong is that spawns have yet to find room in a frame. */
static bool is_only_late(const baton_session *session, verdict found) {
    return !found.wrong && !found.gained && found.lost == found.unmade &&
           session->follower.complete_tick != session->shown.tick;
}

static void note_correction(baton_prediction_status *status, uint64_t depth) {
    status->corrections++;
    status->last_depth = (uint32_t)depth;
    status->max_depth = BT_MAX(status->max_depth, status->last_depth);
}

void bt_prediction_cover(bt_play *play) {
    bt_prediction *prediction = play->prediction;
    baton_session *session = play->session;
    if (!prediction->uncovered || session->candidacy.stage == BT_CANDIDACY_WON) return;
    bool was_level = prediction->correcting && prediction->at == prediction->log.newest;
    prediction->uncovered = false;
    prediction->scope.owner = session->self.player;
    if (!succeeds(play, bt_snapshot_save(&prediction->scope, &prediction->truth))) return;
    if (!prediction->has_truth) prediction->owned_since = prediction->log.newest;
    prediction->has_truth = true;
    uint64_t acknowledged = bt_prediction_acknowledged(prediction, &prediction->truth);
    verdict found = judge(prediction, acknowledged);
    bool right = !found.wrong && !found.gained && !found.lost;
    /* A new host may be behind the old one, at a guess that a correction has since replaced. */
    bool descends = acknowledged >= prediction->corrected_from;
    if (was_level && descends && (right || is_only_late(session, found))) {
        if (succeeds(play, bt_snapshot_restore_rows(&prediction->scope, &prediction->present))) {
            finish_correction(play);
        }
        return;
    }
    if (found.wrong) note_correction(&prediction->status, prediction->log.newest - acknowledged);
    prediction->status.withdrawn += found.unmade;
    prediction->at = prediction->corrected_from = acknowledged;
    bt_snapshot *start = &prediction->ring[acknowledged % BT_PREDICTED_TICKS];
    bt_snapshot_restore_regions(&prediction->scope, start);
    bool level = acknowledged == prediction->log.newest && prediction->correcting;
    if (succeeds(play, bt_snapshot_save(&prediction->scope, start)) && level)
        finish_correction(play);
}

/* Numbers start at the host's tick, and so above those of any earlier process. */
void bt_prediction_advance(bt_play *play) {
    bt_prediction *prediction = play->prediction;
    const baton_session *session = play->session;
    if (!prediction->log.newest) {
        prediction->at = prediction->log.newest = prediction->owned_since = session->ticker.tick;
    }
    bt_input_log_add(&prediction->log, bt_controllers_sample(&play->controllers));
    if (!session->host && !prediction->truth.row_words)
        prediction->owned_since = prediction->log.newest;
}

static void begin_round(bt_prediction *prediction) {
    prediction->at++;
    prediction->spawns = 0;
    bt_walk_begin(&prediction->walk, &prediction->scope);
    if (!prediction->truth.row_words) return;
    ++*(prediction->at > prediction->first_run ? &prediction->status.ticks
                                               : &prediction->status.rerun_ticks);
}

bool bt_prediction_take_step(bt_play *play, baton_event *event) {
    bt_prediction *prediction = play->prediction;
    if (!prediction->has_truth || prediction->uncovered) return false;
    while (prediction->walk.active || prediction->at < prediction->log.newest) {
        if (!prediction->walk.active) begin_round(prediction);
        const bt_row *row = bt_walk_next(&prediction->walk, &prediction->scope);
        if (!row) {
            prediction->first_run = BT_MAX(prediction->first_run, prediction->at);
            bt_snapshot *after = &prediction->ring[prediction->at % BT_PREDICTED_TICKS];
            if (!succeeds(play, bt_snapshot_save(&prediction->scope, after))) return false;
        } else if (row->owner && row->owner == prediction->scope.owner &&
                   last_input_of(prediction, bt_row_lane(row, row->type->last_input, 0)) <
                       prediction->at) {
            bt_predicted_step_begin(play, row, &prediction->log, prediction->at, event);
            return true;
        }
    }
    if (prediction->correcting) finish_correction(play);
    return false;
}

/* Each message has all that the host is not known to have applied. */
void bt_prediction_send(bt_play *play) {
    bt_prediction *prediction = play->prediction;
    baton_session *session = play->session;
    uint64_t newest = prediction->log.newest;
    if (!prediction->has_truth || prediction->sent == newest || !session->follower.streaming)
        return;
    prediction->sent = newest;
    uint64_t count = newest - bt_prediction_acknowledged(prediction, &prediction->truth);
    if (count == 0) return;
    uint64_t first =
        bt_input_log_reach(&prediction->log, newest - count + 1, MAX_INPUT_MESSAGE_BYTES);
    bt_writer *writer = bt_compose(session, (bt_message_kind)BT_PLAY_INPUT);
    bt_write_varint(writer, session->follower.welcome.number);
    bt_write_varint(writer, first);
    bt_bit_writer bits = {.bytes = writer};
    bt_write_number(&bits, newest - first);
    bt_run_write(&bits, &prediction->log, first, (size_t)(newest - first + 1));
    bt_finish_writing_bits(&bits);
    bt_post(session, session->follower.link, BT_CHANNEL_UNRELIABLE);
}
