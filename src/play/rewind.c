/* The calls of rewind.h. */
#include <baton/rewind.h>

#include "base/error.h"
#include "base/sized.h"
#include "play/state.h"
#include "play/strays.h"
#include "session/courier.h"
#include "session/state.h"
#include "world/receiving.h"

#include <baton/flow.h>

#include <inttypes.h>
#include <math.h>

enum {
    DEFAULT_REWIND_MS = 250,
    LONGEST_GAP = 4,  /* In sends, between two states that are blended. */
    REACH_US = 100000 /* Of drawing beyond the newest state. */
};

void bt_rewind_free(bt_rewind *rewind) {
    bt_history_free(&rewind->history);
    baton_world_destroy(rewind->past);
    rewind->past = NULL;
}

void bt_rewind_note_state(bt_play *play) {
    bt_rewind *rewind = &play->rewind;
    const bt_shown *shown = &play->session->shown;
    if (rewind->state_term != shown->term) rewind->states = 0;
    rewind->state_term = shown->term;
    rewind->state_ticks[rewind->states++ % BT_REMEMBERED_STATES] = shown->tick;
    if (!play->session->host) bt_rewind_free(rewind);
}

static uint64_t ticks_in_send(const baton_session *session) {
    return (session->rules.tick_rate_hz + session->rules.send_rate_hz - 1) /
           session->rules.send_rate_hz;
}

static double most_ticks(const bt_play *play) {
    uint32_t rewind_ms = play->config.rewind_ms ? play->config.rewind_ms : DEFAULT_REWIND_MS;
    return rewind_ms * (double)play->session->rules.tick_rate_hz / 1000;
}

static baton_result keep_history(bt_play *play) {
    bt_rewind *rewind = &play->rewind;
    const baton_session *session = play->session;
    if (!rewind->past || rewind->term != session->proof.line.term) {
        bt_rewind_free(rewind);
        rewind->term = session->proof.line.term;
        baton_world_config config = {.size = sizeof config,
                                     .schema = session->schema,
                                     .allocator = play->allocator,
                                     .max_entities = (uint32_t)session->rules.max_entities};
        size_t ticks = (size_t)most_ticks(play) + 2 + LONGEST_GAP * ticks_in_send(session);
        BT_TRY(bt_history_start(&rewind->history, &config, ticks));
        BT_TRY(baton_world_create(&config, &rewind->past));
    }
    return bt_history_note(&rewind->history, play->world, session->ticker.tick);
}

void bt_rewind_end_tick(bt_play *play) {
    if (!play->config.rewind || keep_history(play) == BATON_OK) return;
    bt_rewind_free(&play->rewind);
    play->session->short_of_memory = true;
}

static bt_sight present_sight(const bt_play *play) {
    const bt_rewind *rewind = &play->rewind;
    const baton_session *session = play->session;
    if (!rewind->states || rewind->state_term != session->shown.term) return (bt_sight){0};
    double drawn = bt_view_clock_drawn_tick(&session->smoother.clock, session->now_us);
    uint64_t oldest = rewind->states - BT_MIN(rewind->states, (uint64_t)BT_REMEMBERED_STATES);
    uint64_t at = rewind->states - 1;
    while (at > oldest && (double)rewind->state_ticks[(at - 1) % BT_REMEMBERED_STATES] > drawn)
        at--;
    uint64_t to = rewind->state_ticks[at % BT_REMEMBERED_STATES];
    uint64_t from = at > oldest ? rewind->state_ticks[(at - 1) % BT_REMEMBERED_STATES] : to;
    /* Nothing had changed since the last state, so this is as good as one. */
    if (session->smoother.still && drawn > (double)to) from = to = (uint64_t)drawn;
    if (to - from > LONGEST_GAP * ticks_in_send(session)) {
        to = BT_MIN(to, (uint64_t)fmax(drawn, 0) + ticks_in_send(session));
        from = to - BT_MIN(to, ticks_in_send(session));
    }
    double parts = fmin(fmax(drawn - (double)from, 0) * BT_SIGHT_PARTS, UINT32_MAX);
    return (bt_sight){to, (uint32_t)(to - from), .parts = (uint32_t)lround(fmin(parts, INT32_MAX))};
}

