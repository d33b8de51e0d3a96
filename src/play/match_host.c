/* The host's say in a match: starting and ending it, who plays, and its edits. */
#include "base/error.h"
#include "base/log.h"
#include "play/changes.h"
#include "play/state.h"
#include "session/courier.h"
#include "session/members.h"
#include "session/state.h"
#include "world/ids.h"
#include "world/receiving.h"

#include <baton/containers.h>
#include <baton/fields.h>

enum {
    JOINING_MARGIN_TICKS = 12, /* For a new player to hear of its lane, and catch up. */
    IN_TOUCH_TICKS = 48
};

typedef struct unconfirmed {
    uint64_t session_tick, match_tick, changes_before;
} unconfirmed;

/* Call it before each change, which is to the match's next tick or a later one. */
static baton_result note_change(bt_play *play) {
    bt_match *match = play->match;
    unconfirmed *change = bt_queue_push(play->allocator, &match->host.unconfirmed, sizeof *change);
    if (!change) return BATON_ERROR_MEMORY;
    *change =
        (unconfirmed){bt_ticker_open_tick(&play->session->ticker), match->tick, match->changes};
    match->host.last_change_tick = match->tick + 1;
    return BATON_OK;
}

uint64_t bt_match_confirmed_changes(bt_play *play, uint64_t *up_to_tick) {
    bt_match *match = play->match;
    const unconfirmed *first;
    while ((first = bt_queue_first(&match->host.unconfirmed)) &&
           first->session_tick <= play->session->host->lineup.confirmed_tick) {
        bt_queue_pop(&match->host.unconfirmed);
    }
    *up_to_tick = first ? first->match_tick : match->tick;
    return first ? first->changes_before : match->changes;
}

static void set_lease(bt_play *play, bt_player_lane *lane, bt_lease lease) {
    if (bt_match_succeeds(play, note_change(play)) &&
        bt_match_succeeds(play, bt_book_leases(play, lane, lease))) {
        bt_lane_lease(&play->match->lanes, lane, lease);
    }
}

static void close_lane(bt_play *play, bt_player_lane *lane) {
    bt_lease lease = lane->lease;
    lease.last = lane->log.newest;
    set_lease(play, lane, lease);
    bt_match_link *link = bt_match_link_of(
        &play->match->host, bt_books_seat_of_player(&play->session->books, lease.player));
    if (link) link->closed_tick = play->match->tick + 1;
}

static baton_result publish_state(bt_play *play) {
    bt_match *match = play->match;
    const bt_books *books = &play->session->books;
    bt_writer *bytes = &match->bytes[0];
    bt_writer_reset(bytes);
    bt_changes_write(bytes, &(bt_snapshot){0}, &match->spare);
    if (bytes->failed) return BATON_ERROR_MEMORY;
    BT_TRY(baton_set_bytes(play->world, bt_books_record(books),
                           books->fields[BT_RECORD_MATCH_STATE], bytes->data, bytes->length));
    bt_recorder_note_match(play);
    return BATON_OK;
}

static baton_result make_edit(bt_play *play, bool whole) {
    bt_match *match = play->match;
    bt_writer *bytes = &match->bytes[0];
    bt_writer_reset(bytes);
    const bt_snapshot *before =
        match->host.edited ? &match->host.shown : bt_saved_tick(match, match->tick);
    bt_match_edit_write(bytes, whole ? NULL : before, &match->spare);
    if (bytes->failed) return BATON_ERROR_MEMORY;
    if (bytes->length == 1) return BATON_OK;
    bt_span changes = {bytes->data, bytes->length};
    bt_queue_mark mark = bt_queue_end(&match->lanes.edits);
    BT_TRY(note_change(play));
    BT_TRY(bt_add_edit(&match->lanes, play->allocator, match->tick + 1, changes));
    baton_result result = bt_book_edit(play, match->tick + 1, changes);
    if (result != BATON_OK) bt_queue_rewind(&match->lanes.edits, mark);
    BT_TRY(result);
    bt_snapshot shown = match->host.shown;
    match->host.shown = match->spare;
    match->spare = shown;
    match->host.edited = true;
    return BATON_OK;
}

