/* The known name that a mistyped word is most like. */
#ifndef BT_LUA_NEAREST_H
#define BT_LUA_NEAREST_H

#include <stddef.h>

/* Set `word`, offer each known name, then read `name`. Of two as near, the first stays. */
typedef struct bt_nearest {
    const char *word;
    const char *name;
    size_t distance;
} bt_nearest;

void bt_nearest_offer(bt_nearest *nearest, const char *name);

#endif
