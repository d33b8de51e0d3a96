/* Bulk transfers on bare links, where a transfer's other end is the link itself. */
#include "link/bare.h"

#include "base/error.h"
#include "base/sized.h"

bool bt_bare_take_transfer_message(baton_endpoint *endpoint, bt_link_event *event) {
    static const char reason[] = "a message about a transfer was malformed, or broke a limit.";
    bt_transfer_source source = {.link = event->link, .name = event->link};
    if (bt_transfers_take(&endpoint->transfers, &source, event->data) != BT_TRANSFER_BROKEN) {
        return false;
    }
    bt_link_close(endpoint->inner, event->link, BT_CLOSE_VIOLATION, reason);
    *event = (bt_link_event){
        .kind = BT_LINK_CLOSED, .link = event->link, .code = BT_CLOSE_VIOLATION, .reason = reason};
    return true;
}

bool bt_bare_poll_transfers(baton_endpoint *endpoint, baton_link_event *event) {
    if (!endpoint->transfers.first_news) return false;
    uint64_t now_us = baton_transport_now_us(endpoint->transport);
    const bt_transfer *transfer;
    bt_transfer_news news = bt_transfers_poll(&endpoint->transfers, now_us, &transfer);
    if (news == BT_TRANSFER_NO_NEWS) return false;
    *event = (baton_link_event){.link = transfer->link,
                                .kind = BATON_LINK_TRANSFER_ENDED,
                                .code = transfer->state,
                                .reason = transfer->reason,
                                .transfer = transfer->id};
    if (news == BT_TRANSFER_WAS_OFFERED) event->kind = BATON_LINK_TRANSFER_OFFERED;
    if (news == BT_TRANSFER_HAS_MOVED) event->kind = BATON_LINK_TRANSFER_PROGRESS;
    if (news == BT_TRANSFER_HAS_ENDED && transfer->data) {
        event->data = transfer->data;
        event->length = transfer->total_bytes;
    }
    return true;
}

baton_result baton_link_send_transfer(baton_endpoint *endpoint, const baton_transfer_config *config,
                                      baton_transfer *transfer) {
    BT_REQUIRE(endpoint);
    baton_transfer_config given;
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_transfer_config"));
    bt_link_info info;
    if (!bt_link_describe(endpoint->inner, given.to, &info)) {
        return BT_FAIL(BATON_ERROR_STALE, "link %llx is not open.", (unsigned long long)given.to);
    }
    if (info.max_queued_bytes < (size_t)4 * BT_BLOCK_BYTES) {
        return BT_FAIL(BATON_ERROR_LIMIT, "transfers need a max_queued_bytes of %d; it is %zu.",
                       4 * BT_BLOCK_BYTES, info.max_queued_bytes);
    }
    bt_transfer *made;
    BT_TRY(bt_transfers_offer(&endpoint->transfers, &given, &made));
    bt_transfer_route(&endpoint->transfers, made, given.to);
    if (transfer) *transfer = made->id;
    return BATON_OK;
}

baton_result baton_link_accept_transfer(baton_endpoint *endpoint, baton_transfer transfer) {
    BT_REQUIRE(endpoint);
    return bt_transfers_accept(&endpoint->transfers, transfer);
}

baton_result baton_link_cancel_transfer(baton_endpoint *endpoint, baton_transfer transfer,
                                        const char *reason) {
    BT_REQUIRE(endpoint);
    return bt_transfers_cancel(&endpoint->transfers, transfer, reason);
}

baton_result baton_link_describe_transfer(const baton_endpoint *endpoint, baton_transfer transfer,
                                          baton_transfer_info *info) {
    BT_REQUIRE(endpoint);
    return bt_transfers_describe(&endpoint->transfers, transfer, info);
}
