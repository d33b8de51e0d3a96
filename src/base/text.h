/* UTF-8, and text that is safe to show. */
#ifndef BT_BASE_TEXT_H
#define BT_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

bool bt_is_utf8(const void *text, size_t length);

/* UTF-8 with nothing that could end a line, move a cursor or reverse the text after it. */
bool bt_is_printable(const void *text, size_t length);

/* Copies as many whole characters as fit, with '?' for each one that is not printable, and adds a
 * terminator. `capacity` is at least 1. */
void bt_copy_printable(char *to, size_t capacity, const void *text, size_t length);

#endif
