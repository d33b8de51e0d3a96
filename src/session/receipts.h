/* Answers that a machine owes its own game: for a commit, a hand-over or a reclaim. */
#ifndef BT_SESSION_RECEIPTS_H
#define BT_SESSION_RECEIPTS_H

#include "base/memory.h"

#include <baton/events.h>

typedef enum bt_receipt_kind {
    BT_RECEIPT_COMMIT,
    BT_RECEIPT_HANDOVER,
    BT_RECEIPT_RECLAIM
} bt_receipt_kind;

typedef struct bt_receipt {
    bt_receipt_kind kind;
    baton_outcome outcome; /* BATON_OUTCOME_NONE while it is open. */
    uint64_t request, tick;
    const char *reason; /* A literal. */
} bt_receipt;

typedef BT_ARRAY(bt_receipt) bt_receipts;

/* `request` may be NULL. Errors: LIMIT, MEMORY. */
baton_result bt_receipts_open(baton_session *session, bt_receipt_kind kind, uint64_t *request);
/* Closes the open receipts of this kind that were opened in `tick` or before. */
void bt_receipts_close(baton_session *session, bt_receipt_kind kind, uint64_t tick,
                       baton_outcome outcome, const char *reason);
bool bt_receipts_await_commit(const baton_session *session);
bool bt_receipts_take(baton_session *session, baton_event *event);

#endif