/* An edit that no one else can be told of is undone by the next pass. */
static void capture(bt_play *play, bool whole) {
    bt_match *match = play->match;
    uint64_t revision = bt_scope_revision(&match->scope);
    if ((revision == match->host.revision && !whole) || (match->terms.number && match->displaced))
        return;
    baton_result result = bt_snapshot_save(&match->scope, &match->spare);
    if (result == BATON_OK)
        result = match->terms.number ? make_edit(play, whole) : publish_state(play);
    if (result != BATON_ERROR_MEMORY) match->host.revision = revision;
    if (bt_match_succeeds(play, result)) return;
    match->displaced = true;
    if (result == BATON_ERROR_MEMORY) return;
    bt_log(&play->session->logger, BATON_LOG_ERROR, "match",
           "the rollback entities, or the edits that wait, are past 16 MiB, and cannot be sent");
}

void bt_match_capture(bt_play *play) {
    capture(play, false);
}

void bt_match_show_edits(bt_play *play) {
    bt_match *match = play->match;
    match->host.edited = bt_match_apply_edits(play, match->tick + 1);
    if (match->host.edited &&
        !bt_match_succeeds(play, bt_snapshot_save(&match->scope, &match->host.shown))) {
        match->displaced = true;
    }
    match->host.revision = bt_scope_revision(&match->scope);
}

static void end_match(bt_play *play) {
    bt_match *match = play->match;
    const bt_books *books = &play->session->books;
    bt_match_stop(play);
    bt_record_set_number(books, BT_RECORD_MATCH,
                         bt_record_number(books, BT_RECORD_MATCH) & ~(uint64_t)1);
    (void)baton_clear(play->world, bt_books_record(books), books->fields[BT_RECORD_MATCH_EDITS]);
    match->host.revision = UINT64_MAX;
}

static uint64_t round_trip_us(const baton_session *session, baton_entity seat) {
    const bt_member *member = bt_members_of_seat(session->host, seat);
    bt_link_info link = {0};
    if (member) bt_describe_link(session, member->link, &link);
    return link.round_trip_us;
}

static uint64_t ticks_in(const baton_session *session, uint64_t span_us) {
    return (span_us / 1000 * session->rules.tick_rate_hz + 999) / 1000;
}

/* Input goes by way of the host, so the longest way is half of each of the two longest round trips.
 */
static uint64_t choose_delay(const bt_play *play) {
    uint32_t set = play->config.input_delay;
    if (set) return set == BATON_NO_INPUT_DELAY ? 0 : set;
    uint64_t longest_us[2] = {0};
    for (size_t i = 0; i < BATON_MAX_MATCH_PLAYERS; i++) {
        baton_entity seat =
            bt_books_seat_of_player(&play->session->books, play->match->lanes.of[i].lease.player);
        uint64_t trip_us = round_trip_us(play->session, seat);
        longest_us[1] = BT_MAX(longest_us[1], BT_MIN(trip_us, longest_us[0]));
        longest_us[0] = BT_MAX(longest_us[0], trip_us);
    }
    uint64_t delay = ticks_in(play->session, (longest_us[0] + longest_us[1]) / 2) + 1;
    return BT_MIN(delay, BATON_MAX_INPUT_DELAY);
}

static bt_player_lane *free_lane(const bt_play *play) {
    bt_player_lane *all = play->match->lanes.of;
    for (bt_player_lane *lane = all; lane < all + BATON_MAX_MATCH_PLAYERS; lane++) {
        if (!lane->lease.player ||
            lane->lease.last + BT_RERUN_MARGIN_TICKS < bt_match_oldest_need(play))
            return lane;
    }
    return NULL;
}

