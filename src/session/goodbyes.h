/* The last few processes that said goodbye. One that leaves during a takeover may tell its next
 * host before that machine is the host, so every machine remembers. */
#ifndef BT_SESSION_GOODBYES_H
#define BT_SESSION_GOODBYES_H

#include "session/callers.h"
#include "session/messages.h"

enum {
    BT_GOODBYES_KEPT = 32
};

typedef struct bt_goodbye {
    bt_key key;
    uint64_t process;
    uint64_t ticket; /* That it resigned, or 0. */
} bt_goodbye;

typedef struct bt_goodbyes {
    bt_goodbye items[BT_GOODBYES_KEPT];
    size_t count; /* Of places used, counting each time round. */
} bt_goodbyes;

/* The reason that goes with BT_CLOSE_RESIGNED is the ticket, in hexadecimal. */
void bt_resignation_reason(bt_reason reason, uint64_t ticket);
/* A resignation is kept for as long as `line`, the present one, has that voter. */
void bt_goodbyes_add(bt_goodbyes *goodbyes, const bt_line *line, const bt_goodbye *goodbye);
/* Does nothing unless the caller's link was closed with a goodbye. */
void bt_goodbyes_note(bt_goodbyes *goodbyes, const bt_line *line, const bt_caller *caller,
                      const bt_link_event *closed);
bool bt_goodbyes_have_process(const bt_goodbyes *goodbyes, const bt_key *key, uint64_t process);
bool bt_goodbyes_have_resignation(const bt_goodbyes *goodbyes, const bt_voter *voter);

#endif
