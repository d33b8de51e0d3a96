/* A joiner's half of the door: the claim that it shows, and the password that it proves. */
#ifndef BT_SESSION_CREDENTIALS_H
#define BT_SESSION_CREDENTIALS_H

#include "session/contacts.h"
#include "session/messages.h"
#include "session/password.h"

#include <baton/identity.h>

typedef struct bt_credentials {
    char claim[BATON_MAX_CLAIM_BYTES + 1];
    bool has_password;
    bt_password password;
    unsigned answers; /* So far. The next three are of the last. */
    bt_key challenger;
    bt_challenge challenge;
    bt_answer answer;
} bt_credentials;

/* NULL or "" is none. Errors: LIMIT. */
baton_result bt_credentials_set_claim(bt_credentials *credentials, const char *claim);
baton_result bt_credentials_set_password(bt_credentials *credentials, const char *password);
/* The join, which is for `host`, points into the credentials. */
void bt_credentials_show(const bt_credentials *credentials, const bt_key *host, bt_join *join);

/* Each returns false if the message is malformed. */
bool bt_credentials_on_challenge(baton_session *session, bt_contact *host, bt_reader *reader);
bool bt_credentials_on_pending(baton_session *session, bt_contact *host, bt_reader *reader);

#endif
