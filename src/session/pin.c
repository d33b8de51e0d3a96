/* A proof can be passed on by anyone, so it earns trust for those in its line, not for its sender.
 */
#include "session/pin.h"

#include "session/courier.h"
#include "session/state.h"

bool bt_pin_admits(const baton_session *session, const bt_proof *proof) {
    const bt_invite *invite = &session->venue.invite;
    return !invite->pinned || bt_key_equal(bt_pin_of(proof), &invite->session_key);
}

bool bt_pin_check(baton_session *session, const bt_contact *contact) {
    const bt_invite *invite = &session->venue.invite;
    if (!invite->pinned || contact->trusted || contact->descends ||
        bt_key_equal(&contact->key, &invite->session_key)) {
        return true;
    }
    bt_write_bytes(bt_compose(session, BT_MESSAGE_DEMAND), &invite->session_key, BT_KEY_BYTES);
    bt_post(session, contact->link, BT_CHANNEL_CONTROL);
    return false;
}

bool bt_pin_on_demand(baton_session *session, bt_link_id link, bt_reader *reader) {
    bt_key key;
    bt_read_bytes(reader, &key, sizeof key);
    if (!bt_reader_done(reader)) return false;
    const bt_proof *proof = &session->proof;
    if (!bt_proof_is_empty(proof) && bt_key_equal(&key, bt_pin_of(proof)) &&
        bt_is_link_idle(session, link)) {
        bt_write_proof(bt_compose(session, BT_MESSAGE_DESCENT), proof, BT_MAX_DEEDS);
        bt_post(session, link, BT_CHANNEL_CONTROL);
    }
    return true;
}

bool bt_pin_on_descent(baton_session *session, bt_contact *contact, bt_reader *reader) {
    bt_proof *offered = &session->offered;
    bt_read_proof(reader, &session->allocator, offered);
    if (!bt_reader_done(reader)) return false;
    if (!session->venue.invite.pinned || contact->descends) return true;
    contact->descends = bt_line_rank_of_key(&offered->line, &contact->key) != BT_UNRANKED &&
                        bt_proof_verify(&session->allocator, &session->proof, offered) &&
                        (!bt_proof_is_empty(&session->proof) || bt_pin_admits(session, offered));
    if (contact->descends) contact->asked_us = 0;
    return true;
}
