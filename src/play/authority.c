/* The host's steps of predicted entities. A tick has as many rounds as any player has inputs due.
 */
#include "play/state.h"
#include "session/state.h"
#include "world/hosting.h"
#include "world/receiving.h"

/* An heir's world is now its mirror, which lacks the last of its own input. */
void bt_authority_follow_role(bt_play *play) {
    bt_prediction *prediction = play->prediction;
    const baton_session *session = play->session;
    uint64_t term = session->host ? session->proof.line.term : 0;
    if (term == prediction->term) return;
    prediction->term = term;
    bt_feeds_free(play->allocator, &prediction->feeds);
    prediction->rounds = prediction->round = 0;
    prediction->walk.active = prediction->uncovered = prediction->has_truth = false;
    prediction->at = prediction->log.newest;
    prediction->scope.owner = session->self.player;
    if (!term || !prediction->correcting) return;
    if (bt_snapshot_save(&prediction->scope, &prediction->truth) == BATON_OK) {
        prediction->at = bt_prediction_acknowledged(prediction, &prediction->truth);
        bt_snapshot_restore_regions(&prediction->scope,
                                    &prediction->ring[prediction->at % BT_PREDICTED_TICKS]);
    }
}

void bt_authority_advance(bt_play *play) {
    bt_prediction *prediction = play->prediction;
    prediction->own_due = prediction->log.newest - prediction->at;
    prediction->at = prediction->log.newest;
    uint32_t most_due = bt_feeds_plan(&prediction->feeds, play->session);
    prediction->rounds = BT_MAX(BT_MAX(most_due, (uint32_t)prediction->own_due), 1);
    prediction->round = 0;
    prediction->walk.active = false;
}

static bool is_awaited(const baton_session *session, baton_player player) {
    return player && bt_is_after_takeover(session) &&
           bt_books_number(&session->books, bt_books_seat_of_player(&session->books, player),
                           BT_SEAT_PRESENT);
}

/* False if it has no step in this round. */
static bool begin_step(bt_play *play, const bt_row *row, baton_event *event) {
    const bt_prediction *prediction = play->prediction;
    const bt_feed *feed = bt_feeds_find(&prediction->feeds, row->owner);
    uint64_t round = prediction->round;
    if (row->owner && row->owner == play->session->self.player) {
        if (round > prediction->own_due) return false;
        bt_predicted_step_begin(play, row, &prediction->log,
                                prediction->at - prediction->own_due + round, event);
    } else if (feed && !feed->idles) {
        if (round > feed->due) return false;
        bt_predicted_step_begin(play, row, &feed->log, feed->applied - feed->due + round, event);
    } else {
        if (round > 1 || (!feed && is_awaited(play->session, row->owner))) return false;
        bt_predicted_step_begin(play, row, NULL, 0, event);
    }
    return true;
}

bool bt_authority_take_step(bt_play *play, baton_event *event) {
    bt_prediction *prediction = play->prediction;
    while (prediction->walk.active || prediction->round < prediction->rounds) {
        if (!prediction->walk.active) {
            prediction->round++;
            prediction->spawns = 0;
            for (size_t i = 0; i < prediction->feeds.all.count; i++)
                prediction->feeds.all.items[i].spawns = 0;
            bt_walk_begin(&prediction->walk, &prediction->scope);
        }
        const bt_row *row = bt_walk_next(&prediction->walk, &prediction->scope);
        if (row && begin_step(play, row, event)) return true;
    }
    prediction->first_run = prediction->at;
    if (prediction->correcting) {
        prediction->correcting = false;
        bt_offsets_absorb(&prediction->offsets, &prediction->scope, &prediction->present,
                          play->session->now_us);
    }
    return false;
}

/* It comes last, so that what was spawned or given away in this tick has its new owner's number. */
void bt_authority_end_tick(bt_play *play) {
    const bt_prediction *prediction = play->prediction;
    for (size_t i = 0; i < prediction->scope.types.count; i++) {
        const bt_type *type = prediction->scope.types.items[i];
        for (bt_row *row = bt_world_first_row(play->world, type); row; row = row->next) {
            const bt_feed *feed = bt_feeds_find(&prediction->feeds, row->owner);
            int64_t number = feed ? (int64_t)feed->applied : 0;
            if (!feed && row->owner != play->session->self.player &&
                is_awaited(play->session, row->owner)) {
                continue;
            }
            (void)bt_field_set_lanes(play->world, row, type->last_input, &number);
        }
    }
}
