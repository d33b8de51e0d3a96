/* A link's memory and its changes of state. */
#include "link/link.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "link/handshake.h"
#include "link/pulse.h"

#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    FAREWELL_US = 2000000,
    USED_KEEP_BYTES = 128 * 1024, /* For each tape. */
    IDLE_KEEP_BYTES = 256
};

bt_link *bt_link_create(const bt_port *port, bt_link_id id) {
    const bt_endpoint_config *config = &port->config;
    bt_link *link = bt_allocate(config->allocator, 1, sizeof *link);
    if (!link) return NULL;
    link->handshake = bt_allocate(config->allocator, 1, sizeof *link->handshake);
    if (!link->handshake || !bt_pulse_reserve(port, id)) {
        bt_free(config->allocator, link->handshake);
        bt_free(config->allocator, link);
        return NULL;
    }
    link->id = id;
    link->max_incoming_bytes = config->max_incoming_bytes;
    link->max_queued_bytes = config->max_queued_bytes;
    link->unsent = bt_tape_of(1, 0);
    bt_ratchet_start(&link->sending, config->first_number);
    bt_ratchet_start(&link->receiving, config->first_number);
    bt_flight_start(&link->flight, config->first_number);
    bt_arrivals_start(&link->arrivals, config->first_number);
    for (size_t i = 0; i < BT_LINK_STREAMS; i++) {
        bt_inbox_start(&link->inboxes[i], config->first_number);
    }
    return link;
}

void bt_link_drop_handshake(const bt_port *port, bt_link *link) {
    if (!link->handshake) return;
    sodium_memzero(link->handshake, sizeof *link->handshake);
    bt_free(port->config.allocator, link->handshake);
    link->handshake = NULL;
}

void bt_link_destroy(const bt_port *port, bt_link *link) {
    const baton_allocator *allocator = port->config.allocator;
    bt_pulse_remove(port, link->id);
    bt_link_drop_handshake(port, link);
    bt_tape_free(allocator, &link->unsent);
    bt_flight_free(allocator, &link->flight);
    for (size_t i = 0; i < BT_LINK_STREAMS; i++) bt_inbox_free(allocator, &link->inboxes[i]);
    bt_reassembly_free(allocator, &link->reassembly);
    sodium_memzero(link, sizeof *link);
    bt_free(allocator, link);
}

void bt_link_trim(const bt_port *port, bt_link *link) {
    const baton_allocator *allocator = port->config.allocator;
    size_t keep_bytes = link->used ? USED_KEEP_BYTES : IDLE_KEEP_BYTES;
    bt_tape_trim(allocator, &link->unsent, keep_bytes);
    bt_flight_trim(allocator, &link->flight, keep_bytes);
    for (size_t i = 0; i < BT_LINK_STREAMS; i++) {
        bt_inbox_trim(allocator, &link->inboxes[i], keep_bytes);
    }
    if (!link->used) bt_reassembly_free(allocator, &link->reassembly);
    link->used = false;
}

void bt_link_hear(const bt_port *port, bt_link *link) {
    link->heard_us = port->now_us;
    link->excused_us = 0;
}

void bt_link_wake(bt_port *port, bt_link *link) {
    link->due_us = port->flush_due_us = 0;
}

void bt_link_enter(bt_port *port, bt_link *link, bt_link_state state) {
    if (state > BT_STATE_OPEN) bt_pulse_remove(port, link->id);
    link->state = state;
    link->state_since_us = port->now_us;
    uint64_t expiry_us = bt_link_expiry_us(port, link);
    port->sweep_due_us = BT_MIN(port->sweep_due_us, expiry_us);
    bt_link_wake(port, link);
}

void bt_link_end(bt_port *port, bt_link *link, bt_link_state state, uint8_t code,
                 const char *format, ...) {
    char reason[2 * sizeof link->close_reason];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    bt_copy_printable(link->close_reason, sizeof link->close_reason, reason, strlen(reason));
    link->close_code = code;
    link->farewell_due_us = 0;
    if (link->visible) port->ends_to_report = true;
    bt_link_enter(port, link, state);

    char address[BATON_ADDRESS_TEXT_BYTES];
    bt_log(port->config.logger, BATON_LOG_DEBUG, "link", "the link to %s ended with code %u%s%s",
           baton_address_format(&link->path.route.peer, address, sizeof address), code,
           *link->close_reason ? ": " : "", link->close_reason);
}

static uint64_t later_by(uint64_t from_us, uint64_t span_us) {
    return from_us + BT_MIN(span_us, UINT64_MAX - from_us);
}

uint64_t bt_link_expiry_us(const bt_port *port, const bt_link *link) {
    switch (link->state) {
    case BT_STATE_DIALLING:
    case BT_STATE_ANSWERING: return later_by(link->state_since_us, port->config.timeout_us);
    case BT_STATE_OPEN: return later_by(link->heard_us + link->excused_us, port->config.timeout_us);
    case BT_STATE_CLOSING:
    case BT_STATE_DRAINING: return link->state_since_us + FAREWELL_US;
    case BT_STATE_ENDED: break;
    }
    return link->visible ? UINT64_MAX : 0;
}

void bt_link_expire(bt_port *port, bt_link *link) {
    if (link->state != BT_STATE_DIALLING && link->state != BT_STATE_OPEN) {
        bt_link_enter(port, link, BT_STATE_ENDED);
        return;
    }
    char address[BATON_ADDRESS_TEXT_BYTES];
    bt_link_end(port, link, BT_STATE_ENDED, BT_CLOSE_TIMED_OUT, "%s %s %llu ms.",
                baton_address_format(&link->path.route.peer, address, sizeof address),
                link->state == BT_STATE_OPEN ? "was silent for" : "did not answer within",
                (unsigned long long)(port->config.timeout_us / 1000));
}
