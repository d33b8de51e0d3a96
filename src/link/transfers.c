/* The life of a transfer, as the room above sees it. transfer_wire.c has the peer's side of it. */
#include "link/transfers.h"

#include "base/error.h"
#include "base/sized.h"
#include "base/text.h"
#include "link/transfer_records.h"

#include <string.h>

void bt_transfers_start(bt_transfers *transfers, baton_allocator *allocator) {
    *transfers = (bt_transfers){.allocator = allocator,
                                .max_window_bytes = SIZE_MAX,
                                .coder.allocator = allocator,
                                .message = bt_writer_growing(allocator)};
}

static void drop_data(const bt_transfers *transfers, bt_transfer *transfer) {
    bt_free(transfers->allocator, transfer->owned);
    transfer->data = transfer->owned = NULL;
}

static void destroy(const bt_transfers *transfers, bt_transfer *transfer) {
    drop_data(transfers, transfer);
    bt_free(transfers->allocator, transfer);
}

void bt_transfers_free(bt_transfers *transfers) {
    for (size_t i = 0; i < transfers->all.count; i++) destroy(transfers, transfers->all.items[i]);
    bt_free(transfers->allocator, transfers->all.items);
    bt_block_coder_free(&transfers->coder);
    bt_writer_free(&transfers->message);
}

bt_transfer *bt_transfers_add(bt_transfers *transfers, const char *name, size_t total_bytes) {
    size_t count = transfers->all.count;
    if (count == transfers->all.capacity &&
        !bt_grow(transfers->allocator, &transfers->all.items, &transfers->all.capacity, count + 1,
                 sizeof(bt_transfer *))) {
        return NULL;
    }
    bt_transfer *made = bt_allocate(transfers->allocator, 1, sizeof *made);
    if (!made) return NULL;
    made->id = made->number = ++transfers->last_id;
    made->state = BATON_TRANSFER_OFFERED;
    made->total_bytes = total_bytes;
    memcpy(made->name, name, strlen(name) + 1);
    transfers->all.items[transfers->all.count++] = made;
    return made;
}

void bt_transfer_end(bt_transfers *transfers, bt_transfer *transfer, baton_transfer_state state,
                     const char *reason) {
    transfer->state = state;
    bt_copy_printable(transfer->reason, sizeof transfer->reason, reason, strlen(reason));
    if (transfer->incoming && state == BATON_TRANSFER_DONE) return;
    transfer->owes_receipt = false;
    drop_data(transfers, transfer);
}

void bt_transfer_stop(bt_transfers *transfers, bt_transfer *transfer, baton_transfer_state state,
                      const char *reason) {
    bt_transfer_end(transfers, transfer, state, reason);
    transfer->owes_stop = transfer->known_to_peer;
}

void bt_transfers_lose_link(bt_transfers *transfers, bt_link_id link) {
    for (size_t i = 0; i < transfers->all.count; i++) {
        bt_transfer *each = transfers->all.items[i];
        if (each->link != link) continue;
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
    for (size_t i = 0; i < transfers->all.count; i++) {
        *found = transfers->all.items[i];
        if ((*found)->id == id && (*found)->known_here) return BATON_OK;
    }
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
    offer->state = offer->total_bytes ? BATON_TRANSFER_MOVING : BATON_TRANSFER_DONE;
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
    if (transfer->ended_here) return BT_TRANSFER_NO_NEWS;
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

bt_transfer_news bt_transfers_poll(bt_transfers *transfers, uint64_t now_us,
                                   const bt_transfer **transfer) {
    for (size_t i = 0; i < transfers->all.count; i++) {
        bt_transfer_news news = take_news(transfers->all.items[i], now_us);
        if (news == BT_TRANSFER_NO_NEWS) continue;
        *transfer = transfers->all.items[i];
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
    size_t kept = 0;
    for (size_t i = 0; i < transfers->all.count; i++) {
        bt_transfer *each = transfers->all.items[i];
        if (each->incoming && bt_transfer_is_open(each)) expire(transfers, each, now_us);
        if (each->ended_here) {
            each->known_here = false;
            drop_data(transfers, each);
        }
        if (each->ended_here && !each->owes_receipt && !each->owes_stop) {
            destroy(transfers, each);
        } else {
            transfers->all.items[kept++] = each;
        }
    }
    transfers->all.count = kept;
}
