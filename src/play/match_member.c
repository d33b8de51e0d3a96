/* A member's messages to the host of a match, and the host's to it. docs/protocol/play.md has the
 * layouts. */
#include "base/error.h"
#include "play/changes.h"
#include "play/state.h"
#include "session/courier.h"
#include "session/ending.h"
#include "session/state.h"

#include <math.h>

enum {
    KEPT_LEAD_TICKS = 64, /* Past this, what it had played beyond a new state is of no use. */
    MAX_EVIDENCE_BYTES = 256 * 1024,
    LEAD_SMOOTHING = 8,
    RESEATING_TICKS = 4
};

static uint64_t seating_of(const baton_session *session) {
    return bt_seating(session->follower.link, session->follower.welcome.number);
}

bool bt_match_is_in_step(const bt_play *play) {
    const bt_match_member *member = &play->match->member;
    const baton_session *session = play->session;
    return play->match->terms.number && session->follower.streaming &&
           member->welcome == seating_of(session) && member->term == session->proof.line.term;
}

/* The host's input stands. Of this machine's own, what follows on from that is kept. */
static void take_runs(bt_play *play, uint64_t tick, bt_bit_reader *bits) {
    bt_match *match = play->match;
    const bt_player_lane *own = bt_own_lane(play);
    match->member.acknowledged = tick;
    for (bt_player_lane *lane = match->lanes.of; lane < match->lanes.of + BATON_MAX_MATCH_PLAYERS;
         lane++) {
        uint64_t had = lane->log.newest;
        lane->log.newest = BT_MIN(BT_MAX(tick + 1, lane->lease.first) - 1, lane->lease.last);
        uint64_t count = bt_read_number(bits, BT_LOGGED_INPUTS);
        uint64_t first = count ? tick + bt_read_number(bits, UINT16_MAX) : 0;
        bt_lane_read_run(&match->lanes, lane, bits, first, count, BT_NO_TICK);
        if (lane != own) continue;
        match->member.acknowledged = lane->log.newest;
        if (had > lane->log.newest && had - tick < KEPT_LEAD_TICKS) lane->log.newest = had;
    }
    bt_finish_reading_bits(bits);
}

static baton_result take_state(bt_play *play, bt_reader *reader, const bt_match_terms *terms) {
    bt_match *match = play->match;
    uint64_t tick = bt_read_at_most(reader, BT_NO_TICK / 2);
    uint64_t safe = tick + bt_read_at_most(reader, BT_SAVED_TICKS / 2);
    bt_span state = bt_read_blob(reader, SIZE_MAX);
    if (reader->failed) return BATON_ERROR_DATA;
    size_t notices = bt_world_notice_count(play->world);
    BT_TRY(bt_state_apply(&match->scope, state, true));
    BT_TRY(bt_match_seat(play, terms, tick));
    bt_queue_clear(&match->lanes.edits);
    match->changes = 0;
    BT_TRY(bt_match_read_books(play));
    bt_bit_reader bits = {.bytes = *reader};
    take_runs(play, tick, &bits);
    if (!bt_reader_done(&bits.bytes)) return BATON_ERROR_DATA;

    uint64_t furthest =
        BT_MIN(bt_known_tick(&match->lanes) + BATON_MAX_GUESSED_TICKS, tick + KEPT_LEAD_TICKS / 2);
    match->edits_known = safe;
    match->clock = match->goal =
        bt_own_lane(play) ? BT_MAX(BT_MIN(match->clock, furthest), safe) : safe;
    bt_match_begin_passes(play);
    match->pass.notices = notices;
    return BATON_OK;
}

