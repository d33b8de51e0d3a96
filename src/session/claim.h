/* A claim's text, which docs/identity.md specifies. */
#ifndef BT_SESSION_CLAIM_H
#define BT_SESSION_CLAIM_H

#include "session/person.h"

typedef struct bt_account_claim {
    bt_key key;
    bt_id_text audience, id;
    bt_name name;
    char tier[BATON_MAX_TIER_BYTES + 1];
    uint64_t expires_unix_s;
} bt_account_claim;

/* `issuers` is a run of keys, one of which must have signed it. Whom and what it is for, and until
 * when, are left to the caller. Errors: DATA; DENIED, for its signature; ARGUMENT and LIMIT, for a
 * value in it. */
baton_result bt_account_claim_read(bt_span text, bt_span issuers, bt_account_claim *claim);

#endif
