/* Filling and ordering a batch. */
#include "store/batch.h"

#include <stdlib.h>

void bt_batch_clear(bt_batch *batch) {
    batch->open = batch->cleared = batch->whole = batch->last = batch->sorted = false;
    batch->records.count = batch->leavers.count = 0;
    bt_writer_reset(&batch->bytes);
}

void bt_batch_free(bt_batch *batch) {
    bt_free(batch->bytes.allocator, batch->records.items);
    bt_free(batch->bytes.allocator, batch->leavers.items);
    bt_writer_free(&batch->bytes);
}

void bt_batch_add(bt_batch *batch, uint64_t id, size_t start) {
    baton_store_record record = {.id = id, .length = batch->bytes.length - start};
    if (!BT_PUSH(batch->bytes.allocator, batch->records, record)) batch->bytes.failed = true;
}

/* Records of one id stay in the order of their adding. */
static int order_records(const void *first, const void *second) {
    const baton_store_record *a = first;
    const baton_store_record *b = second;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    if (a->data != b->data) return (const uint8_t *)a->data < (const uint8_t *)b->data ? -1 : 1;
    return (a->length > 0) - (b->length > 0);
}

void bt_batch_sort(bt_batch *batch) {
    if (batch->sorted || batch->records.count == 0) return;
    batch->sorted = true;
    const uint8_t *at = batch->bytes.data;
    for (size_t i = 0; i < batch->records.count; i++) {
        batch->records.items[i].data = at;
        at += batch->records.items[i].length;
    }
    qsort(batch->records.items, batch->records.count, sizeof(baton_store_record), order_records);
}
