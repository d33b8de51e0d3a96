/* Views: the tables through which a script sees a vector, a record, a list or a map. A view is
 * empty but for one hidden slot, so that every read and write reaches its metatable. */
#ifndef BT_LUA_VIEW_H
#define BT_LUA_VIEW_H

#include <lauxlib.h>

#include "lua/shape.h"

typedef struct bt_view bt_view;

typedef struct bt_view_kind {
    const char *name;        /* Of its metatable. */
    const luaL_Reg *methods; /* Each has the view at index 1. */
    /* Copies the view's entries into the table on top of the stack. */
    void (*fill)(lua_State *lua, int index, const bt_view *view);
} bt_view_kind;

struct bt_view {
    const bt_view_kind *kind;
    const bt_shape *shape; /* For a record, its container's. */
    double numbers[4];     /* Of a vector. */
};

/* The Lua values that a view holds. */
typedef enum bt_view_slot {
    BT_VIEW_PARENT = 1, /* The handle or view that it was read from... */
    BT_VIEW_KEY = 2,    /* ...and under which key. */
    BT_VIEW_MEMBERS = 3 /* A record's, as a table. */
} bt_view_slot;

void bt_lua_register_view_kind(lua_State *lua, const bt_view_kind *kind);
/* `parent` and `key` are absolute indices; `key` may be 0. */
bt_view *bt_lua_push_view(lua_State *lua, const bt_view_kind *kind, const bt_shape *shape,
                          int parent, int key);
/* NULL for any other value. */
bt_view *bt_lua_test_view(lua_State *lua, int index);
/* The view that a metamethod was called on. */
bt_view *bt_lua_own_view(lua_State *lua);

void bt_lua_push_view_slot(lua_State *lua, int index, bt_view_slot slot);
/* Pops the slot's new value. */
void bt_lua_set_view_slot(lua_State *lua, int index, bt_view_slot slot);

/* Pushes a plain table of a view's entries, or any other value as it is. */
void bt_lua_push_flat(lua_State *lua, int index);

#endif
