/* Plain data: the arguments and replies of requests, as bytes.
 *
 * No bytes at all are nil. Anything else is one value, which is a tag byte and then:
 *
 *   FALSE, TRUE      nothing
 *   INTEGER          a varint of the zigzagged integer
 *   FLOAT            the eight bytes of an IEEE 754 double, least significant first
 *   STRING           a varint length, and the bytes
 *   ENTITY, PLAYER   a varint id
 *   TABLE            varints n and m; the values of the keys 1 to n; m pairs of key and value
 *
 * A varint has seven bits in each byte, least significant first, and the top bit set in all bytes
 * but the last. A key is neither a table nor NaN.
 */
#ifndef BT_LUA_PLAIN_H
#define BT_LUA_PLAIN_H

#include <lauxlib.h>

#include "lua/heap.h"

typedef enum bt_plain_tag {
    BT_PLAIN_FALSE = 1,
    BT_PLAIN_TRUE = 2,
    BT_PLAIN_INTEGER = 3,
    BT_PLAIN_FLOAT = 4,
    BT_PLAIN_STRING = 5,
    BT_PLAIN_ENTITY = 6,
    BT_PLAIN_PLAYER = 7,
    BT_PLAIN_TABLE = 8
} bt_plain_tag;

enum {
    BT_PLAIN_MAX_DEPTH = 32, /* Of tables within tables. */
    BT_PLAIN_MAX_BYTES = 1 << 20
};

/* The result lives until the next call. An error starts with `subject`, and gives the path from
 * `root` to the value that is not plain. */
const bt_bytes *bt_lua_encode_plain(lua_State *lua, int index, const char *subject,
                                    const char *root);
/* Pushes the value, or raises; the bytes may be hostile. An entity that is out of this machine's
 * view, or a player with no seat, is nil. */
void bt_lua_decode_plain(lua_State *lua, const void *data, size_t length);

#endif
