/* A visitor lives from its link's opening to that link's end. */
#include "relay/visitor.h"

#include "base/address.h"
#include "base/log.h"
#include "relay/lobby.h"
#include "relay/state.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    QUEUED_BYTES = 64 * 1024
};

static const char no_memory[] = "the relay is short of memory. Try again later.";

void bt_visitor_arrive(baton_relay *relay, bt_link_id link) {
    bt_link_info info;
    if (!bt_link_describe(relay->endpoint, link, &info)) return;
    bt_visitor *visitor = bt_allocate(&relay->allocator, 1, sizeof *visitor);
    if (!visitor || !bt_index_add(&relay->allocator, &relay->visitors, link, visitor)) {
        bt_free(&relay->allocator, visitor);
        relay->tallies[BT_REFUSED_MEMORY]++;
        bt_link_close(relay->endpoint, link, BT_CLOSE_TURNED_AWAY, no_memory);
        return;
    }
    *visitor = (bt_visitor){.key = info.peer_key, .link = link, .asked_us = relay->now_us};
    bt_visitor_locate(relay, visitor);
    relay->tallies[BT_TALLY_LINKS]++;
}

void bt_visitor_forget(baton_relay *relay, bt_visitor *visitor) {
    bt_lobby_remove(relay, visitor);
    bt_index_remove(&relay->visitors, visitor->link);
    bt_free(&relay->allocator, visitor);
    relay->tallies[BT_TALLY_LINKS]--;
}

static void note(baton_relay *relay, const bt_visitor *visitor, bt_relay_count cause,
                 const char *sentence) {
    char address[BATON_ADDRESS_TEXT_BYTES];
    relay->tallies[cause]++;
    bt_log(&relay->logger, BATON_LOG_DEBUG, "relay", "told %s: %s",
           baton_address_format(&visitor->address, address, sizeof address), sentence);
}

void bt_visitor_expel(baton_relay *relay, bt_visitor *visitor, bt_relay_count cause,
                      const char *format, ...) {
    char sentence[BT_SENTENCE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    note(relay, visitor, cause, sentence);
    bool hosts = visitor->lobby && visitor->lobby->host == visitor;
    bool may_return = cause == BT_CLOSED_IDLE || (cause == BT_CLOSED_REPLACED && hosts);
    bt_link_close(relay->endpoint, visitor->link, may_return ? BT_CLOSE_FOR_NOW : BT_CLOSE_EXPELLED,
                  sentence);
    bt_visitor_forget(relay, visitor);
}

void bt_visitor_trust(const baton_relay *relay, const bt_visitor *visitor) {
    bt_link_set_limits(relay->endpoint, visitor->link,
                       visitor->warned ? BT_MAX_REQUEST_BYTES : BT_USUAL_REQUEST_BYTES,
                       QUEUED_BYTES);
}

void bt_visitor_locate(const baton_relay *relay, bt_visitor *visitor) {
    bt_link_info info;
    if (!bt_link_describe(relay->endpoint, visitor->link, &info)) return;
    if (!bt_address_equal(&visitor->address, &info.peer_address)) visitor->owed_place = true;
    visitor->address = info.peer_address;
    visitor->local_address = info.local_address;
}

bool bt_visitor_answer(const baton_relay *relay, const bt_visitor *visitor,
                       const bt_control_answer *answer) {
    uint8_t bytes[BT_MAX_ANSWER_BYTES];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_write_control_answer(&writer, answer);
    return bt_link_send_reliable(relay->endpoint, visitor->link, 0, bytes, writer.length) ==
           BATON_OK;
}

bool bt_visitor_refuse(baton_relay *relay, const bt_visitor *visitor, bt_relay_count cause,
                       const char *format, ...) {
    bt_control_answer refusal = {.kind = BT_CONTROL_REFUSAL, .placed = visitor->lobby != NULL};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(refusal.sentence, sizeof refusal.sentence, format, arguments);
    va_end(arguments);
    note(relay, visitor, cause, refusal.sentence);
    bt_visitor_answer(relay, visitor, &refusal);
    return false;
}

bool bt_visitor_refuse_for_memory(baton_relay *relay, const bt_visitor *visitor) {
    return bt_visitor_refuse(relay, visitor, BT_REFUSED_MEMORY, "%s", no_memory);
}
