/* The host's public calls on requests. baton_request is in outbox.c, and baton_message in
 * postbag.c. */
#include <baton/requests.h>

#include "base/error.h"
#include "base/text.h"
#include "session/desk.h"
#include "session/state.h"

#include <string.h>

static baton_result require_request(const baton_session *session) {
    BT_REQUIRE(session);
    if (session->host && session->host->handling.member) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STATE, "no request is waiting for an answer. Answer a "
                                      "BATON_EVENT_REQUEST once, before the next poll.");
}

baton_result baton_reply(baton_session *session, const void *data, size_t length) {
    BT_TRY(require_request(session));
    if (!data && length)
        return BT_FAIL(BATON_ERROR_ARGUMENT, "the reply has a length but no data.");
    if (length > session->rules.max_message_bytes) {
        return BT_FAIL(
            BATON_ERROR_LIMIT,
            "the reply is %zu bytes; its limit is %llu. Raise max_message_bytes, or send less.",
            length, (unsigned long long)session->rules.max_message_bytes);
    }
    bt_mark mark = {.reply = {data ? data : "", length},
                    .commits = session->host->handling.commits};
    return bt_desk_answer(session, &mark);
}

baton_result baton_refuse(baton_session *session, const char *reason) {
    BT_TRY(require_request(session));
    BT_REQUIRE(reason);
    bt_reason text;
    bt_copy_printable(text, sizeof text, reason, strlen(reason));
    return bt_desk_answer(session, &(bt_mark){true, {(const uint8_t *)text, strlen(text)}, false});
}

baton_result baton_commit_reply(baton_session *session) {
    BT_TRY(require_request(session));
    session->host->handling.commits = true;
    return BATON_OK;
}

baton_result baton_commit(baton_session *session, uint64_t *request) {
    BT_TRY(bt_require_host(session, "commit"));
    return bt_receipts_open(session, BT_RECEIPT_COMMIT, request);
}