/* It waits until the books are as new as they were when it was sent. */
static void try_waiting_state(bt_play *play) {
    bt_match_member *member = &play->match->member;
    baton_session *session = play->session;
    bt_reader reader = bt_reader_over(member->waiting.data, member->waiting.length);
    unsigned sync = bt_read_u8(&reader) & BT_SYNC_MASK;
    bt_match_terms terms = bt_match_terms_read(&reader);
    uint64_t changes = bt_read_varint(&reader);
    if (member->waiting_welcome != seating_of(session) ||
        terms.number != bt_booked_match(session) ||
        changes > bt_record_number(&session->books, BT_RECORD_MATCH_CHANGES)) {
        return;
    }
    baton_result result = take_state(play, &reader, &terms);
    bt_writer_free(&member->waiting);
    *member = (bt_match_member){.welcome = member->waiting_welcome,
                                .term = session->proof.line.term,
                                .sync = sync,
                                .waiting = bt_writer_growing(play->allocator),
                                .acknowledged = member->acknowledged,
                                .tick_us = member->tick_us};
    if (result == BATON_ERROR_SCHEMA) {
        bt_end(session, BATON_EVENT_ENDED, "this build cannot join the match: %s",
               baton_error_text());
    } else if (!bt_match_succeeds(play, result)) {
        bt_match_stop(play);
        bt_follower_detach(session);
    }
}

void bt_match_follow_host(bt_play *play) {
    bt_match *match = play->match;
    baton_session *session = play->session;
    if (!session->follower.streaming) return;
    uint64_t booked = bt_booked_match(session);
    if (!booked) {
        bt_match_follow_base(play, match->terms.number != 0);
        return;
    }
    if (booked != match->terms.number) bt_match_stop(play);
    if (match->member.waiting.length) try_waiting_state(play);
    if (bt_match_is_in_step(play) &&
        bt_record_number(&session->books, BT_RECORD_MATCH_CHANGES) != match->changes &&
        !bt_match_succeeds(play, bt_match_read_books(play))) {
        bt_follower_detach(session);
    }
}

static bool on_state(bt_play *play, bt_reader *reader) {
    bt_match_member *member = &play->match->member;
    bt_span message = bt_read_rest(reader);
    bt_writer_reset(&member->waiting);
    bt_write_bytes(&member->waiting, message.data, message.length);
    member->waiting_welcome = seating_of(play->session);
    if (member->waiting.failed) {
        play->session->short_of_memory = true;
        bt_follower_detach(play->session);
    }
    return message.length > 0;
}

/* The host sent that as its tick began, half a round trip ago. */
static void note_clock(bt_play *play, uint64_t host_clock) {
    bt_match *match = play->match;
    const baton_session *session = play->session;
    bt_link_info link = {0};
    bt_describe_link(session, session->follower.link, &link);
    double per_us = (double)session->rules.tick_rate_hz / 1e6;
    double into_tick = fmin((double)(session->now_us - match->member.tick_us) * per_us, 1);
    double lead = (double)match->clock + into_tick - (double)host_clock -
                  (double)link.round_trip_us / 2 * per_us;
    double error = lead - match->member.lead;
    match->member.lead += fabs(error) > RESEATING_TICKS ? error : error / LEAD_SMOOTHING;
}

static void read_lanes(bt_play *play, uint64_t clock, bt_bit_reader *bits) {
    bt_match *match = play->match;
    const bt_player_lane *own = bt_own_lane(play);
    while (bt_read_bit(bits)) {
        bt_player_lane *lane = &match->lanes.of[bt_read_bits(bits, 3)];
        uint64_t first = clock + (uint64_t)bt_unzigzag(bt_read_number(bits, UINT16_MAX));
        uint64_t count = bt_read_run_length(bits);
        bt_lane_read_run(&match->lanes, lane == own ? NULL : lane, bits, first, count,
                         match->final + BT_TICK_WINDOW);
        if (lane != own || count || first <= match->member.acknowledged + 1) continue;
        match->member.acknowledged = BT_MIN(first - 1, lane->log.newest);
        match->member.stuck_ticks = 0;
    }
}

static bool on_turns(bt_play *play, unsigned sync, const bt_reader *reader) {
    bt_match *match = play->match;
    bt_bit_reader bits = {.bytes = *reader};
    bt_match_follow_host(play);
    if (!bt_match_is_in_step(play) || sync != match->member.sync) return true;
    uint64_t clock =
        bt_expand_counter(bt_read_bits(&bits, BT_TICK_BITS), BT_TICK_BITS, match->final);
    uint64_t edits_known = clock - bt_read_number(&bits, clock);
    uint64_t changes = bt_read_bit(&bits) ? bt_read_number(&bits, BT_NO_TICK) : 0;
    uint64_t safe = bt_read_bit(&bits) ? clock - bt_read_number(&bits, clock) : 0;
    read_lanes(play, clock, &bits);
    bt_finish_reading_bits(&bits);
    if (!bt_reader_done(&bits.bytes)) return false;
    if (match->changes >= changes) match->edits_known = BT_MAX(match->edits_known, edits_known);
    match->safe = BT_MAX(match->safe, safe);
    note_clock(play, clock);
    return true;
}

