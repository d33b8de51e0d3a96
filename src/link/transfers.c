/* The life of a transfer, as the room above sees it. transfer_wire.c has the peer's side of it. */
#include "link/transfers.h"

#include "base/error.h"
#include "base/sized.h"
#include "base/text.h"
#include "link/transfer_records.h"

#include <string.h>

void bt_transfer_stop(bt_transfers *transfers, bt_transfer *transfer, baton_transfer_state state,
                      const char *reason) {
    bt_transfer_end(transfers, transfer, state, reason);
    transfer->owes_stop = transfer->known_to_peer;
}

void bt_transfers_lose_link(bt_transfers *transfers, bt_link_id link) {
    bt_transfer_range own = bt_transfers_of_link(transfers, link);
    for (size_t i = 0; i < own.count; i++) {
        bt_transfer *each = own.items[i];
        if (bt_transfer_is_open(each)) {
            bt_transfer_end(transfers, each, BATON_TRANSFER_LOST, "the link was lost.");
        }
        each->owes_receipt = each->owes_stop = false;
    }
}

static baton_result check_offer(const bt_transfers *transfers,
                                const baton_transfer_config *config) {
    const char *name = config->name;
    if (!name || strlen(name) > BATON_MAX_NAME_BYTES || !bt_is_printable(name, strlen(name))) {
        return BT_FAIL(
            BATON_ERROR_ARGUMENT,
            "a transfer needs a name: up to %d bytes of UTF-8 with no control characters.",
            BATON_MAX_NAME_BYTES);
    }
    if (!config->data && config->length) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "transfer \"%s\" has a length but no data.", name);
    }
    if (config->length > transfers->max_bytes) {
        return BT_FAIL(
            BATON_ERROR_LIMIT,
            "transfer \"%s\" is %zu bytes; its limit is %zu. Raise max_transfer_bytes, or "
            "send less.",
            name, config->length, transfers->max_bytes);
    }
    size_t open = 0;
    for (size_t i = 0; i < transfers->all.count; i++) {
        const bt_transfer *each = transfers->all.items[i];
        open += !each->incoming && each->other_end == config->to && !each->ended_here;
    }
    if (open < BATON_MAX_OPEN_TRANSFERS) return BATON_OK;
    return BT_FAIL(BATON_ERROR_LIMIT,
                   "transfer \"%s\" must wait: %zu are open to the same receiver, which is the "
                   "limit.",
                   name, open);
}

baton_result bt_transfers_offer(bt_transfers *transfers, const baton_transfer_config *config,
                                bt_transfer **transfer) {
    BT_TRY(check_offer(transfers, config));
    uint8_t *copy = NULL;
    if (config->length && !config->borrow) {
        copy = bt_resize(transfers->allocator, NULL, config->length, 1);
        if (!copy) return BATON_ERROR_MEMORY;
        memcpy(copy, config->data, config->length);
    }
    bt_transfer *made = bt_transfers_add(transfers, config->name, config->length);
    if (!made) {
        bt_free(transfers->allocator, copy);
        return BATON_ERROR_MEMORY;
    }
    made->other_end = config->to;
    made->owned = copy;
    made->data = copy ? copy : config->data;
    made->known_here = true;
    *transfer = made;
    return BATON_OK;
}

static baton_result find(const bt_transfers *transfers, baton_transfer id, bt_transfer **found) {
    *found = bt_transfers_find(transfers, id);
    if (*found && (*found)->known_here) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STALE, "%llu is no transfer, or one that has ended.",
                   (unsigned long long)id);
}

static baton_result find_open(const bt_transfers *transfers, baton_transfer id,
                              bt_transfer **found) {
    BT_TRY(find(transfers, id, found));
    if (bt_transfer_is_open(*found)) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STATE, "transfer \"%s\" has ended.", (*found)->name);
}

baton_result bt_transfers_accept(bt_transfers *transfers, baton_transfer id) {
    bt_transfer *offer;
    BT_TRY(find_open(transfers, id, &offer));
    if (!offer->incoming || offer->state != BATON_TRANSFER_OFFERED) {
        return BT_FAIL(BATON_ERROR_STATE, "transfer \"%s\" %s.", offer->name,
                       offer->incoming ? "is accepted already" : "is for its receiver to accept");
    }
    if (!bt_block_coder_prepare_to_read(&transfers->coder)) return BATON_ERROR_MEMORY;
    offer->data = offer->owned = bt_resize(transfers->allocator, NULL, offer->total_bytes, 1);
    if (!offer->owned) return BATON_ERROR_MEMORY;
    bt_transfer_enter(transfers, offer, BATON_TRANSFER_MOVING);
    if (!offer->total_bytes) bt_transfer_end(transfers, offer, BATON_TRANSFER_DONE, "");
    offer->owes_receipt = true;
    offer->expires_us = 0;
    return BATON_OK;
}

