/* The links that others have dialled to this machine: a host's members, and an heir's idle links.
 */
#ifndef BT_SESSION_CALLERS_H
#define BT_SESSION_CALLERS_H

#include "base/id_map.h"
#include "base/memory.h"
#include "session/conduct.h"

typedef struct bt_caller {
    bt_link_id link;
    bt_key key;
    uint64_t process; /* 0 until it has said hello. */
    uint64_t opened_us, joined_us;
    unsigned prompts;          /* How often the door has asked for a JOIN at once. */
    bool seated;               /* Its key has been seen to have a seat. */
    baton_entity vouched_seat; /* The present seat on whose account it is vouched for, or 0. */
    uint64_t next_view, next_mirror; /* Where the frame numbers of new streams start. */
    bt_chatter chatter;
    struct bt_member *member; /* On the host. */
} bt_caller;

typedef struct bt_callers {
    BT_ARRAY(bt_caller) all;
    bt_id_map places; /* By link. */
} bt_callers;

void bt_callers_free(const baton_allocator *allocator, bt_callers *callers);
/* A caller's address is good until the next add or remove. NULL for lack of memory. */
bt_caller *bt_callers_add(const baton_allocator *allocator, bt_callers *callers, bt_link_id link,
                          const bt_key *key, uint64_t now_us);
void bt_callers_remove(bt_callers *callers, bt_link_id link);
bt_caller *bt_callers_of_link(const bt_callers *callers, bt_link_id link);
/* The newest link from this key that has said hello. */
bt_caller *bt_callers_of_key(const bt_callers *callers, const bt_key *key);

#endif
