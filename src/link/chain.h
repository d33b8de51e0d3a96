/* A list of links that needs no memory: each link has a hook for every list that it can be on. */
#ifndef BT_LINK_CHAIN_H
#define BT_LINK_CHAIN_H

#include <stddef.h>

typedef struct bt_hook {
    struct bt_link *link;
    struct bt_chain *chain; /* NULL while it is on none. */
    struct bt_hook *previous, *next;
} bt_hook;

/* All zero is empty. */
typedef struct bt_chain {
    bt_hook *first, *last;
    size_t count;
} bt_chain;

static inline struct bt_link *bt_chain_first(const bt_chain *chain) {
    return chain->first ? chain->first->link : NULL;
}

/* Takes the hook off its chain, if it is on one. */
static inline void bt_unhook(bt_hook *hook) {
    bt_chain *chain = hook->chain;
    if (!chain) return;
    *(hook->previous ? &hook->previous->next : &chain->first) = hook->next;
    *(hook->next ? &hook->next->previous : &chain->last) = hook->previous;
    chain->count--;
    hook->chain = NULL;
}

/* Moves the hook to the end of the chain, unless it is on that chain already. */
static inline void bt_chain_add(bt_chain *chain, bt_hook *hook) {
    if (hook->chain == chain) return;
    bt_unhook(hook);
    *hook = (bt_hook){.link = hook->link, .chain = chain, .previous = chain->last};
    *(chain->last ? &chain->last->next : &chain->first) = hook;
    chain->last = hook;
    chain->count++;
}

#endif