static bool on_inquiry(bt_play *play, bt_reader *reader) {
    bt_match *match = play->match;
    unsigned sync = bt_read_u8(reader);
    uint64_t tick = bt_read_at_most(reader, BT_NO_TICK);
    if (reader->failed || reader->left % sizeof(uint32_t) ||
        reader->left > BT_SAVED_TICKS * sizeof(uint32_t))
        return false;
    if (!bt_match_is_in_step(play) || sync != match->member.sync) return true;
    bt_span state = {0};
    for (; reader->left && !state.length; tick++) {
        uint64_t hash = bt_read_uint(reader, sizeof(uint32_t));
        bool saved =
            tick >= match->origin && tick <= match->final && tick + BT_SAVED_TICKS > match->tick;
        if (!saved || hash == bt_match_hash(match, bt_saved_tick(match, tick))) continue;
        state = bt_match_encode(match, bt_saved_tick(match, tick), 0);
    }
    bt_writer *writer = bt_compose(play->session, (bt_message_kind)BT_PLAY_EVIDENCE);
    bt_write_u8(writer, sync);
    bt_write_varint(writer, state.length ? tick - 1 : 0);
    bt_write_bytes(writer, state.data, BT_MIN(state.length, (size_t)MAX_EVIDENCE_BYTES));
    bt_post(play->session, play->session->follower.link, BT_CHANNEL_CONTROL);
    return true;
}

static bool on_verdict(bt_play *play, bt_reader *reader) {
    baton_player player = bt_read_at_most(reader, INT64_MAX);
    uint64_t tick = bt_read_varint(reader);
    char text[2 * BT_DIFFERENCE_BYTES];
    bt_read_text(reader, text, sizeof text);
    if (!bt_reader_done(reader)) return false;
    bt_match_tell(play, BATON_EVENT_DESYNC, player, tick, text);
    return true;
}

bool bt_match_on_host_message(bt_play *play, unsigned kind, bt_reader *reader) {
    switch (kind) {
    case BT_PLAY_STATE: return on_state(play, reader);
    case BT_PLAY_INQUIRY: return on_inquiry(play, reader);
    case BT_PLAY_VERDICT: return on_verdict(play, reader);
    default: return kind >= BT_PLAY_HOST_TURNS && on_turns(play, kind & BT_SYNC_MASK, reader);
    }
}

void bt_match_send_to_host(bt_play *play) {
    bt_match *match = play->match;
    bt_match_member *member = &match->member;
    baton_session *session = play->session;
    bt_link_info link;
    if (!bt_describe_link(session, session->follower.link, &link)) return;
    bt_bit_writer bits = {
        .bytes = bt_compose(session, (bt_message_kind)(BT_PLAY_MEMBER_TURNS + member->sync))};
    bt_write_bits(&bits, match->final, BT_TICK_BITS);
    bt_write_bit(&bits, member->check_sends > 0);
    if (member->check_sends > 0) {
        member->check_sends--;
        bt_write_bits(&bits, member->check_tick / BATON_CHECKSUM_TICKS, BT_CHECK_BITS);
        bt_write_bits(&bits, member->check, 32);
    }
    const bt_player_lane *own = bt_own_lane(play);
    uint64_t first = 0;
    size_t count = own ? bt_outflow_choose(
                             &member->flow, own, BT_MAX(member->acknowledged, match->final),
                             bt_is_lossy(&link, ++member->stuck_ticks), BT_MAX_RUNS_BYTES, &first)
                       : 0;
    bt_write_run_length(&bits, count);
    if (count) {
        bt_write_number(&bits, first - match->final - 1);
        bt_run_write(&bits, &own->log, first, count);
    }
    bt_finish_writing_bits(&bits);
    bt_post(session, session->follower.link, BT_CHANNEL_UNRELIABLE);
}
