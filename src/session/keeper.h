/* The hooks by which a store keeps a session's world. The session knows nothing else of saves. */
#ifndef BT_SESSION_KEEPER_H
#define BT_SESSION_KEEPER_H

#include <baton/events.h>

typedef enum bt_parting {
    BT_PARTING_DEPOSED, /* What was not confirmed may be lost. */
    BT_PARTING_HANDED_OVER,
    BT_PARTING_LEFT
} bt_parting;

/* A baton_store begins with one of these. */
typedef struct bt_keeper {
    baton_result (*attach)(struct baton_store *store, baton_session *session);
    void (*detach)(struct baton_store *store);
    /* Fills a first host's empty world, books included. `version` is 0 if the world is new. */
    baton_result (*load)(struct baton_store *store, uint32_t *version);
    /* On the host, when no group of writes is open, and before any frame is written. */
    void (*end_tick)(struct baton_store *store);
    /* While this machine is still the host. */
    void (*part)(struct baton_store *store, bt_parting parting);
    /* In each receive, whatever the session's state, and in each send of a host. */
    void (*step)(struct baton_store *store);
    bool (*take_event)(struct baton_store *store, baton_event *event);
    /* Commits wait until their tick is no later than this. */
    uint64_t kept_tick;
    bool shared; /* Other machines save to the same place, so it takes only what is confirmed. */
} bt_keeper;

static inline const bt_keeper *bt_keeper_of(const struct baton_store *store) {
    return (const bt_keeper *)store;
}

#endif