baton_result baton_request_timed(baton_session *session, const char *name, const void *data,
                                 size_t length, uint64_t *request) {
    bt_play *play;
    BT_TRY(bt_play_of(session, &play));
    uint8_t bytes[BT_MAX_STRAY_BYTES];
    bt_writer strays = bt_writer_over(bytes, sizeof bytes);
    bt_sight sight = present_sight(play);
    if (sight.to) bt_strays_write(&strays, &session->smoother, session->now_us);
    sight.strays = (bt_span){bytes, strays.length};
    return bt_outbox_add(session, name, (bt_span){data, length}, sight, request);
}

/* A round trip, and as far behind as the sender may be drawing after two lost states. */
static double plausible_ticks(const baton_session *session, const bt_member *member) {
    bt_link_info link = {0};
    bt_describe_link(session, member->link, &link);
    double link_s = (double)(link.round_trip_us + 4 * link.jitter_us) / 1e6;
    return link_s * (double)session->rules.tick_rate_hz + 3 * (double)ticks_in_send(session) + 3;
}

static double reach_ticks(const baton_session *session) {
    return REACH_US * (double)session->rules.tick_rate_hz / 1e6;
}

typedef struct instant {
    uint64_t from, to;
    double tick;
    bool clamped;
    bt_claims claims;
} instant;

static baton_result find_moment(const baton_session *session, bt_play **play, instant *found) {
    BT_TRY(bt_play_of(session, play));
    const bt_member *member = session->host ? session->host->handling.member : NULL;
    if (!member)
        return BT_FAIL(BATON_ERROR_STATE, "only a request's handler has a moment to go back to.");
    if (!(*play)->config.rewind) {
        return BT_FAIL(BATON_ERROR_STATE, "this host keeps no past. Set `rewind` in its config.");
    }
    const bt_history *history = &(*play)->rewind.history;
    bt_sight sight = bt_parcel_of(bt_queue_first(&member->requests)).sight;
    uint64_t last = bt_host_last_tick(session);
    uint64_t first = (*play)->rewind.term == session->proof.line.term && history->latest
                         ? history->first_tick
                         : last;
    *found = (instant){sight.to - sight.gap, sight.to, .tick = (double)last};
    if (sight.to) found->tick = (double)found->from + (double)sight.parts / BT_SIGHT_PARTS;

    double reach = fmin(most_ticks(*play), plausible_ticks(session, member));
    double earliest = fmax((double)session->ticker.tick - reach, (double)first);
    double tick = fmin(fmax(found->tick, earliest), (double)last);
    found->clamped = tick != found->tick;
    if (found->clamped || !sight.to || sight.to > last || found->from < first ||
        sight.gap > LONGEST_GAP * ticks_in_send(session)) {
        found->from = (uint64_t)tick;
        found->to = BT_MIN(found->from + 1, last);
        found->tick = tick;
    }
    if (!found->clamped)
        found->claims = (bt_claims){sight.strays, (uint64_t)earliest, last, reach_ticks(session)};
    return BATON_OK;
}

baton_result baton_get_moment(baton_session *session, baton_moment *moment) {
    bt_play *play;
    instant found;
    BT_TRY(find_moment(session, &play, &found));
    double age_s =
        ((double)session->ticker.tick - found.tick) / (double)session->rules.tick_rate_hz;
    double clock_s = (double)baton_clock_us(session) / 1e6;
    baton_moment ours = {.tick = found.tick,
                         .clock_s = baton_is_paused(session) ? clock_s : clock_s - age_s,
                         .age_s = age_s,
                         .clamped = found.clamped};
    return bt_sized_write(moment, &ours, sizeof ours, "baton_moment");
}

static uint64_t bits_of(const bt_row *row, const bt_field *field) {
    return field ? row->words[field->offset].bits : 0;
}

/* Where an entity's motion was heading: its state at the later tick. */
typedef struct goal {
    bt_parts parts[BATON_MAX_FIELDS];
    uint64_t teleports, parent;
} goal;

