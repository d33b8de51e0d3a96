/* Text that grows. Once memory has run out it takes no more, and says so. */
#ifndef BT_KIT_PROSE_H
#define BT_KIT_PROSE_H

#include "base/compiler.h"

#include <stdbool.h>

/* All zero is empty. */
typedef struct bt_prose {
    char *data; /* From malloc, with a zero after it; or NULL. */
    size_t length, capacity;
    bool failed;
} bt_prose;

void bt_prose_add(bt_prose *prose, const char *bytes, size_t length);
void bt_prose_print(bt_prose *prose, const char *format, ...) BT_PRINTF(2, 3);
/* Never NULL. */
const char *bt_prose_text(const bt_prose *prose);
/* Keeps the memory. */
void bt_prose_clear(bt_prose *prose);
void bt_prose_free(bt_prose *prose);

/* The length of as much of this UTF-8 as fits in `most` bytes. */
size_t bt_whole_characters(const char *text, size_t length, size_t most);

#endif