baton_result bt_transfers_cancel(bt_transfers *transfers, baton_transfer id, const char *reason) {
    bt_transfer *found;
    BT_TRY(find_open(transfers, id, &found));
    bool refusal = found->incoming && found->state == BATON_TRANSFER_OFFERED;
    if (!reason) reason = refusal ? "the receiver refused it." : "it was cancelled.";
    bt_transfer_stop(transfers, found, refusal ? BATON_TRANSFER_REFUSED : BATON_TRANSFER_CANCELLED,
                     reason);
    return BATON_OK;
}

baton_result bt_transfers_describe(const bt_transfers *transfers, baton_transfer id,
                                   baton_transfer_info *info) {
    bt_transfer *found;
    BT_TRY(find(transfers, id, &found));
    baton_transfer_info ours = {.state = found->state,
                                .incoming = found->incoming,
                                .other_end = found->other_end,
                                .total_bytes = found->total_bytes,
                                .done_bytes = found->done_bytes,
                                .name = found->name};
    return bt_sized_write(info, &ours, sizeof ours, "baton_transfer_info");
}

/* An offer that ended before it was polled is passed over. */
static bt_transfer_news take_news(bt_transfer *transfer, uint64_t now_us) {
    if (!bt_transfer_is_open(transfer)) {
        transfer->ended_here = true;
        return transfer->known_here ? BT_TRANSFER_HAS_ENDED : BT_TRANSFER_NO_NEWS;
    }
    if (!transfer->known_here) {
        transfer->known_here = true;
        transfer->expires_us = now_us + BATON_TRANSFER_OFFER_MS * UINT64_C(1000);
        return BT_TRANSFER_WAS_OFFERED;
    }
    if (transfer->told_bytes == transfer->done_bytes) return BT_TRANSFER_NO_NEWS;
    transfer->told_bytes = transfer->done_bytes;
    return BT_TRANSFER_HAS_MOVED;
}

void bt_transfers_finish_event(bt_transfers *transfers) {
    if (!transfers->just_ended) return;
    transfers->just_ended->known_here = false;
    bt_transfer_drop_data(transfers, transfers->just_ended);
    transfers->just_ended = NULL;
}

bt_transfer_news bt_transfers_poll(bt_transfers *transfers, uint64_t now_us,
                                   const bt_transfer **transfer) {
    bt_transfers_finish_event(transfers);
    for (bt_transfer *next; (next = bt_transfers_next_with_news(transfers));) {
        bt_transfer_news news = take_news(next, now_us);
        if (news == BT_TRANSFER_NO_NEWS) continue;
        if (news == BT_TRANSFER_HAS_ENDED) transfers->just_ended = next;
        *transfer = next;
        return news;
    }
    return BT_TRANSFER_NO_NEWS;
}

static void expire(bt_transfers *transfers, bt_transfer *transfer, uint64_t now_us) {
    bool moving = transfer->state == BATON_TRANSFER_MOVING;
    if (moving && !transfer->expires_us) {
        transfer->expires_us = now_us + BATON_TRANSFER_STALL_MS * UINT64_C(1000);
    }
    if (!transfer->expires_us || now_us < transfer->expires_us) return;
    if (moving) {
        bt_transfer_stop(transfers, transfer, BATON_TRANSFER_LOST, "the data stopped coming.");
    } else {
        bt_transfer_stop(transfers, transfer, BATON_TRANSFER_REFUSED,
                         "the receiver did not answer the offer.");
    }
}

void bt_transfers_tidy(bt_transfers *transfers, uint64_t now_us) {
    bool any_ended = false;
    for (size_t i = 0; i < transfers->all.count; i++) {
        bt_transfer *each = transfers->all.items[i];
        if (each->incoming && bt_transfer_is_open(each)) expire(transfers, each, now_us);
        any_ended = any_ended || each->ended_here;
    }
    if (any_ended) bt_transfers_sweep(transfers);
}