static bool keeps_up(const bt_match *match, const bt_match_link *link) {
    return link->heard && link->final + IN_TOUCH_TICKS >= match->final &&
           link->stuck_ticks < BATON_MAX_GUESSED_TICKS;
}

static bool owns_anything(const bt_play *play, baton_player player) {
    const bt_scope *scope = &play->match->scope;
    for (size_t i = 0; i < scope->types.count; i++) {
        for (const bt_row *row = bt_world_first_row(play->world, scope->types.items[i]); row;
             row = row->next) {
            if (row->owner == player) return true;
        }
    }
    return false;
}

/* If every lane is open, one whose player owns nothing is closed. */
static void make_room(bt_play *play, baton_entity seat) {
    bt_match *match = play->match;
    bt_player_lane *all = match->lanes.of;
    for (size_t i = 0; i < BATON_MAX_MATCH_PLAYERS; i++) {
        if (!bt_lane_is_open(&all[i])) return;
    }
    for (size_t i = 0; i < BATON_MAX_MATCH_PLAYERS; i++) {
        if (owns_anything(play, all[i].lease.player)) continue;
        close_lane(play, &all[i]);
        return;
    }
    if (match->host.warned_full) return;
    match->host.warned_full = true;
    bt_log(&play->session->logger, BATON_LOG_WARNING, "match",
           "a match has at most %d players, so %s only watches until there is a place",
           BATON_MAX_MATCH_PLAYERS,
           bt_mark_name(bt_books_text(&play->session->books, seat, BT_SEAT_NAME)).text);
}

/* In mid-match, a lane opens only for a machine that is keeping up, or all would wait for it. */
static void admit(bt_play *play, baton_player player, bool at_start) {
    const bt_match *match = play->match;
    const baton_session *session = play->session;
    baton_entity seat = bt_books_seat_of_player(&session->books, player);
    const bt_match_link *link = bt_match_link_of(&match->host, seat);
    bool own = player == session->self.player;
    bool ready = at_start || own || (link && keeps_up(match, link));
    if (!ready || !bt_books_number(&session->books, seat, BT_SEAT_PRESENT)) return;
    bt_player_lane *lane = free_lane(play);
    if (!lane) {
        make_room(play, seat);
        return;
    }
    uint64_t lead =
        own ? 0 : ticks_in(session, round_trip_us(session, seat)) + JOINING_MARGIN_TICKS;
    set_lease(play, lane,
              (bt_lease){player, bt_books_number(&session->books, seat, BT_SEAT_VISITS),
                         at_start ? 1 : match->clock + match->terms.input_delay + lead + 1,
                         BT_NO_TICK});
}

static void admit_owners(bt_play *play, bool at_start) {
    bt_match *match = play->match;
    for (size_t i = 0; i < match->scope.types.count; i++) {
        for (const bt_row *row = bt_world_first_row(play->world, match->scope.types.items[i]); row;
             row = row->next) {
            if (row->owner && !bt_open_lane_of(&match->lanes, row->owner))
                admit(play, row->owner, at_start);
        }
    }
}

/* One who owns nothing keeps the lane while it costs no one, since a new body may be on its way. */
static void close_deserted_lanes(bt_play *play) {
    bt_match *match = play->match;
    const baton_session *session = play->session;
    for (bt_player_lane *lane = match->lanes.of; lane < match->lanes.of + BATON_MAX_MATCH_PLAYERS;
         lane++) {
        if (!bt_lane_is_open(lane)) continue;
        baton_entity seat = bt_books_seat_of_player(&session->books, lane->lease.player);
        bool silent = match->status.awaited == lane->lease.player &&
                      (match->waited > ticks_in(session, session->rules.timeout_us) ||
                       !owns_anything(play, lane->lease.player));
        if (silent || !bt_books_number(&session->books, seat, BT_SEAT_PRESENT) ||
            bt_books_number(&session->books, seat, BT_SEAT_VISITS) != lane->lease.visit) {
            close_lane(play, lane);
        }
    }
}

