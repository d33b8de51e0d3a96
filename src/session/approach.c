/* The lookup never blocks: it is asked again each frame until it has an answer. */
#include "session/approach.h"

#include "base/error.h"
#include "session/ending.h"
#include "session/names.h"
#include "session/state.h"

#include <stdio.h>

static baton_result resolve(baton_session *session) {
    bt_approach *approach = &session->search.approach;
    baton_address addresses[BT_MAX_DIALS];
    size_t count;
    baton_result result = baton_transport_resolve(session->transport, approach->text, addresses,
                                                  BT_MAX_DIALS, &count);
    approach->resolving = result == BATON_PENDING;
    for (size_t i = 0; result == BATON_OK && i < count; i++) {
        result = bt_link_dial(session->endpoint, &addresses[i], NULL, &approach->dials[i]);
    }
    return approach->resolving ? BATON_OK : result;
}

baton_result bt_approach_begin(baton_session *session, const baton_lobby_config *lobby,
                               const char *address) {
    bt_approach *approach = &session->search.approach;
    BT_TRY(bt_venue_begin_join(session, lobby, address));
    if (session->venue.invited) {
        (void)snprintf(approach->text, sizeof approach->text, "lobby %s",
                       session->venue.invite.code.text);
        return BATON_OK;
    }
    BT_TRY(bt_copy_name(approach->text, sizeof approach->text, address, "the address"));
    return resolve(session);
}

/* The wait for a host starts once the relay has named one. Until then the tether keeps the time. */
static void follow_relay(baton_session *session, const bt_tether_status *status) {
    bt_approach *approach = &session->search.approach;
    if (status->state == BT_TETHER_REFUSED) {
        bt_end(session, BATON_EVENT_REFUSED, "%s", status->sentence);
    } else if (!status->places || status->state == BT_TETHER_STARTING) {
        session->follower.heard_us = session->now_us;
    } else if (!bt_key_equal(&status->host, &approach->code_holder)) {
        approach->code_holder = status->host;
        if (bt_is_own_key(session, &status->host)) return;
        bt_contacts_note(&session->contacts, &status->host, &(baton_address){0}, NULL,
                         session->now_us);
        bt_search_pursue(session, &status->host, true);
    }
}

void bt_approach_step(baton_session *session) {
    const bt_tether_status *status = bt_venue_status(&session->venue);
    if (status && bt_proof_is_empty(&session->proof)) follow_relay(session, status);
    if (session->search.approach.resolving && resolve(session) != BATON_OK) {
        bt_end(session, BATON_EVENT_REFUSED, "%s", baton_error_text());
    }
}

static bool take_dial(bt_approach *approach, bt_link_id link) {
    for (size_t i = 0; i < BT_MAX_DIALS; i++) {
        if (approach->dials[i] != link) continue;
        approach->dials[i] = 0;
        return true;
    }
    return false;
}

bool bt_approach_on_opened(baton_session *session, bt_link_id link, const bt_link_info *info) {
    bt_approach *approach = &session->search.approach;
    if (!take_dial(approach, link)) return false;
    for (size_t i = 0; i < BT_MAX_DIALS; i++) {
        bt_link_close(session->endpoint, approach->dials[i], BT_CLOSE_UNWANTED, "");
        approach->dials[i] = 0;
    }
    bt_contact *contact = bt_contacts_note(&session->contacts, &info->peer_key, &info->peer_address,
                                           NULL, session->now_us);
    contact->link = link;
    contact->wanted_us = session->now_us;
    session->follower.heard_us = session->now_us;
    bt_search_pursue(session, &info->peer_key, true);
    return true;
}

bool bt_approach_on_closed(baton_session *session, const bt_link_event *event) {
    bt_approach *approach = &session->search.approach;
    if (!take_dial(approach, event->link)) return false;
    if (event->code == BT_CLOSE_TURNED_AWAY) {
        bt_end(session, BATON_EVENT_REFUSED, "%s: %s", approach->text, event->reason);
    }
    return true;
}
