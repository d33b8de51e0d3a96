/* The game gets one event for the latest state, however many changes a frame has brought. */
#include "session/venue_news.h"

#include "base/log.h"
#include "session/pin.h"
#include "session/state.h"

#include <stdio.h>
#include <string.h>

static baton_lobby_state state_of(const bt_venue *venue) {
    const bt_tether_status *status = bt_venue_status(venue);
    if (!status) return venue->has_code ? BATON_LOBBY_OPEN : BATON_LOBBY_NONE;
    switch (status->state) {
    case BT_TETHER_CONNECTING: return BATON_LOBBY_CONNECTING;
    case BT_TETHER_STARTING: return BATON_LOBBY_STARTING;
    case BT_TETHER_PLACED: return BATON_LOBBY_OPEN;
    case BT_TETHER_REFUSED: break;
    }
    return BATON_LOBBY_REFUSED;
}

static void put_into_words(const bt_venue *venue, char *words, size_t capacity) {
    const bt_tether_status *status = bt_venue_status(venue);
    if (venue->state == BATON_LOBBY_OPEN) {
        (void)snprintf(words, capacity, "the lobby code is %s", venue->invite.code.text);
    } else if (status && *status->sentence) {
        (void)snprintf(words, capacity, "%s", status->sentence);
    } else {
        (void)snprintf(words, capacity, "connecting to the relay at %s",
                       venue->invite.relay.address);
    }
}

/* The key comes from this machine's own proof, so it owes nothing to the relay. */
static void write_invite(baton_session *session) {
    bt_invite invite = session->venue.invite;
    invite.pinned = true;
    invite.session_key = *bt_pin_of(&session->proof);
    bt_format_invite(&invite, session->venue.invite_text);
}

void bt_venue_review(baton_session *session) {
    bt_venue *venue = &session->venue;
    if (venue->has_code && !bt_proof_is_empty(&session->proof)) write_invite(session);
    /* A refusal stands while the question is put again. */
    if (venue->refusals && state_of(venue) == BATON_LOBBY_CONNECTING) return;
    char words[sizeof venue->sentence];
    venue->state = state_of(venue);
    put_into_words(venue, words, sizeof words);
    if (strcmp(words, venue->sentence) == 0) return;
    memcpy(venue->sentence, words, strlen(words) + 1);
    venue->has_news = true;
    /* A joiner's refusal is the session's last event, and is reported as that. */
    bool warns = venue->state == BATON_LOBBY_REFUSED && session->news.started;
    if (warns || venue->state != BATON_LOBBY_REFUSED) {
        bt_log(&session->logger, warns ? BATON_LOG_WARNING : BATON_LOG_INFO, "lobby", "%s%s",
               warns ? "this machine has no place on the relay: " : "", words);
    }
}

bool bt_venue_take_event(baton_session *session, baton_event *event) {
    bt_venue *venue = &session->venue;
    if (!venue->has_news) return false;
    venue->has_news = false;
    event->kind = BATON_EVENT_LOBBY;
    event->number = venue->state;
    event->text = venue->sentence;
    return true;
}

baton_lobby_state baton_lobby_state_of(const baton_session *session, const char **sentence) {
    if (sentence) *sentence = session ? session->venue.sentence : "";
    return session ? session->venue.state : BATON_LOBBY_NONE;
}

const char *baton_lobby_code(const baton_session *session) {
    if (!session || !session->venue.has_code) return NULL;
    return session->venue.state == BATON_LOBBY_REFUSED ? NULL : session->venue.invite.code.text;
}

const char *baton_lobby_invite(const baton_session *session) {
    if (!baton_lobby_code(session) || !*session->venue.invite_text) return NULL;
    return session->venue.invite_text;
}
