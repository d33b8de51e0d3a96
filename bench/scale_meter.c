#define _POSIX_C_SOURCE 200809L

#include "scale_meter.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "must.h"

struct meter {
    baton_transport *inner; /* NULL when playing back. */
    uint8_t *tape;
    size_t at, length, capacity;
    uint64_t digest;
    baton_allocator allocator;
    atomic_size_t live_bytes, peak_bytes;
};

static double milliseconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return ((double)now.tv_sec * 1e3) + ((double)now.tv_nsec / 1e6);
}

meter_reading meter_read(void) {
    return (meter_reading){milliseconds_on(CLOCK_THREAD_CPUTIME_ID),
                           milliseconds_on(CLOCK_MONOTONIC)};
}

/* Records these bytes, or fills them from the recording. */
static void pass(meter *gauge, void *bytes, size_t length) {
    if (!gauge->inner) {
        if (length > gauge->length - gauge->at) give_up("the host did not do the same again");
        memcpy(bytes, gauge->tape + gauge->at, length);
        gauge->at += length;
        return;
    }
    if (gauge->length + length > gauge->capacity) {
        gauge->capacity = 2 * (gauge->length + length);
        gauge->tape = realloc(gauge->tape, gauge->capacity);
        if (!gauge->tape) give_up("there is no more memory");
    }
    memcpy(gauge->tape + gauge->length, bytes, length);
    gauge->length += length;
}

static uint64_t now_us(void *context) {
    meter *gauge = context;
    uint64_t now = gauge->inner ? baton_transport_now_us(gauge->inner) : 0;
    pass(gauge, &now, sizeof now);
    return now;
}

static void draw(void *context, void *bytes, size_t length) {
    meter *gauge = context;
    if (gauge->inner) baton_transport_random(gauge->inner, bytes, length);
    pass(gauge, bytes, length);
}

static void address(void *context, baton_address *bound) {
    meter *gauge = context;
    if (gauge->inner) baton_transport_address(gauge->inner, bound);
    pass(gauge, bound, sizeof *bound);
}

static size_t receive(void *context, baton_datagram *datagrams, size_t capacity) {
    meter *gauge = context;
    size_t count = gauge->inner ? baton_transport_receive(gauge->inner, datagrams, capacity) : 0;
    pass(gauge, &count, sizeof count);
    for (size_t i = 0; i < count; i++) {
        pass(gauge, &datagrams[i], offsetof(baton_datagram, data));
        pass(gauge, datagrams[i].data, datagrams[i].length);
    }
    return count;
}

/* A datagram ends in a tag, which stands for all of it. */
static void send(void *context, const baton_datagram *datagrams, size_t count) {
    meter *gauge = context;
    if (gauge->inner) baton_transport_send(gauge->inner, datagrams, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t tag = 0;
        if (datagrams[i].length >= sizeof tag)
            memcpy(&tag, datagrams[i].data + datagrams[i].length - sizeof tag, sizeof tag);
        gauge->digest = (gauge->digest * 31) + tag;
    }
}

static void close_inner(void *context) {
    meter *gauge = context;
    baton_transport_close(gauge->inner);
    gauge->inner = NULL;
}

/* Each block is preceded by its size. */
static void *resize(void *context, void *block, size_t bytes) {
    meter *gauge = context;
    max_align_t *start = block ? (max_align_t *)block - 1 : NULL;
    size_t before = start ? *(size_t *)start : 0;
    if (bytes == 0) {
        atomic_fetch_sub(&gauge->live_bytes, before);
        free(start);
        return NULL;
    }
    max_align_t *moved = realloc(start, sizeof *start + bytes);
    if (!moved) return NULL;
    *(size_t *)moved = bytes;
    size_t live = atomic_fetch_add(&gauge->live_bytes, bytes - before) + bytes - before;
    if (live > atomic_load(&gauge->peak_bytes)) atomic_store(&gauge->peak_bytes, live);
    return moved + 1;
}

static baton_transport *transport_of(meter *gauge) {
    const baton_driver driver = {.size = sizeof driver,
                                 .context = gauge,
                                 .now_us = now_us,
                                 .random = draw,
                                 .receive = receive,
                                 .send = send,
                                 .address = address,
                                 .close = close_inner};
    baton_transport *transport;
    must(baton_transport_open(&driver, NULL, &transport));
    return transport;
}

meter *meter_create(baton_transport **transport) {
    meter *gauge = must_allocate(1, sizeof *gauge);
    gauge->inner = *transport;
    gauge->allocator = (baton_allocator){gauge, resize};
    *transport = transport_of(gauge);
    return gauge;
}

void meter_destroy(meter *gauge) {
    free(gauge->tape);
    free(gauge);
}

baton_transport *meter_play_back(meter *gauge) {
    gauge->at = 0;
    gauge->digest = 0;
    return transport_of(gauge);
}

uint64_t meter_digest(const meter *gauge) {
    return gauge->digest;
}

const baton_allocator *meter_allocator(const meter *gauge) {
    return &gauge->allocator;
}

double meter_peak_mib(const meter *gauge) {
    return (double)gauge->peak_bytes / (1024 * 1024);
}
