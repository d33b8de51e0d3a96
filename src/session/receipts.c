/* Receipts belong to the session, not to the host's role, so that they outlive a hand-over. */
#include "session/receipts.h"

#include "base/error.h"
#include "session/state.h"

#include <baton/requests.h>

#include <string.h>

baton_result bt_receipts_open(baton_session *session, bt_receipt_kind kind, uint64_t *request) {
    if (session->receipts.count >= BATON_MAX_OPEN_REQUESTS) {
        return BT_FAIL(BATON_ERROR_LIMIT, "%d commits are unanswered, which is the limit.",
                       BATON_MAX_OPEN_REQUESTS);
    }
    bt_receipt receipt = {.kind = kind,
                          .request = session->requester.last_made + 1,
                          .tick = bt_ticker_open_tick(&session->ticker)};
    if (!BT_PUSH(&session->allocator, session->receipts, receipt)) return BATON_ERROR_MEMORY;
    session->requester.last_made++;
    if (request) *request = receipt.request;
    return BATON_OK;
}

void bt_receipts_close(baton_session *session, bt_receipt_kind kind, uint64_t tick,
                       baton_outcome outcome, const char *reason) {
    if (session->host && kind == BT_RECEIPT_COMMIT && outcome == BATON_OUTCOME_UNKNOWN) {
        session->host->unsaved_tick = tick; /* Replies that commit give up too. */
    }
    for (size_t i = 0; i < session->receipts.count; i++) {
        bt_receipt *receipt = &session->receipts.items[i];
        if (receipt->kind != kind || receipt->outcome || receipt->tick > tick) continue;
        receipt->outcome = outcome;
        receipt->reason = reason;
    }
}

bool bt_receipts_await_commit(const baton_session *session) {
    for (size_t i = 0; i < session->receipts.count; i++) {
        const bt_receipt *receipt = &session->receipts.items[i];
        if (receipt->kind == BT_RECEIPT_COMMIT && !receipt->outcome &&
            receipt->tick <= session->ticker.tick)
            return true;
    }
    return false;
}

bool bt_receipts_take(baton_session *session, baton_event *event) {
    bt_receipts *receipts = &session->receipts;
    for (size_t i = 0; i < receipts->count; i++) {
        bt_receipt *receipt = &receipts->items[i];
        if (!receipt->outcome) continue;
        event->kind = BATON_EVENT_REPLY;
        event->request = receipt->request;
        event->outcome = receipt->outcome;
        event->text = receipt->reason;
        memmove(receipt, receipt + 1, (--receipts->count - i) * sizeof *receipt);
        return true;
    }
    return false;
}