static baton_result blend(const bt_play *play, bt_row *row, const goal *later,
                          const instant *when) {
    const bt_type *type = row->type;
    bool jumps = later->teleports != bits_of(row, type->teleport) ||
                 later->parent != bits_of(row, type->parent);
    for (uint64_t left = jumps ? 0 : type->all_fields; left;) {
        const bt_field *field = bt_take_field(type, &left);
        if (!field->shape.part_count) continue;
        bt_parts parts = bt_parts_of_cell(&field->shape, row->words + field->offset);
        bt_trail trail;
        bt_trail_start(&trail, field->shape.kind, (double)when->from, &parts);
        bt_trail_add(&trail, (bt_stop){(double)when->to, later->parts[field->rank], false}, 0);
        parts = bt_trail_at(&trail, when->tick, reach_ticks(play->session));
        BT_TRY(bt_edit_parts(play->rewind.past, row, field, &parts));
    }
    return BATON_OK;
}

/* What came or went between the two states is as it was in the one that had it. */
static baton_result recall(const bt_play *play, baton_entity entity, const instant *when,
                           bt_row **row) {
    const bt_rewind *rewind = &play->rewind;
    BT_TRY(bt_history_read(&rewind->history, entity, when->to, rewind->past, row));
    if (!*row) return bt_history_read(&rewind->history, entity, when->from, rewind->past, row);
    const bt_type *type = (*row)->type;
    goal later = {.teleports = bits_of(*row, type->teleport),
                  .parent = bits_of(*row, type->parent)};
    for (const bt_field *field = type->fields; field < type->fields + type->field_count; field++) {
        later.parts[field->rank] = bt_parts_of_cell(&field->shape, (*row)->words + field->offset);
    }
    bt_row *earlier = NULL;
    if (when->from < when->to) {
        BT_TRY(bt_history_read(&rewind->history, entity, when->from, rewind->past, &earlier));
    }
    return earlier ? blend(play, earlier, &later, when) : BATON_OK;
}

static baton_result recall_as_drawn(const bt_play *play, baton_entity entity, const instant *when,
                                    bt_row **row) {
    const bt_rewind *rewind = &play->rewind;
    bt_granted granted;
    BT_TRY(bt_strays_weigh(&when->claims, &rewind->history, entity, rewind->past, &granted));
    BT_TRY(recall(play, entity, when, row));
    for (size_t i = 0; *row && i < granted.count; i++) {
        BT_TRY(bt_edit_parts(rewind->past, *row, granted.of[i].field, &granted.of[i].drawn));
    }
    return BATON_OK;
}

static baton_result empty_past(baton_world *past) {
    for (bt_row *row = bt_world_newest_row(past), *older; row; row = older) {
        older = row->older;
        if (row->id != BATON_SHARED) BT_TRY(bt_world_remove(past, row));
    }
    return BATON_OK;
}

baton_result baton_rewind(baton_session *session, baton_entity entity, const baton_world **past) {
    BT_REQUIRE(past);
    *past = NULL;
    bt_play *play;
    instant when;
    BT_TRY(find_moment(session, &play, &when));
    if (!play->rewind.past || play->rewind.term != session->proof.line.term) {
        /* It has yet to end a tick as host, so the present is all that there is. */
        *past = play->world;
        return baton_exists(*past, entity) ? BATON_OK
                                           : BT_FAIL(BATON_ERROR_STALE, "that entity is gone.");
    }
    BT_TRY(empty_past(play->rewind.past));
    bt_row *row;
    BT_TRY(recall_as_drawn(play, entity, &when, &row));
    if (!row) {
        return BT_FAIL(BATON_ERROR_STALE,
                       "entity %" PRIu64 " did not exist at that moment, or is of a rollback type.",
                       entity);
    }
    for (int depth = 0; row && bits_of(row, row->type->parent) && depth < BATON_MAX_ANCESTORS;
         depth++) {
        BT_TRY(recall_as_drawn(play, bits_of(row, row->type->parent), &when, &row));
    }
    *past = play->rewind.past;
    return BATON_OK;
}
