/* What the game can ask a session about itself. */
#include <baton/status.h>

#include "base/error.h"
#include "base/log.h"
#include "base/sized.h"
#include "session/courier.h"
#include "session/members.h"
#include "session/names.h"
#include "session/state.h"

baton_world *baton_session_world(baton_session *session) {
    return session ? session->world : NULL;
}

baton_transport *baton_session_transport(const baton_session *session) {
    return session ? session->transport : NULL;
}

bool baton_is_host(const baton_session *session) {
    return session && session->host;
}

uint64_t baton_tick(const baton_session *session) {
    return session ? session->ticker.tick : 0;
}

static baton_phase phase_of(const baton_session *session) {
    if (bt_is_over(session) && (session->ending.told || !bt_is_leaving(session)))
        return BATON_PHASE_OVER;
    if (bt_is_leaving(session)) return BATON_PHASE_LEAVING;
    if (!session->endpoint) return BATON_PHASE_OFFLINE;
    if (!session->host && !session->news.visits) return BATON_PHASE_JOINING;
    return bt_is_holding(session) ? BATON_PHASE_HOLDING : BATON_PHASE_PLAYING;
}

baton_result baton_get_status(baton_session *session, baton_status *status) {
    BT_REQUIRE(session);
    const bt_line *line = &session->proof.line;
    baton_status ours = {.phase = phase_of(session),
                         .adrift = bt_line_is_adrift(line),
                         .session_id = line->session_id,
                         .lineage = line->lineage,
                         .epoch = line->epoch,
                         .term = session->shown.term,
                         .run = session->news.run,
                         .host = line->voters[0].player,
                         .state_tick = session->shown.tick,
                         .state_time_us = session->shown.time_us - session->clock_shift_us,
                         .confirmed_tick = session->host ? session->host->lineup.confirmed_tick : 0,
                         .voters = (uint32_t)line->voter_count,
                         .witnessed = line->witnessed,
                         .tick_rate_hz = (uint32_t)session->rules.tick_rate_hz,
                         .send_rate_hz = (uint32_t)session->rules.send_rate_hz,
                         .heir_count = (uint32_t)line->heir_count,
                         .is_heir = bt_line_is_heir(line, bt_own_rank(session)),
                         .awaited = (uint32_t)bt_record_number(&session->books, BT_RECORD_AWAITED)};
    if (!session->shown.term) ours.state_time_us = 0;
    for (size_t i = 0; i < line->heir_count; i++) ours.heirs[i] = line->voters[i + 1].player;
    bt_link_info link;
    if (bt_describe_link(session, session->follower.link, &link)) {
        ours.round_trip_us = (uint32_t)BT_MIN(link.round_trip_us, UINT32_MAX);
    }
    return bt_sized_write(status, &ours, sizeof ours, "baton_status");
}

baton_result baton_get_counters(const baton_session *session, baton_counters *counters) {
    BT_REQUIRE(session);
    baton_counters ours = session->counters;
    if (session->endpoint) {
        const bt_endpoint_counters *link = bt_endpoint_counters_of(session->endpoint);
        ours.datagrams_sent = link->datagrams_sent;
        ours.datagrams_received = link->datagrams_received;
        ours.bytes_sent = link->bytes_sent;
        ours.bytes_received = link->bytes_received;
        ours.header_bytes_sent = link->header_bytes_sent;
        ours.dropped_malformed = link->dropped_malformed;
        ours.dropped_unknown = link->dropped_unknown;
        ours.dropped_replayed = link->dropped_replayed;
        ours.dropped_forged = link->dropped_forged;
    }
    return bt_sized_write(counters, &ours, sizeof ours, "baton_counters");
}

baton_result baton_view_checksum(baton_session *session, baton_player player, uint64_t *checksum) {
    BT_REQUIRE(session);
    BT_REQUIRE(checksum);
    if (!session->host) {
        if (player != session->self.player || !session->follower.view) {
            return BT_FAIL(BATON_ERROR_STALE,
                           "a member can hash only its own player's view, once it has joined.");
        }
        bt_uncover(session);
        *checksum = bt_receiver_checksum(session->follower.view);
        if (session->play) bt_hooks_of(session->play)->cover(session->play);
        return BATON_OK;
    }
    baton_entity seat;
    BT_TRY(bt_require_seat(session, player, &seat));
    const bt_member *member = bt_members_of_seat(session->host, seat);
    if (!member || !member->view) {
        return BT_FAIL(BATON_ERROR_STALE, "player %s is not being sent a view.",
                       bt_mark_name(bt_books_text(&session->books, seat, BT_SEAT_NAME)).text);
    }
    *checksum = bt_sender_checksum(member->view);
    return BATON_OK;
}
