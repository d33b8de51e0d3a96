/* The host reports to the witness, as it beats to a member. Anyone without a host asks it who holds
 * the code, and a candidate asks for its vote. */
#include "session/testimony.h"

#include "base/numbers.h"
#include "relay/witness.h"
#include "session/allegiance.h"
#include "session/courier.h"
#include "session/state.h"

static bt_writer *compose(baton_session *session, bt_witness_kind kind) {
    return bt_compose(session, (bt_message_kind)kind);
}

static void post(baton_session *session) {
    bt_link_id link = session->witness.link;
    if (link) bt_post(session, link, BT_CHANNEL_UNRELIABLE);
}

static void ask_who(baton_session *session) {
    compose(session, BT_WITNESS_WHO);
    post(session);
    session->witness.due_us = session->now_us + bt_beat_us(&session->rules);
}

/* A witness outside the line decides no election, and so is troubled less often. */
static void report(baton_session *session) {
    const bt_rules *rules = &session->rules;
    const bt_line *line = &session->proof.line;
    const bt_lineup *lineup = &session->host->lineup;
    bt_witness_box *box = &session->witness;
    bool lacks_line = lineup->witness.line_count < line->revision.count;
    if (lacks_line) {
        bt_write_proof(compose(session, BT_WITNESS_PROOF), &session->proof,
                       lineup->witness.line_count ? 0 : 1);
        post(session);
    }
    bt_write_report(compose(session, BT_WITNESS_REPORT),
                    &(bt_report){line->side, line->term, rules->hold_us, rules->takeover_us,
                                 rules->timeout_us});
    post(session);

    bool unanswered = session->now_us - box->seen_us > rules->hold_us + bt_beat_us(rules);
    bool urgent = line->witnessed || unanswered || (lacks_line && box->with_us);
    box->due_us = session->now_us + (urgent ? bt_beat_us(rules) : rules->hold_us);
}

static bool hears_witness(const baton_session *session) {
    return session->now_us - session->witness.seen_us < bt_lapse_us(&session->rules);
}

void bt_testimony_step(baton_session *session, bt_link_id link) {
    session->witness.link = link;
    if (!link || session->now_us < session->witness.due_us || bt_proof_is_empty(&session->proof))
        return;
    if (!session->host) {
        if (bt_follower_has_lost_host(session)) ask_who(session);
    } else if (hears_witness(session) && session->now_us >= session->host->yielding_until_us) {
        report(session);
    } else {
        /* This is no sign of life, so a one-way break looks broken at both ends. */
        ask_who(session);
    }
}

void bt_testimony_ask(baton_session *session, const bt_ask *ask) {
    bt_write_ask(compose(session, BT_WITNESS_ASK), ask);
    post(session);
}

static void count_acknowledgement(baton_session *session, const bt_testimony *testimony) {
    const bt_line *line = &session->proof.line;
    bt_witness_elector *witness = &session->host->lineup.witness;
    if (!bt_key_equal(&witness->key, &testimony->witness)) {
        *witness = (bt_witness_elector){.key = testimony->witness};
    }
    if (testimony->side != line->side) return;
    if (testimony->promised_round > line->revision.round) {
        if (bt_line_has_witness(line, &witness->key))
            bt_election_note_promise(session, testimony->promised_round);
        return;
    }
    witness->heard_us = session->now_us;
    if (testimony->revision.round == line->revision.round &&
        testimony->revision.count <= line->revision.count) {
        witness->line_count = BT_MAX(witness->line_count, testimony->revision.count);
    }
}

static bool on_testimony(baton_session *session, bt_reader *reader) {
    bt_testimony testimony = bt_read_testimony(reader);
    if (!bt_reader_done(reader)) return false;
    bt_witness_box *box = &session->witness;
    if (session->host && !hears_witness(session)) box->due_us = 0;
    box->seen_us = session->now_us;
    box->with_us = testimony.side == session->proof.line.side;
    if (session->host) count_acknowledgement(session, &testimony);

    bool behind = box->with_us && testimony.revision.round < session->proof.line.revision.round;
    if (behind) return true;
    bt_search_heed_witness(session, &(bt_sighting){.side = testimony.side,
                                                   .lineage = testimony.lineage,
                                                   .round = testimony.revision.round,
                                                   .host = testimony.host,
                                                   .live = testimony.live});
    return true;
}

static bool on_vote(baton_session *session, bt_reader *reader) {
    bt_key key;
    bt_read_bytes(reader, &key, sizeof key);
    bt_vote vote = bt_read_vote(reader);
    bt_link_id link = session->witness.link;
    if (vote.verdict == BT_VERDICT_STALE && reader->left && !reader->failed)
        return bt_allegiance_on_proof(session, link, reader);
    if (!bt_reader_done(reader)) return false;

    if (bt_line_has_witness(&session->candidacy.deed.base, &key) &&
        bt_election_count(session, BT_WITNESS_RANK, &vote) && bt_is_link_idle(session, link)) {
        bt_write_proof(compose(session, BT_WITNESS_PROOF), &session->proof, BT_WITNESS_DEEDS);
        bt_post(session, link, BT_CHANNEL_CONTROL);
    }
    return true;
}

bool bt_testimony_on_message(baton_session *session, bt_span message) {
    if (bt_proof_is_empty(&session->proof)) return true;
    bt_reader reader = bt_reader_over(message.data, message.length);
    switch (bt_read_u8(&reader)) {
    case BT_WITNESS_TESTIMONY: return on_testimony(session, &reader);
    case BT_WITNESS_VOTE: return on_vote(session, &reader);
    default: return false;
    }
}
