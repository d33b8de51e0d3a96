/* Two sorted arrays: by id, for the room above, and by link, for the peers. */
#include "link/transfer_records.h"

#include "base/text.h"

#include <string.h>

void bt_transfers_start(bt_transfers *transfers, baton_allocator *allocator) {
    *transfers = (bt_transfers){.allocator = allocator,
                                .coder.allocator = allocator,
                                .message = bt_writer_growing(allocator)};
}

void bt_transfer_drop_data(const bt_transfers *transfers, bt_transfer *transfer) {
    bt_free(transfers->allocator, transfer->owned);
    transfer->data = transfer->owned = NULL;
}

static void destroy(const bt_transfers *transfers, bt_transfer *transfer) {
    bt_transfer_drop_data(transfers, transfer);
    bt_free(transfers->allocator, transfer);
}

void bt_transfers_free(bt_transfers *transfers) {
    for (size_t i = 0; i < transfers->all.count; i++) destroy(transfers, transfers->all.items[i]);
    bt_free(transfers->allocator, transfers->all.items);
    bt_free(transfers->allocator, transfers->routed.items);
    bt_block_coder_free(&transfers->coder);
    bt_writer_free(&transfers->message);
}

static bool reserve(const bt_transfers *transfers, bt_transfer_list *list, size_t count) {
    return count <= list->capacity || bt_grow(transfers->allocator, &list->items, &list->capacity,
                                              count, sizeof(bt_transfer *));
}

bt_transfer *bt_transfers_add(bt_transfers *transfers, const char *name, size_t total_bytes) {
    size_t count = transfers->all.count + 1;
    if (!reserve(transfers, &transfers->all, count) ||
        !reserve(transfers, &transfers->routed, count)) {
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

static uint64_t id_of(const bt_transfer *transfer) {
    return transfer->id;
}

static uint64_t link_of(const bt_transfer *transfer) {
    return transfer->link;
}

static size_t count_up_to(const bt_transfer_list *list, uint64_t (*key_of)(const bt_transfer *),
                          uint64_t key) {
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (key_of(list->items[middle]) <= key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bt_transfer *bt_transfers_find(const bt_transfers *transfers, baton_transfer id) {
    size_t end = count_up_to(&transfers->all, id_of, id);
    return end && transfers->all.items[end - 1]->id == id ? transfers->all.items[end - 1] : NULL;
}

bt_transfer_range bt_transfers_of_link(const bt_transfers *transfers, bt_link_id link) {
    const bt_transfer_list *routed = &transfers->routed;
    size_t end = count_up_to(routed, link_of, link);
    size_t first = end;
    while (first > 0 && routed->items[first - 1]->link == link) first--;
    if (first == end) return (bt_transfer_range){0};
    return (bt_transfer_range){routed->items + first, end - first};
}

void bt_transfer_route(bt_transfers *transfers, bt_transfer *transfer, bt_link_id link) {
    if (!link) return;
    bt_transfer_list *routed = &transfers->routed;
    size_t at = count_up_to(routed, link_of, link);
    memmove((void *)(routed->items + at + 1), (const void *)(routed->items + at),
            (routed->count++ - at) * sizeof(bt_transfer *));
    routed->items[at] = transfer;
    transfer->link = link;
}

void bt_transfer_note_news(bt_transfers *transfers, bt_transfer *transfer) {
    if (transfer->has_news || transfer->ended_here) return;
    transfer->has_news = true;
    transfer->next_news = NULL;
    *(transfers->first_news ? &transfers->last_news->next_news : &transfers->first_news) = transfer;
    transfers->last_news = transfer;
}

bt_transfer *bt_transfers_next_with_news(bt_transfers *transfers) {
    bt_transfer *first = transfers->first_news;
    if (!first) return NULL;
    transfers->first_news = first->next_news;
    first->has_news = false;
    return first;
}

void bt_transfer_enter(bt_transfers *transfers, bt_transfer *transfer, baton_transfer_state state) {
    transfer->state = state;
    if (!transfer->incoming || !transfers->endpoint) return;
    bt_transfer_range own = bt_transfers_of_link(transfers, transfer->link);
    size_t awaited_bytes = 0;
    for (size_t i = 0; i < own.count; i++) {
        const bt_transfer *each = own.items[i];
        if (each->incoming && each->state == BATON_TRANSFER_MOVING) {
            awaited_bytes += each->total_bytes;
        }
    }
    bt_link_await(transfers->endpoint, transfer->link, awaited_bytes);
}

void bt_transfer_end(bt_transfers *transfers, bt_transfer *transfer, baton_transfer_state state,
                     const char *reason) {
    bt_transfer_enter(transfers, transfer, state);
    bt_copy_printable(transfer->reason, sizeof transfer->reason, reason, strlen(reason));
    bt_transfer_note_news(transfers, transfer);
    if (transfer->incoming && state == BATON_TRANSFER_DONE) return;
    transfer->owes_receipt = false;
    bt_transfer_drop_data(transfers, transfer);
}

static bool is_finished(const bt_transfer *transfer) {
    return transfer->ended_here && !transfer->known_here && !transfer->owes_receipt &&
           !transfer->owes_stop;
}

void bt_transfers_sweep(bt_transfers *transfers) {
    size_t kept = 0;
    for (size_t i = 0; i < transfers->routed.count; i++) {
        bt_transfer *each = transfers->routed.items[i];
        if (!is_finished(each)) transfers->routed.items[kept++] = each;
    }
    transfers->routed.count = kept;
    kept = 0;
    for (size_t i = 0; i < transfers->all.count; i++) {
        bt_transfer *each = transfers->all.items[i];
        if (is_finished(each)) {
            destroy(transfers, each);
        } else {
            transfers->all.items[kept++] = each;
        }
    }
    transfers->all.count = kept;
}
