/* A piece is formatted in place, and a second time only if it did not fit. */
#include "kit/prose.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SPARE_BYTES = 512
};

/* For `length` more bytes, and the zero after them. */
static bool make_room(bt_prose *prose, size_t length) {
    if (prose->failed) return false;
    if (prose->data && prose->length + length < prose->capacity) return true;
    size_t capacity = (2 * (prose->length + length)) + SPARE_BYTES;
    char *grown = realloc(prose->data, capacity);
    prose->failed = !grown;
    if (!grown) return false;
    prose->data = grown;
    prose->capacity = capacity;
    return true;
}

void bt_prose_add(bt_prose *prose, const char *bytes, size_t length) {
    if (!make_room(prose, length)) return;
    if (length) memcpy(prose->data + prose->length, bytes, length);
    prose->length += length;
    prose->data[prose->length] = '\0';
}

void bt_prose_print(bt_prose *prose, const char *format, ...) {
    for (size_t length = 0; make_room(prose, length);) {
        size_t room = prose->capacity - prose->length;
        va_list arguments;
        va_start(arguments, format);
        int needed = vsnprintf(prose->data + prose->length, room, format, arguments);
        va_end(arguments);
        prose->failed = needed < 0;
        length = (size_t)needed;
        if (length < room) {
            prose->length += length;
            return;
        }
        prose->data[prose->length] = '\0';
    }
}

const char *bt_prose_text(const bt_prose *prose) {
    return prose->length ? prose->data : "";
}

void bt_prose_clear(bt_prose *prose) {
    prose->length = 0;
    prose->failed = false;
}

void bt_prose_free(bt_prose *prose) {
    free(prose->data);
    *prose = (bt_prose){0};
}

size_t bt_whole_characters(const char *text, size_t length, size_t most) {
    if (length <= most) return length;
    while (most && ((uint8_t)text[most] & 0xc0) == 0x80) most--;
    return most;
}
