/* Messages come in the order that they arrived, and the ends of links after them all. A reliable
 * message meets its limit only here, so a limit that is raised on one event holds for the next. */
#include "link/events.h"

#include "link/transfers.h"

bt_link *bt_visible_link(const bt_link_table *table, bt_link_id id) {
    bt_link *link = bt_link_table_find(table, bt_connection_id_of(id));
    return link && link->id == id && link->visible ? link : NULL;
}

static void report_end(bt_port *port, bt_link *link, bt_link_event *event) {
    bt_link_hide(port, link);
    *event = (bt_link_event){.kind = BT_LINK_CLOSED,
                             .link = link->id,
                             .code = link->close_code,
                             .reason = link->close_reason};
}

/* A message, or the end of a link whose stream cannot be followed any further. */
static bool read_stream(bt_port *port, bt_link *link, const bt_notice *notice,
                        bt_link_event *event) {
    bt_span data = {0};
    size_t most_bytes = notice->stream >= BT_TRANSFER_TALK_STREAM ? BT_MAX_TRANSFER_MESSAGE_BYTES
                                                                  : link->max_incoming_bytes;
    bt_inbox_outcome outcome =
        bt_inbox_take(&link->inboxes[notice->stream], notice->end, most_bytes, &data);
    if (outcome == BT_INBOX_WAITING) return false;
    if (outcome == BT_INBOX_MESSAGE) {
        *event =
            (bt_link_event){BT_LINK_MESSAGE, link->id, true, data, notice->stream, .reason = ""};
        return true;
    }
    bt_link_state state = link->state == BT_STATE_OPEN ? BT_STATE_CLOSING : link->state;
    if (outcome == BT_INBOX_TOO_LONG) {
        bt_link_end(port, link, state, BT_CLOSE_VIOLATION,
                    "a message of %zu bytes was sent; the receiver's limit is %zu.", data.length,
                    most_bytes);
    } else {
        bt_link_end(port, link, state, BT_CLOSE_VIOLATION,
                    "the link protocol was broken by a malformed message length.");
    }
    report_end(port, link, event);
    return true;
}

/* What the next poll will read of its link, and what an answer will write. */
static void prefetch_next(const bt_port *port, const bt_link_table *table) {
    const bt_notice *next = bt_queue_first(&port->notices);
    const bt_link *link = next ? bt_link_table_find(table, bt_connection_id_of(next->link)) : NULL;
    if (link) bt_prefetch(link, offsetof(bt_link, max_incoming_bytes));
}

static bool next_notice(bt_port *port, const bt_link_table *table, bt_link_event *event) {
    while (port->notices.count > 0) {
        const bt_notice *notice = bt_queue_first(&port->notices);
        bt_link *link = bt_visible_link(table, notice->link);
        /* A stream's notice stays until it has no more to give. */
        bool stream = notice->kind == BT_NOTICE_STREAM;
        if (link && stream && read_stream(port, link, notice, event)) return true;
        bt_queue_pop(&port->notices);
        if (link && notice->kind != BT_NOTICE_OPENED) link->waiting_notices--;
        if (!link || stream) continue;
        prefetch_next(port, table);
        *event = (bt_link_event){
            .kind = notice->kind == BT_NOTICE_OPENED ? BT_LINK_OPENED : BT_LINK_MESSAGE,
            .link = link->id,
            .data = {(const uint8_t *)(notice + 1), bt_queue_length_of(notice) - sizeof *notice},
            .reason = ""};
        return true;
    }
    return false;
}

bool bt_next_link_event(bt_port *port, const bt_link_table *table, bt_link_event *event) {
    if (next_notice(port, table, event)) return true;
    bt_link *ended = bt_chain_first(&port->ends);
    if (ended) report_end(port, ended, event);
    return ended != NULL;
}
