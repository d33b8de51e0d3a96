/* Raising errors that name the script's file and line, and checking what a script passed. */
#ifndef BT_LUA_RAISE_H
#define BT_LUA_RAISE_H

#include <lauxlib.h>

#include <baton/core.h>

/* Pushes "FILE:LINE: " for the innermost Lua function, or "" if none is running. */
const char *bt_lua_push_place(lua_State *lua);
/* Pushes "FILE:LINE" for where a function starts, for an error about what it has returned. */
const char *bt_lua_push_origin(lua_State *lua, int function);
/* `format` is lua_pushfstring's. */
_Noreturn void bt_lua_raise(lua_State *lua, const char *format, ...);
/* Raises the library's sentence unless `result` is BATON_OK. Here and below, `subject` starts the
 * message, and is a function or a field, such as "net.spawn" or "Crate.pos". A sentence that
 * names that field itself stands alone. */
void bt_lua_check(lua_State *lua, baton_result result, const char *subject);
/* "SUBJECT must be WANTED, not VALUE". */
_Noreturn void bt_lua_raise_wanted(lua_State *lua, int index, const char *subject,
                                   const char *wanted);
/* The value at `index` is no known `noun`. The known names are the string keys of the table at
 * `known`, and the message offers the nearest. */
_Noreturn void bt_lua_raise_unknown(lua_State *lua, int index, const char *subject,
                                    const char *noun, int known);
/* For what is no fault of the script's: pushes nil and the reason, and returns 2. */
int bt_lua_push_failure(lua_State *lua, const char *reason);

/* Pushes a short description of any value, without running the script's code. */
const char *bt_lua_push_description(lua_State *lua, int index);
/* Pushes a table with these names as its keys, for bt_lua_raise_unknown. */
void bt_lua_push_names(lua_State *lua, const char *const *names, size_t count);

#define BT_NAMES(array) (array), (sizeof(array) / sizeof *(array))

/* The place in `names` of the string at `index`. */
size_t bt_lua_to_choice(lua_State *lua, int index, const char *subject, const char *noun,
                        const char *const *names, size_t count);
/* Demands a table whose keys are all among `names`. */
void bt_lua_check_options(lua_State *lua, int index, const char *subject, const char *const *names,
                          size_t count);
/* Pushes an option of the table at `table`, over the subject for errors about it, and returns that
 * subject. If the option is absent, pushes nothing and returns NULL. */
const char *bt_lua_push_option(lua_State *lua, int table, const char *label, const char *name);

/* None of these converts between strings and numbers. Text is a string with no zero byte, and a
 * name is text of 1 to BATON_MAX_NAME_BYTES. */
const char *bt_lua_to_bytes(lua_State *lua, int index, const char *subject, size_t *length);
const char *bt_lua_to_text(lua_State *lua, int index, const char *subject);
const char *bt_lua_to_optional_text(lua_State *lua, int index, const char *subject); /* Or NULL. */
const char *bt_lua_to_name(lua_State *lua, int index, const char *subject);
bool bt_lua_to_boolean(lua_State *lua, int index, const char *subject);
double bt_lua_to_number(lua_State *lua, int index, const char *subject);
lua_Integer bt_lua_to_integer(lua_State *lua, int index, const char *subject);
uint32_t bt_lua_to_count(lua_State *lua, int index, const char *subject, uint32_t least,
                         uint32_t most);
void bt_lua_check_function(lua_State *lua, int index, const char *subject);

#endif
