/* A free list and a binary heap. Both keep their memory, so steady traffic allocates nothing. */
#include "driver/flights.h"

#include <string.h>

void bt_flights_free(bt_flights *flights) {
    for (size_t i = 0; i < flights->heap.count; i++) {
        bt_free(flights->allocator, flights->heap.items[i].flight);
    }
    while (flights->spare) {
        bt_flight *flight = flights->spare;
        flights->spare = flight->next;
        bt_free(flights->allocator, flight);
    }
    bt_free(flights->allocator, flights->heap.items);
}

static bt_flight *spare_or_new(bt_flights *flights) {
    bt_flight *flight = flights->spare;
    if (flight) {
        flights->spare = flight->next;
        return flight;
    }
    if (flights->made == flights->limit) return NULL;
    if (!BT_RESERVE(flights->allocator, flights->heap, flights->made + 1)) return NULL;
    flight = bt_resize(flights->allocator, NULL, 1, sizeof *flight);
    if (flight) flights->made++;
    return flight;
}

bt_flight *bt_flights_take(bt_flights *flights, const baton_datagram *sent) {
    bt_flight *flight = spare_or_new(flights);
    if (!flight) return NULL;
    flight->next = NULL;
    flight->from = 0;
    flight->crossed_downlink = false;
    flight->datagram.peer = sent->local;
    flight->datagram.local = sent->peer;
    flight->datagram.length = sent->length;
    memcpy(flight->datagram.data, sent->data, sent->length);
    return flight;
}

void bt_flights_give_back(bt_flights *flights, bt_flight *flight) {
    flight->next = flights->spare;
    flights->spare = flight;
}

static bool is_before(const bt_arrival *a, const bt_arrival *b) {
    return a->time_us != b->time_us ? a->time_us < b->time_us : a->order < b->order;
}

void bt_flights_schedule(bt_flights *flights, bt_flight *flight, uint64_t time_us) {
    bt_arrival *heap = flights->heap.items;
    bt_arrival arrival = {time_us, flights->next_order++, flight};
    size_t at = flights->heap.count++;
    for (; at > 0 && is_before(&arrival, &heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = arrival;
}

uint64_t bt_flights_next_us(const bt_flights *flights) {
    return flights->heap.count ? flights->heap.items[0].time_us : UINT64_MAX;
}

bt_flight *bt_flights_pop(bt_flights *flights) {
    bt_arrival *heap = flights->heap.items;
    bt_flight *earliest = heap[0].flight;
    size_t count = --flights->heap.count;
    bt_arrival last = heap[count];
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && is_before(&heap[child + 1], &heap[child])) child++;
        if (!is_before(&heap[child], &last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return earliest;
}
