/* The referee's state is the match's. The host's own play is held against it at every tick, and
 * each member's at its checksums. One that differs is asked for the first tick at which it does. */
#include "base/error.h"
#include "base/log.h"
#include "play/state.h"
#include "session/courier.h"
#include "session/state.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_ASKED_TICKS = 64,
    EVIDENCE_PATIENCE_US = 3000000
};

static bt_snapshot *state_after(bt_referee *referee, uint64_t tick) {
    return &referee->ring[tick % BT_SAVED_TICKS];
}

static bool remembers(const bt_referee *referee, uint64_t tick) {
    return tick > referee->origin && tick <= referee->tick && tick + BT_SAVED_TICKS > referee->tick;
}

static uint32_t *check_of(bt_referee *referee, uint64_t tick) {
    return &referee->checks[tick / BATON_CHECKSUM_TICKS % BT_COUNT_OF(referee->checks)];
}

baton_result bt_referee_start(bt_play *play) {
    bt_match *match = play->match;
    bt_referee *referee = &match->host.referee;
    referee->tick = referee->origin = match->final;
    referee->host_strayed = false;
    referee->host_blamed_tick = 0;
    return bt_snapshot_copy(&match->scope, state_after(referee, referee->tick),
                            bt_saved_tick(match, match->final));
}

static void give_verdict(bt_play *play, baton_entity seat, uint64_t tick, const char *difference) {
    baton_session *session = play->session;
    char text[2 * BT_DIFFERENCE_BYTES];
    (void)snprintf(text, sizeof text, "%s%s diverged at tick %" PRIu64 " of the match: %s.",
                   bt_mark_name(bt_books_text(&session->books, seat, BT_SEAT_NAME)).text,
                   seat == session->self.seat ? ", the host," : "", tick, difference);
    baton_player player = bt_seat_player(&session->books, seat);
    bt_match_tell(play, BATON_EVENT_DESYNC, player, tick, text);
    bt_writer *writer = bt_compose(session, (bt_message_kind)BT_PLAY_VERDICT);
    bt_write_varint(writer, player);
    bt_write_varint(writer, tick);
    bt_write_text(writer, text);
    for (size_t i = 0; i < session->host->members.count; i++) {
        const bt_member *member = bt_member_at(session->host, i);
        if (member->following && member->link) bt_post(session, member->link, BT_CHANNEL_CONTROL);
    }
}

static void blame_host(bt_play *play, uint64_t tick, bt_span found, bt_span expected) {
    bt_referee *referee = &play->match->host.referee;
    if (referee->host_blamed_tick && tick < referee->host_blamed_tick + BATON_CHECKSUM_TICKS)
        return;
    referee->host_blamed_tick = tick;
    char difference[BT_DIFFERENCE_BYTES];
    bt_describe_difference(play->layout, found, expected, difference);
    give_verdict(play, play->session->self.seat, tick, difference);
}

baton_result bt_referee_note_tick(bt_play *play) {
    bt_match *match = play->match;
    bt_referee *referee = &match->host.referee;
    bt_snapshot *state = state_after(referee, referee->tick + 1);
    BT_TRY(bt_snapshot_save(&match->scope, state));
    uint64_t tick = ++referee->tick;
    if (tick % BATON_CHECKSUM_TICKS == 0) {
        match->status.own_checksum = *check_of(referee, tick) = bt_match_hash(match, state);
        match->status.own_checksum_tick = tick;
    }
    const bt_snapshot *played = bt_saved_tick(match, tick);
    if (referee->host_strayed || bt_snapshots_equal(state, played)) return BATON_OK;
    referee->host_strayed = true;
    blame_host(play, tick, bt_match_encode(match, played, 0), bt_match_encode(match, state, 1));
    return BATON_OK;
}

