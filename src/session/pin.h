/* A full invite pins the session's first key. Whoever joins by one says nothing of itself, not even
 * its name, until the machine that the relay named has shown that it descends from that key. */
#ifndef BT_SESSION_PIN_H
#define BT_SESSION_PIN_H

#include "relay/proof.h"
#include "session/contacts.h"

/* The key that all of a proof rests on, which is not empty. */
static inline const bt_key *bt_pin_of(const bt_proof *proof) {
    return &bt_deed_holder(&proof->deeds.items[0])->key;
}

/* Whether a joiner that knows no session yet may believe this proof, which has been verified. */
bool bt_pin_admits(const baton_session *session, const bt_proof *proof);
/* Whether a join may be sent to this contact. If not, it is asked for its proof. */
bool bt_pin_check(baton_session *session, const bt_contact *contact);
/* Each is false if the message is malformed. */
bool bt_pin_on_demand(baton_session *session, bt_link_id link, bt_reader *reader);
bool bt_pin_on_descent(baton_session *session, bt_contact *contact, bt_reader *reader);

#endif
