/* Loops over the members run backward, since posting to one may remove it. */
#include "session/broadcast.h"

#include "session/courier.h"
#include "session/handover.h"
#include "session/members.h"
#include "session/state.h"

enum {
    /* At 5% loss, a frame of three datagrams arrives six times in seven. */
    MAX_UNRELIABLE_FRAME_BYTES = 3 * BT_ONE_PACKET_BYTES - 32,
    MAX_TICKS_PUT_OFF = 2
};

bool bt_broadcast_post(baton_session *session, bt_member *member, bt_channel channel) {
    bool was_short = session->short_of_memory;
    session->short_of_memory = false;
    bool posted = bt_lanes_post(session, member, channel);
    if (!posted && session->short_of_memory) {
        bt_member_unlink(session, member);
    } else if (!posted) {
        bt_member_depart(session, member, BT_CLOSE_UNWANTED, "their link could not keep up");
    }
    session->short_of_memory = session->short_of_memory || was_short;
    return posted;
}

static bool start_stream(baton_session *session, bt_member *member, bool mirror, uint64_t number) {
    bt_sender_config config = {.survey = bt_press_survey(session->host->press),
                               .mirror = mirror,
                               .resumes = member->awaited,
                               .viewer = mirror ? 0 : member->elector.voter.player,
                               .first_number = number,
                               .max_unreliable_bytes = MAX_UNRELIABLE_FRAME_BYTES};
    if (bt_sender_create(&config, mirror ? &member->mirror : &member->view) == BATON_OK)
        return true;
    session->short_of_memory = true;
    return false;
}

static void welcome(baton_session *session, bt_member *member) {
    bt_welcome welcome = {.number = bt_callers_of_link(&session->callers, member->link)->next_view,
                          .seat = member->seat,
                          .player = member->elector.voter.player,
                          .start_tick = session->host->start_tick,
                          .rules = session->rules};
    if (!start_stream(session, member, false, welcome.number)) return;
    member->welcome = welcome.number;
    /* Those who are welcomed by a takeover have the chain up to its deed. One that does not
     * will join, and get all of it. */
    bool unasked = member->awaited && member->seen_us == session->host->began_us;
    bt_writer *writer = bt_compose(session, BT_MESSAGE_WELCOME);
    bt_write_welcome(writer, &welcome);
    bt_write_proof(writer, &session->proof, unasked ? 1 : BT_MAX_DEEDS);
    bt_broadcast_post(session, member, BT_CHANNEL_VIEW);
}

void bt_broadcast_welcomes(baton_session *session) {
    bt_host *host = session->host;
    for (size_t i = host->members.count; i-- > 0;) {
        bt_member *member = bt_member_at(host, i);
        if (member->link && !member->welcome &&
            member->admitted_tick <= host->lineup.confirmed_tick) {
            welcome(session, member);
        }
    }
}

/* The most that may wait in a channel before a frame is skipped: two round trips' worth. */
static uint64_t backlog_limit_bytes(const baton_session *session, const bt_link_info *link) {
    uint64_t span_us = 2 * (link->round_trip_us + 1000000 / session->rules.send_rate_hz);
    return link->rate_bytes_per_s * span_us / 1000000;
}

static size_t bytes_a_send(const baton_session *session, uint64_t bytes_per_s) {
    return (size_t)BT_MAX(bytes_per_s / session->rules.send_rate_hz, 1);
}

static bool is_last_tick(const baton_session *session) {
    return session->host->handover.stage == BT_HANDOVER_LAST_TICK;
}

static bool is_backed_up(const baton_session *session, bt_member *member, bt_channel channel,
                         const bt_link_info *link) {
    return !is_last_tick(session) && bt_lanes_frame_backlog(&member->lanes, channel, link) >
                                         backlog_limit_bytes(session, link);
}

/* An heir whose link cannot carry every tick takes fewer, though not so few that it falls behind.
 */
static bool mirror_must_rest(const baton_session *session, bt_member *member, size_t link_bytes) {
    size_t most_sends =
        (size_t)(session->rules.send_rate_hz * session->rules.takeover_us / 4000000);
    size_t debt_bytes = BT_MIN(member->mirror_debt_bytes, most_sends * link_bytes);
    member->mirror_debt_bytes = debt_bytes - BT_MIN(debt_bytes, link_bytes);
    return member->mirror_debt_bytes >= link_bytes && !is_last_tick(session);
}

