/* Every block has a header that holds its birth number. Lua 5.4 tells the allocator what kind of
 * object a new block is for, and gives the block's own address as that object's pointer. */
#include "lua/heap.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "lua/machine.h"
#include "lua/raise.h"

static_assert(LUA_VERSION_NUM == 504, "bt_lua_birth_of knows where Lua 5.4's objects start");

typedef union header {
    uint64_t birth;
    LUAI_MAXALIGN;
} header;

void *bt_lua_heap_resize_with(const baton_allocator *allocator, void *block, size_t bytes) {
    if (allocator) return allocator->resize(allocator->context, block, bytes);
    if (bytes) return realloc(block, bytes);
    free(block);
    return NULL;
}

/* Whether a short string is made or found again depends on the collector, so those are free. */
static uint64_t note_birth(bt_heap *heap, size_t kind, size_t bytes) {
    const size_t bytes_per_instruction = 64;
    if (kind == LUA_TSTRING && bytes > 2 * bytes_per_instruction) {
        heap->uncharged += (int64_t)(bytes / bytes_per_instruction);
    }
    if (kind != LUA_TTABLE && kind != LUA_TFUNCTION && kind != LUA_TTHREAD) return 0;
    heap->uncharged += 2 * BT_COST_ELEMENT;
    return ++heap->births;
}

void *bt_lua_heap_resize(void *context, void *block, size_t old_bytes, size_t bytes) {
    bt_heap *heap = context;
    header *start = block ? (header *)block - 1 : NULL;
    size_t others_bytes = heap->used_bytes - (block ? old_bytes : 0);
    if (bytes == 0) {
        if (start) bt_lua_heap_resize_with(heap->allocator, start, 0);
        heap->used_bytes = others_bytes;
        return NULL;
    }
    if (bytes > heap->limit_bytes - others_bytes || bytes > SIZE_MAX - sizeof *start) return NULL;
    start = bt_lua_heap_resize_with(heap->allocator, start, sizeof *start + bytes);
    if (!start) return NULL;
    heap->used_bytes = others_bytes + bytes;
    if (!block) start->birth = note_birth(heap, old_bytes, bytes);
    return start + 1;
}

uint64_t bt_lua_birth_of(lua_State *lua, int index) {
    const header *block = NULL;
    int type = lua_type(lua, index);
    if (type == LUA_TTABLE || (type == LUA_TFUNCTION && !lua_iscfunction(lua, index))) {
        block = lua_topointer(lua, index);
    } else if (type == LUA_TTHREAD) {
        block = lua_getextraspace(lua_tothread(lua, index));
    }
    return block ? block[-1].birth : 0;
}

void bt_lua_bytes_append(lua_State *lua, bt_bytes *bytes, const void *data, size_t length) {
    if (length >= bytes->capacity - bytes->length) {
        bt_heap *heap = &bt_script_of(lua)->heap;
        size_t capacity = 2 * bytes->capacity + length + 64;
        char *grown = bt_lua_heap_resize(heap, bytes->data, bytes->capacity, capacity);
        if (!grown) bt_lua_raise(lua, "out of memory for %I bytes", (lua_Integer)capacity);
        bytes->data = grown;
        bytes->capacity = capacity;
    }
    memcpy(bytes->data + bytes->length, data, length);
    bytes->length += length;
    bytes->data[bytes->length] = '\0';
}

void bt_lua_bytes_free(bt_heap *heap, bt_bytes *bytes) {
    bt_lua_heap_resize(heap, bytes->data, bytes->capacity, 0);
    *bytes = (bt_bytes){0};
}
