/* The names of what a load did not recognise, each once, for the game and the log. */
#ifndef BT_STORE_STRANGERS_H
#define BT_STORE_STRANGERS_H

#include "base/memory.h"
#include "base/reader.h"

enum {
    BT_MAX_STRANGERS = 256
};

typedef struct bt_stranger {
    char path[200];
} bt_stranger;

typedef BT_ARRAY(bt_stranger) bt_strangers;

/* Joins the parts that are not empty with dots. Errors: MEMORY. */
baton_result bt_strangers_add(const baton_allocator *allocator, bt_strangers *strangers,
                              bt_span first, bt_span second, bt_span third);

#endif
