/* A script's memory: counted against a limit, and numbered so that objects have an order that owes
 * nothing to their addresses. */
#ifndef BT_LUA_HEAP_H
#define BT_LUA_HEAP_H

#include <lauxlib.h>

#include <baton/core.h>

typedef struct bt_heap {
    const baton_allocator *allocator;
    size_t used_bytes, limit_bytes;
    uint64_t births; /* Tables, functions and coroutines made so far. */
    /* What making objects has cost, in instructions, since the guard last collected it. */
    int64_t uncharged;
} bt_heap;

/* As baton_allocator.resize, where a NULL `allocator` is the C library's. */
void *bt_lua_heap_resize_with(const baton_allocator *allocator, void *block, size_t bytes);
/* A lua_Alloc whose context is a bt_heap. */
void *bt_lua_heap_resize(void *context, void *block, size_t old_bytes, size_t bytes);
/* When a table, Lua function or coroutine was made, from 1; 0 for any other value. */
uint64_t bt_lua_birth_of(lua_State *lua, int index);

/* Bytes on a script's heap that outlive a call. Zero is empty. */
typedef struct bt_bytes {
    char *data;
    size_t length, capacity;
} bt_bytes;

/* Leaves a zero after the bytes. Raises when memory runs out. */
void bt_lua_bytes_append(lua_State *lua, bt_bytes *bytes, const void *data, size_t length);
void bt_lua_bytes_free(bt_heap *heap, bt_bytes *bytes);

#endif
