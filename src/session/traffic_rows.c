/* Switching the traffic profile, and reading its ledger as rows. */
#include <baton/traffic.h>

#include "base/error.h"
#include "base/sized.h"
#include "replicate/billing.h"
#include "session/state.h"

#include <stdio.h>

const char *baton_traffic_kind_name(baton_traffic_kind kind) {
    static const char *const names[] = {
        NULL,       "field",  "entities",  "frames",    "books",   "request",    "reply",
        "message",  "input",  "match",     "transfers", "joining", "succession", "beats",
        "acks",     "lobby",  "packets",   "framing",   "resends", "handshakes", "probes",
        "relaying", "pulses", "discovery", "untraced"};
    _Static_assert(BT_COUNT_OF(names) == BT_REQUEST_ACCOUNTS, "each kind has a name");
    return (size_t)kind < BT_COUNT_OF(names) ? names[kind] : NULL;
}

const char *baton_traffic_stream_name(baton_traffic_stream stream) {
    static const char *const names[] = {NULL, "view", "mirror", "owner"};
    return (size_t)stream < BT_COUNT_OF(names) ? names[stream] : NULL;
}

void bt_traffic_free(baton_session *session) {
    bt_traffic *traffic = &session->traffic;
    bt_ledger_free(&traffic->ledger, &session->allocator);
    bt_bill_free(&traffic->composed);
    bt_bill_free(&traffic->scratch);
    bt_free(&session->allocator, traffic->requests);
    bt_free(&session->allocator, traffic->messages);
    *traffic = (bt_traffic){0};
}

static baton_result start(baton_session *session) {
    bt_traffic *traffic = &session->traffic;
    const baton_allocator *allocator = &session->allocator;
    traffic->composed.allocator = traffic->scratch.allocator = allocator;
    traffic->item_count = bt_item_count(bt_world_layout(session->world));
    traffic->requests = bt_allocate(allocator, 1, sizeof *traffic->requests);
    traffic->messages = bt_allocate(allocator, 1, sizeof *traffic->messages);
    size_t account_count =
        BT_STREAM_ACCOUNTS + ((size_t)BATON_TRAFFIC_STREAM_OWNER * traffic->item_count);
    if (traffic->requests && traffic->messages &&
        bt_ledger_start(&traffic->ledger, allocator, account_count) == BATON_OK) {
        return BATON_OK;
    }
    bt_traffic_free(session);
    return BATON_ERROR_MEMORY;
}

static uint64_t bytes_ever_sent(const baton_session *session) {
    return session->endpoint ? bt_endpoint_counters_of(session->endpoint)->bytes_sent : 0;
}

static baton_traffic_status status_of(const baton_session *session) {
    const bt_traffic *traffic = &session->traffic;
    baton_traffic_status status = {.on = traffic->on,
                                   .row_count = traffic->ledger.listed_count,
                                   .bytes_sent = traffic->bytes_sent,
                                   .profiled_us = traffic->profiled_us};
    if (traffic->on) {
        status.bytes_sent += bytes_ever_sent(session) - traffic->bytes_before;
        status.profiled_us += session->now_us - traffic->began_us;
    }
    return status;
}

baton_result baton_count_traffic(baton_session *session, bool on) {
    BT_REQUIRE(session);
    bt_traffic *traffic = &session->traffic;
    if (on && !traffic->ledger.accounts) BT_TRY(start(session));
    baton_traffic_status until_now = status_of(session);
    traffic->on = on;
    traffic->bytes_sent = until_now.bytes_sent;
    traffic->profiled_us = until_now.profiled_us;
    traffic->bytes_before = bytes_ever_sent(session);
    traffic->began_us = session->now_us;
    bt_bill_reset(&traffic->composed);
    if (session->endpoint) bt_endpoint_set_ledger(session->endpoint, on ? &traffic->ledger : NULL);
    return BATON_OK;
}

baton_result baton_get_traffic_status(const baton_session *session, baton_traffic_status *status) {
    BT_REQUIRE(session);
    baton_traffic_status ours = status_of(session);
    return bt_sized_write(status, &ours, sizeof ours, "baton_traffic_status");
}

static void describe_item(const bt_layout *layout, uint32_t item, baton_traffic_row *row) {
    const bt_field *field = bt_item_field(layout, item);
    const bt_type *type = field ? field->type : bt_item_type(layout, item);
    if (!type) {
        row->kind = item == BT_ITEM_FRAME ? BATON_TRAFFIC_FRAMES : BATON_TRAFFIC_BOOKS;
        return;
    }
    row->kind = field ? BATON_TRAFFIC_FIELD : BATON_TRAFFIC_ENTITIES;
    row->type = type->id;
    row->field = field ? field->id : 0;
    (void)snprintf(row->name, sizeof row->name, "%s%s%s", type->name, field ? "." : "",
                   field ? field->name : "");
}

static void describe_account(const baton_session *session, uint32_t account,
                             baton_traffic_row *row) {
    const bt_traffic *traffic = &session->traffic;
    if (account < BT_REQUEST_ACCOUNTS) {
        row->kind = (baton_traffic_kind)account;
    } else if (account < BT_STREAM_ACCOUNTS) {
        uint32_t place = account - BT_REQUEST_ACCOUNTS;
        uint32_t places = BT_REPLY_ACCOUNTS - BT_REQUEST_ACCOUNTS;
        row->kind = (baton_traffic_kind)(BATON_TRAFFIC_REQUEST + (place / places));
        const bt_traffic_names *names =
            row->kind == BATON_TRAFFIC_MESSAGE ? traffic->messages : traffic->requests;
        (void)snprintf(row->name, sizeof row->name, "%s", names->all[place % places]);
    } else {
        uint32_t place = account - BT_STREAM_ACCOUNTS;
        row->stream =
            (baton_traffic_stream)(BATON_TRAFFIC_STREAM_VIEW + (place / traffic->item_count));
        describe_item(bt_world_layout(session->world), place % traffic->item_count, row);
    }
}

baton_result baton_describe_traffic_row(const baton_session *session, size_t index,
                                        baton_traffic_row *row) {
    BT_REQUIRE(session);
    const bt_ledger *ledger = &session->traffic.ledger;
    if (index >= ledger->listed_count) {
        return BT_FAIL(BATON_ERROR_NOT_FOUND,
                       "the traffic profile has %lu rows, counted from 0, so %zu is past its end.",
                       (unsigned long)ledger->listed_count, index);
    }
    const bt_ledger_account *account = &ledger->accounts[ledger->listed[index]];
    baton_traffic_row ours = {.sent_bytes = (double)account->sent.bits / 8,
                              .sent_count = account->sent.count,
                              .received_bytes = (double)account->received.bits / 8,
                              .received_count = account->received.count};
    describe_account(session, ledger->listed[index], &ours);
    return bt_sized_write(row, &ours, sizeof ours, "baton_traffic_row");
}