static bool start_mirror(baton_session *session, bt_member *member) {
    uint64_t number = bt_callers_of_link(&session->callers, member->link)->next_mirror;
    if (!start_stream(session, member, true, number)) return true;
    bt_writer *writer = bt_compose(session, BT_MESSAGE_MIRROR_START);
    bt_write_varint(writer, member->welcome);
    bt_write_varint(writer, number);
    return bt_broadcast_post(session, member, BT_CHANNEL_MIRROR);
}

/* A member that cannot be heard is sent nothing, so that it too finds the link broken. */
static bool is_heard(const baton_session *session, const bt_member *member) {
    return session->now_us - member->seen_us < bt_lapse_us(&session->rules);
}

/* Adds the member's streams to the press, each with a budget if it is to have a frame. */
static void plan_frames(baton_session *session, bt_member *member, bool views_wait) {
    if (!member->elector.mirrored) bt_member_stop_mirror(session, member);
    bt_link_info link;
    bool heard = is_heard(session, member) && bt_describe_link(session, member->link, &link);
    bool starts = heard && member->elector.mirrored && !member->mirror && member->following;
    if (starts && !start_mirror(session, member)) return;

    bt_print view = {.sender = member->view, .member = member};
    bt_print mirror = {.sender = member->mirror, .member = member, .mirror = true};
    if (heard) {
        uint64_t setting = session->rules.budget_bytes_per_s;
        member->budget_bytes_per_s = BT_MIN(link.rate_bytes_per_s, setting ? setting : UINT64_MAX);
        if (!views_wait && !is_backed_up(session, member, BT_CHANNEL_VIEW, &link)) {
            view.budget_bytes = bytes_a_send(session, member->budget_bytes_per_s);
        }
        if (member->mirror &&
            !mirror_must_rest(session, member, bytes_a_send(session, link.rate_bytes_per_s)) &&
            !is_backed_up(session, member, BT_CHANNEL_MIRROR, &link)) {
            mirror.budget_bytes = SIZE_MAX;
        }
    }
    bt_press_add(session->host->press, &view);
    if (member->mirror) bt_press_add(session->host->press, &mirror);
}

/* A member hears at once that its view has come to rest, or it would draw the motion on. */
static void note_stillness(bt_member *member, bool still) {
    if (still && !member->still) member->beat_due_us = 0;
    member->still = still;
}

/* False if the member is now unlinked or freed. */
static bool post_frame(baton_session *session, const bt_print *print) {
    bt_member *member = print->member;
    if (print->failed) {
        session->short_of_memory = true;
        bt_member_unlink(session, member);
        return false;
    }
    if (!print->mirror) note_stillness(member, print->delivery == BT_DELIVER_NOTHING);
    if (print->delivery == BT_DELIVER_NOTHING) return true;
    bool reliable = print->delivery == BT_DELIVER_RELIABLY;
    bt_message_kind of_view = reliable ? BT_MESSAGE_VIEW_RELIABLE : BT_MESSAGE_VIEW;
    bt_message_kind of_mirror = reliable ? BT_MESSAGE_MIRROR_RELIABLE : BT_MESSAGE_MIRROR;
    bt_span frame = bt_press_frame(session->host->press, print);
    bt_write_bytes(bt_compose(session, print->mirror ? of_mirror : of_view), frame.data,
                   frame.length);
    if (session->traffic.on)
        bt_traffic_bill_frame(session, print->mirror,
                              bt_press_charges(session->host->press, print));
    /* No later frame will make up for a host's last. */
    if (reliable || is_last_tick(session)) {
        return bt_broadcast_post(session, member,
                                 print->mirror ? BT_CHANNEL_MIRROR : BT_CHANNEL_VIEW);
    }
    bt_post(session, member->link, BT_CHANNEL_UNRELIABLE);
    if (print->mirror) {
        member->mirror_debt_bytes += frame.length;
    } else if (member->beat_due_us && !bt_is_loading(session)) {
        member->beat_due_us = session->now_us + bt_beat_us(&session->rules);
    }
    return true;
}

