/* The names come from a file, so they are made printable. */
#include "store/strangers.h"

#include "base/numbers.h"
#include "base/text.h"

#include <string.h>

baton_result bt_strangers_add(const baton_allocator *allocator, bt_strangers *strangers,
                              bt_span first, bt_span second, bt_span third) {
    if (strangers->count == BT_MAX_STRANGERS) return BATON_OK;
    const bt_span parts[] = {first, second, third};
    bt_stranger added = {""};
    for (size_t i = 0; i < BT_COUNT_OF(parts); i++) {
        size_t length = strlen(added.path);
        if (parts[i].length == 0 || length + 2 > sizeof added.path) continue;
        if (length) added.path[length++] = '.';
        bt_copy_printable(added.path + length, sizeof added.path - length, parts[i].data,
                          parts[i].length);
    }
    for (size_t i = 0; i < strangers->count; i++) {
        if (strcmp(strangers->items[i].path, added.path) == 0) return BATON_OK;
    }
    return BT_PUSH(allocator, *strangers, added) ? BATON_OK : BATON_ERROR_MEMORY;
}
