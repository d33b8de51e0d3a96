/* Copying a parcel into a queue, and looking at it there. */
#include "session/parcels.h"

#include <string.h>

bt_queued_parcel *bt_parcels_push(const baton_allocator *allocator, bt_queue *queue,
                                  bt_message_kind kind, const bt_parcel *parcel) {
    size_t length = parcel->data.length;
    bt_span strays = parcel->sight.strays;
    bt_queued_parcel *queued =
        bt_queue_push(allocator, queue, sizeof *queued + length + 1 + strays.length);
    if (!queued) return NULL;
    *queued = (bt_queued_parcel){.kind = kind,
                                 .outcome = parcel->outcome,
                                 .stream = parcel->stream,
                                 .sequence = parcel->sequence,
                                 .tick = parcel->tick,
                                 .sight = parcel->sight,
                                 .length = length};
    memcpy(queued->name, parcel->name, sizeof queued->name);
    if (length) memcpy(queued->data, parcel->data.data, length);
    queued->data[length] = 0;
    if (strays.length) memcpy(queued->data + length + 1, strays.data, strays.length);
    return queued;
}

bt_parcel bt_parcel_of(const bt_queued_parcel *queued) {
    bt_parcel parcel = {.sequence = queued->sequence,
                        .tick = queued->tick,
                        .outcome = queued->outcome,
                        .stream = queued->stream,
                        .sight = queued->sight,
                        .data = {queued->data, queued->length}};
    parcel.sight.strays.data = queued->data + queued->length + 1;
    memcpy(parcel.name, queued->name, sizeof parcel.name);
    return parcel;
}
