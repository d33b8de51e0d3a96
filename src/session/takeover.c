/* The game keeps one world object throughout; only its contents and its role change. */
#include "session/takeover.h"

#include "base/log.h"
#include "session/allegiance.h"
#include "session/bans.h"
#include "session/broadcast.h"
#include "session/council.h"
#include "session/courier.h"
#include "session/members.h"
#include "session/seats.h"
#include "session/state.h"
#include "world/ids.h"

enum {
    /* What losing the role through silence counts for, against inheriting again. */
    DEPOSITION_LAPSES = 4
};

void bt_takeover_begin(baton_session *session) {
    bt_candidacy *candidacy = &session->candidacy;
    const bt_mirror *mirror = &session->mirror;
    bt_news_post_hold(session);
    bt_follower_detach(session);
    bt_uncover(session);
    if (bt_world_assign(session->world, mirror->world) != BATON_OK) {
        session->short_of_memory = true;
        return;
    }
    candidacy->stage = BT_CANDIDACY_WON;
    candidacy->lost_ticks = session->shown.tick - BT_MIN(session->shown.tick, mirror->tick);
    session->shown.tick = mirror->tick;
}

/* Ids carry only part of the term, so that part differs from every term that is known. */
static uint64_t draw_term(const baton_session *session) {
    for (;;) {
        uint64_t term = bt_draw_id(session);
        bool taken = bt_id_term(term) == bt_id_term(session->proof.line.term);
        for (size_t i = 0; i < session->proof.deeds.count; i++) {
            taken =
                taken || bt_id_term(term) == bt_id_term(session->proof.deeds.items[i].base.term);
        }
        if (!taken) return term;
    }
}

static void see_off(baton_session *session, const bt_key *former, const bt_candidacy *won) {
    bt_member *member = bt_members_of_key(session->host, former);
    if (!member || (won->invited && !won->former_host_left)) return;
    if (!won->invited) {
        bt_books_set_number(&session->books, member->marks, BT_MARKS_LAPSES,
                            member->elector.lapses + DEPOSITION_LAPSES);
    } else if (won->deed.signers & 1) {
        bt_goodbyes_add(&session->goodbyes, &session->proof.line,
                        &(bt_goodbye){*former, member->process, won->deed.base.voters[0].ticket});
    }
    bt_member_depart(session, member, BT_CLOSE_UNWANTED,
                     won->invited ? "they quit" : "the host was lost");
}

/* Every member's idle link becomes its link to the host, with nothing asked of it. */
static void gather_members(baton_session *session, const bt_key *former) {
    const bt_line *line = &session->proof.line;
    for (size_t rank = 1; rank < line->voter_count; rank++) {
        bt_member *member = bt_members_of_key(session->host, &line->voters[rank].key);
        if (member) member->elector.voter = line->voters[rank];
    }
    for (size_t i = 0; i < session->host->members.count; i++) {
        bt_member *member = bt_member_at(session->host, i);
        bt_caller *caller = bt_callers_of_key(&session->callers, &member->elector.voter.key);
        /* A voter's admission was confirmed before, and nothing more can be without its help. */
        bool admitted = member->present || member->elector.voter.ticket;
        if (!admitted) member->admitted_tick = bt_ticker_open_tick(&session->ticker);
        if (caller && caller->process == member->process) bt_member_link(session, member, caller);
    }
    for (size_t i = 0; i < session->callers.all.count; i++) {
        const bt_caller *caller = &session->callers.all.items[i];
        baton_entity seat =
            caller->member ? 0 : bt_books_seat_of_key(&session->books, &caller->key);
        if (!seat) continue;
        bt_person person = bt_seat_person(&session->books, seat);
        if (bt_bans_check(&session->books, &person) == BATON_OK)
            bt_send_proof(session, caller->link);
    }
    /* The old host may have no link of its own here yet, and must not think that it is still host.
     */
    const bt_contact *contact = bt_contacts_find(&session->contacts, former);
    if (contact) bt_send_proof(session, contact->link);
    bt_members_step(session);
    bt_broadcast_welcomes(session);
}

bool bt_takeover_finish(baton_session *session) {
    if (session->candidacy.stage != BT_CANDIDACY_WON) return false;
    bt_candidacy won = session->candidacy;
    bt_key former = *bt_line_host(&session->proof.line);
    bt_key mirrored = session->mirror.source;
    uint64_t term = draw_term(session);

    bt_host *host = NULL;
    session->candidacy = (bt_candidacy){0};
    bt_world_become_host(session->world, session->self.player, term);
    if (bt_host_create(session, &host) != BATON_OK ||
        !bt_proof_extend(&session->allocator, &session->proof, &won.deed)) {
        bt_host_destroy(session, host);
        bt_world_become_viewer(session->world, session->self.player);
        session->short_of_memory = true;
        return false;
    }
    bt_begin_round(session, &won.deed, term);
    bt_host_begin(session, host, session->mirror.tick);
    bt_mirror_discard(session);
    bt_council_note_drift(session);
    bt_log(&session->logger, BATON_LOG_INFO, "session",
           "this machine is now the host, %s epoch %llu",
           won.deed.side == won.deed.base.side ? "in" : "adrift from",
           (unsigned long long)session->proof.line.epoch);

    if (won.invited)
        bt_record_set_number(&session->books, BT_RECORD_LENDER,
                             bt_books_seat_of_key(&session->books, &former));
    see_off(session, &former, &won);
    /* The mirror may be older than the last takeover, and still have that host present. */
    if (!bt_callers_of_key(&session->callers, &mirrored) ||
        bt_line_rank_of_key(&won.deed.base, &mirrored) == BT_UNRANKED) {
        see_off(session, &mirrored, &won);
    }
    gather_members(session, &former);

    session->reclaiming_until_us = 0;
    bt_receipts_close(session, BT_RECEIPT_RECLAIM, UINT64_MAX, BATON_OUTCOME_CONFIRMED, "");
    bt_news_post_hold(session);
    bt_news_post_side(session);
    bt_news_post(session, BATON_EVENT_HOST_CHANGED, session->self.player, won.lost_ticks);
    session->news.regrouping = true;
    return true;
}

void bt_step_down(baton_session *session, const bt_line *successor) {
    bt_host *host = session->host;
    bool handed_over = host->handover.stage == BT_HANDOVER_ABDICATED &&
                       host->handover.successor == successor->voters[0].ticket;
    bt_log(&session->logger, BATON_LOG_INFO, "session", "this machine is the host no more: %s",
           handed_over ? "it has handed over" : "another has taken over");
    if (handed_over && bt_is_leaving(session)) session->ending.handed_over = true;
    bt_receipts_close(session, BT_RECEIPT_HANDOVER, UINT64_MAX,
                      handed_over ? BATON_OUTCOME_CONFIRMED : BATON_OUTCOME_FAILED,
                      handed_over ? "" : "another member took over first.");
    bt_receipts_close(session, BT_RECEIPT_COMMIT, UINT64_MAX, BATON_OUTCOME_UNKNOWN,
                      "another member took over before the tick was confirmed.");

    /* A world in which the game has yet to act on a join or a leaving is no tick's end. */
    if (bt_news_is_current(session) && !host->leaver)
        bt_mirror_keep_own_world(session, bt_host_last_tick(session));
    session->mirror.line = host->lineup.agreed;
    bt_host_end(session, handed_over ? BT_PARTING_HANDED_OVER : BT_PARTING_DEPOSED);
    session->candidacy = (bt_candidacy){0};
    bt_news_post_hold(session);
}