/* Posting may drop a member, which changes the world; so every frame is written first. */
static bool send_frames(baton_session *session) {
    bt_host *host = session->host;
    if (!bt_press_begin(host->press, 2 * host->members.count)) return false;
    bool views_wait = host->boundary_tick > host->lineup.confirmed_tick;
    for (size_t i = host->members.count; i-- > 0;) {
        bt_member *member = bt_member_at(host, i);
        if (member->view) plan_frames(session, member, views_wait);
    }
    const bt_print *prints;
    size_t count;
    baton_result result =
        bt_press_run(host->press, &session->hooks, session->ticker.tick, &prints, &count);
    bool dropped = false;
    for (size_t i = 0; i < count; i++) {
        if (!prints[i].mirror || !dropped) dropped = !post_frame(session, &prints[i]);
    }
    return result == BATON_OK;
}

/* An heir must get a change of roster or scene together with what the game did about it, or a
 * successor would never do that. So frames wait a little for a game that has yet to be told. */
static bool frames_are_due(baton_session *session) {
    bt_host *host = session->host;
    if (!is_last_tick(session) && host->send_credit < session->rules.tick_rate_hz) return false;
    bool untold = !bt_news_is_current(session) || host->leaver || host->boundary.new_run ||
                  host->boundary.travel;
    host->frames_put_off =
        untold && host->frames_put_off < MAX_TICKS_PUT_OFF ? host->frames_put_off + 1 : 0;
    return !host->frames_put_off;
}

/* A match's own messages show that the host lives, so empty frames need go only once a beat. */
static bool can_rest(baton_session *session) {
    const bt_host *host = session->host;
    if (!session->play || !bt_hooks_of(session->play)->is_in_lull(session->play)) return false;
    if (host->handover.stage || bt_receipts_await_commit(session)) return false;
    for (size_t i = 0; i < host->members.count; i++) {
        const bt_member *member = bt_member_at(host, i);
        if (!member->view || bt_sender_frame_entities(member->view) ||
            bt_queue_first(&member->replies))
            return false;
    }
    uint64_t rested_ticks = session->ticker.tick - host->frames_tick;
    return !bt_queue_first(&host->own.replies) &&
           rested_ticks * 1000000 < bt_beat_us(&session->rules) * session->rules.tick_rate_hz;
}

void bt_broadcast_frames(baton_session *session) {
    bt_host *host = session->host;
    if (!frames_are_due(session)) return;
    host->send_credit %= session->rules.tick_rate_hz;
    if (can_rest(session)) return;

    host->frames_tick = session->ticker.tick;
    if (!send_frames(session)) session->short_of_memory = true;
    if (is_last_tick(session)) bt_handover_abdicate(session);
}

static void send_beat(baton_session *session, bt_member *member) {
    const bt_handover *handover = &session->host->handover;
    bt_beat beat = {.welcome = member->welcome,
                    .owner_revision = member->owner_revision,
                    .frozen = bt_is_loading(session),
                    .still = member->still};
    uint64_t interval_us = bt_beat_us(&session->rules);
    if (bt_handover_awaits_confirmation(session)) {
        beat.frozen = true;
        interval_us = BT_ELECTION_REPEAT_US;
    } else if (handover->stage == BT_HANDOVER_ABDICATED) {
        beat.successor = handover->successor;
        beat.last_tick = session->ticker.tick;
        beat.leaving = bt_is_leaving(session);
        interval_us = BT_ELECTION_REPEAT_US;
    }
    bt_write_beat(bt_compose(session, BT_MESSAGE_BEAT), &beat);
    bt_post(session, member->link, BT_CHANNEL_UNRELIABLE);
    member->beat_due_us = session->now_us + interval_us;
}

/* The line is repeated until it is acknowledged, with its deed while the round is news. */
static void send_line(baton_session *session, bt_member *member) {
    bt_write_proof(bt_compose(session, BT_MESSAGE_PROOF), &session->proof,
                   member->elector.line_count ? 0 : 1);
    bt_post(session, member->link, BT_CHANNEL_UNRELIABLE);
    member->line_due_us = session->now_us + bt_beat_us(&session->rules);
}

static bool lacks_line(const baton_session *session, const bt_member *member) {
    return member->following && member->elector.line_count < session->proof.line.revision.count;
}

void bt_broadcast_signs_of_life(baton_session *session) {
    const bt_host *host = session->host;
    if (session->now_us < host->yielding_until_us || bt_play_sends_soon(session)) return;
    for (size_t i = 0; i < host->members.count; i++) {
        bt_member *member = bt_member_at(host, i);
        if (!member->welcome || !is_heard(session, member)) continue;
        if (session->now_us >= member->beat_due_us) send_beat(session, member);
        if (session->now_us >= member->line_due_us && lacks_line(session, member)) {
            send_line(session, member);
        }
    }
}