static baton_result start_match(bt_play *play) {
    bt_match *match = play->match;
    baton_session *session = play->session;
    const bt_books *books = &session->books;
    BT_TRY(baton_set_bytes(play->world, bt_books_record(books),
                           books->fields[BT_RECORD_MATCH_LANES], "", 0));
    match->changes = bt_record_number(books, BT_RECORD_MATCH_CHANGES);
    match->tick = 0;
    match->host.warned_full = false;
    admit_owners(play, true);
    bt_match_terms terms = {bt_record_number(books, BT_RECORD_MATCH) / 2 + 1, bt_draw_id(session),
                            bt_world_reserve_ids(play->world, BT_MATCH_SERIAL_BITS),
                            choose_delay(play)};
    BT_TRY(bt_match_seat(play, &terms, 0));
    BT_TRY(bt_referee_start(play));
    match->host.edited = false;
    return bt_record_set_number(books, BT_RECORD_MATCH, 2 * terms.number + 1);
}

void bt_match_end_tick(bt_play *play) {
    bt_match *match = play->match;
    if (match->host.ends) end_match(play);
    match->host.ends = false;
    /* What a boundary cleared was a guess. Late input must not put anything past it. */
    capture(play, play->session->host->boundary_tick == play->session->ticker.tick);
    if (match->host.starts) {
        match->host.starts = !bt_match_succeeds(play, start_match(play));
        if (!match->host.starts) return;
        bt_match_stop(play);
        bt_match_lanes_clear(&match->lanes);
    }
    if (!match->terms.number) return;
    close_deserted_lanes(play);
    admit_owners(play, false);
    bt_unbook_edits(play, bt_match_oldest_need(play));
}

/* The mirror's books may be behind or ahead of what this machine had heard, so the ticks that are
 * not final are run again. A lane that lacks input which only the old host had ends where it stops.
 */
static baton_result inherit_match(bt_play *play) {
    bt_match *match = play->match;
    bt_queue_clear(&match->lanes.edits);
    match->changes = 0;
    BT_TRY(bt_match_read_books(play));
    for (bt_player_lane *lane = match->lanes.of; lane < match->lanes.of + BATON_MAX_MATCH_PLAYERS;
         lane++) {
        bool lacking = bt_lane_is_open(lane) ? lane->log.newest < match->final
                                             : lane->log.newest < lane->lease.last;
        if (lane->lease.player && lacking) close_lane(play, lane);
    }
    bt_world_raise_serial(play->world,
                          bt_id_serial(match->terms.ids) + (UINT64_C(1) << BT_MATCH_SERIAL_BITS));
    match->origin = match->final;
    match->lanes.wrong_from = match->final + 1;
    match->clock = BT_MAX(match->clock, match->tick);
    match->host.last_change_tick = match->tick + BT_SAVED_TICKS;
    /* If this machine hosted before, its world may have writes that the books never had. */
    bt_match_show_afresh(play);
    return bt_referee_start(play);
}

void bt_match_follow_role(bt_play *play) {
    bt_match *match = play->match;
    const baton_session *session = play->session;
    uint64_t term = session->host ? session->proof.line.term : 0;
    if (term == match->host.term) return;
    match->host.term = term;
    match->host.starts = match->host.ends = false;
    match->host.links.count = match->member.welcome = match->base_revision = 0;
    bt_queue_clear(&match->host.unconfirmed);
    if (!term || !session->host->start_tick) return;
    uint64_t booked = bt_booked_match(session);
    bool has_it = booked && booked == match->terms.number;
    if (has_it && bt_match_succeeds(play, inherit_match(play))) return;
    if (!has_it) bt_match_follow_base(play, true);
    if (!booked) return;
    bt_log(
        &play->session->logger, BATON_LOG_WARNING, "match",
        "the match has ended, since this machine became the host before it had the match's state");
    if (!has_it) bt_match_tell(play, BATON_EVENT_MATCH_ENDED, 0, 0, "");
    end_match(play);
}