void bt_referee_settle(bt_play *play) {
    bt_match *match = play->match;
    bt_referee *referee = &match->host.referee;
    if (!referee->host_strayed ||
        !bt_match_succeeds(play,
                           bt_snapshot_copy(&match->scope, bt_saved_tick(match, referee->tick),
                                            state_after(referee, referee->tick)))) {
        return;
    }
    referee->host_strayed = false;
    match->origin = referee->tick;
    match->lanes.wrong_from = referee->tick + 1;
}

static void inquire(bt_play *play, bt_match_link *link, const bt_member *member) {
    bt_match *match = play->match;
    bt_referee *referee = &match->host.referee;
    uint64_t last = link->check_tick;
    uint64_t first = BT_MAX(link->agreed_tick, last - BT_MIN(last, MOST_ASKED_TICKS)) + 1;
    while (first < last && !remembers(referee, first)) first++;
    bt_writer *writer = bt_compose(play->session, (bt_message_kind)BT_PLAY_INQUIRY);
    bt_write_u8(writer, link->sync);
    bt_write_varint(writer, first);
    for (uint64_t tick = first; tick <= last; tick++) {
        bt_write_uint(writer, bt_match_hash(match, state_after(referee, tick)), sizeof(uint32_t));
    }
    bt_post(play->session, member->link, BT_CHANNEL_CONTROL);
    link->inquiry_us = play->session->now_us;
    link->inquiry_tick = last;
    link->disputed = link->check;
}

static void close_inquiry(bt_match_link *link) {
    link->inquiry_us = link->welcome = 0;
}

void bt_referee_judge(bt_play *play, bt_match_link *link, const bt_member *member) {
    bt_match *match = play->match;
    bt_referee *referee = &match->host.referee;
    uint64_t tick = link->check_tick;
    if (link->inquiry_us) {
        if (play->session->now_us - link->inquiry_us < EVIDENCE_PATIENCE_US) return;
        give_verdict(play, link->seat, link->inquiry_tick, "it did not say in which field");
        close_inquiry(link);
    } else if (tick > link->judged_tick && tick > link->agreed_tick && remembers(referee, tick)) {
        link->judged_tick = tick;
        if (link->check != *check_of(referee, tick)) {
            inquire(play, link, member);
            return;
        }
        link->agreed_tick = tick;
        if (tick <= match->status.checked_tick) return;
        match->status.checked_tick = tick;
        match->status.agreed_checksum = link->check;
    }
}

/* The referee runs the host's own build. So if two members agree with each other, and none with it,
 * the fault is there. */
static bool is_outvoted(const bt_match_host *host, const bt_match_link *link) {
    size_t alike = 0;
    for (const bt_match_link *each = host->links.items;
         each < host->links.items + host->links.count; each++) {
        if (each->heard && each->agreed_tick >= link->inquiry_tick) return false;
        alike += each->inquiry_tick == link->inquiry_tick && each->disputed == link->disputed;
    }
    return alike >= 2;
}

bool bt_referee_on_evidence(bt_play *play, const bt_member *member, bt_reader *reader) {
    bt_match *match = play->match;
    bt_referee *referee = &match->host.referee;
    unsigned sync = bt_read_u8(reader);
    uint64_t tick = bt_read_varint(reader);
    bt_span theirs = bt_read_rest(reader);
    if (reader->failed) return false;
    bt_match_link *link = bt_match_link_of(&match->host, member->seat);
    if (!link || !link->inquiry_us || sync != link->sync) return true;
    bt_span ours = {(const uint8_t *)"", 0};
    if (remembers(referee, tick)) {
        ours = bt_match_encode(match, state_after(referee, tick), 0);
    } else {
        tick = link->inquiry_tick;
    }
    if (is_outvoted(&match->host, link) || referee->host_blamed_tick == tick) {
        blame_host(play, tick, ours, theirs);
    } else {
        char difference[BT_DIFFERENCE_BYTES];
        bt_describe_difference(play->layout, theirs, ours, difference);
        give_verdict(play, link->seat, tick, difference);
    }
    close_inquiry(link);
    return true;
}
