/* A machine cannot judge the others' silence over a time in which it was not listening. */
#include "session/absence.h"

#include "base/error.h"
#include "base/log.h"
#include "session/council.h"
#include "session/state.h"

#include <baton/flow.h>

void bt_absence_allow(baton_session *session) {
    if (!session->endpoint) return;
    uint64_t limit_us = bt_is_loading(session) ? session->rules.load_us : session->rules.timeout_us;
    bt_endpoint_allow_absence(session->endpoint, bt_beat_us(&session->rules), limit_us);
}

baton_result baton_begin_load(baton_session *session) {
    BT_REQUIRE(session);
    if (bt_is_loading(session)) return BT_FAIL(BATON_ERROR_STATE, "a load has begun already.");
    session->loading_until_us = session->now_us + session->rules.load_us;
    session->news.after_load = !session->host;
    if (session->host) bt_host_beat_at_once(session->host);
    bt_absence_allow(session);
    return BATON_OK;
}

baton_result baton_end_load(baton_session *session) {
    BT_REQUIRE(session);
    if (!bt_is_loading(session)) {
        return BT_FAIL(BATON_ERROR_STATE, "no load has begun, or it ran past load_ms.");
    }
    session->loading_until_us = 0;
    session->news.after_load = !session->host;
    if (session->host) bt_host_beat_at_once(session->host);
    return BATON_OK;
}

static void excuse(const baton_session *session, uint64_t *since_us, uint64_t gap_us) {
    *since_us = BT_MIN(*since_us + gap_us, session->now_us);
}

void bt_absence_excuse_others(baton_session *session, uint64_t gap_us) {
    if (gap_us < session->rules.hold_us) return;
    bt_host *host = session->host;
    if (!host) {
        excuse(session, &session->follower.heard_us, gap_us);
        return;
    }
    excuse(session, &host->lineup.majority_heard_us, gap_us);
    excuse(session, &host->lineup.witness.heard_us, gap_us);
    excuse(session, &session->witness.seen_us, gap_us);
    for (size_t i = 0; i < host->members.count; i++) {
        bt_member *member = bt_member_at(host, i);
        excuse(session, &member->seen_us, gap_us);
        excuse(session, &member->elector.heard_us, gap_us);
        excuse(session, &member->elector.caught_up_us, gap_us);
    }
}

void bt_absence_step(baton_session *session) {
    if (bt_is_loading(session) && session->now_us >= session->loading_until_us) {
        bt_log(&session->logger, BATON_LOG_ERROR, "session",
               "a load has run past its limit of %g s, and is taken to be over",
               (double)session->rules.load_us / 1e6);
        session->loading_until_us = 0;
    }
    /* An heir may have played on meanwhile. A host that shed its silent voters, and so kept a
     * majority of one, would make that heir give up what it had played. */
    if (session->host && session->endpoint &&
        bt_endpoint_silence_us(session->endpoint) >= session->rules.adrift_us &&
        bt_lineup_needs_majority(&session->host->lineup, &session->proof.line)) {
        bt_council_go_adrift(session);
    }
}
