#include "trace/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct contents {
    unsigned char *bytes; /* With room for a terminator. */
    size_t length;
} contents;

static bool read_all(FILE *file, contents *all, problem *why) {
    for (size_t capacity = 65536; capacity <= TEXT_FILE_MAX_BYTES; capacity *= 2) {
        unsigned char *grown = realloc(all->bytes, capacity);
        if (!grown) return FAIL(why, "there is not enough memory to read it");
        all->bytes = grown;
        all->length += fread(all->bytes + all->length, 1, capacity - all->length, file);
        if (ferror(file)) return FAIL(why, "it cannot be read: %s", strerror(errno));
        if (all->length < capacity) return true;
    }
    return FAIL(why, "it reaches the limit of %d bytes; cut it shorter", TEXT_FILE_MAX_BYTES);
}

static bool starts_with(const contents *all, const char *mark) {
    return all->length >= strlen(mark) && memcmp(all->bytes, mark, strlen(mark)) == 0;
}

/* Which byte of each UTF-16 unit is the high one, or -1 if this is not UTF-16. Without a mark, the
 * zero half of a first ASCII character gives it away. */
static int utf16_high_byte(const contents *all) {
    if (starts_with(all, "\xFF\xFE")) return 1;
    if (starts_with(all, "\xFE\xFF")) return 0;
    if (all->length < 2 || (all->bytes[0] == 0) == (all->bytes[1] == 0)) return -1;
    return all->bytes[0] == 0 ? 0 : 1;
}

/* Surrogates become U+FFFD: nothing that is read from these files lies beyond the first plane. */
static size_t put_utf8(unsigned char *out, unsigned unit) {
    if (unit < 0x80) {
        out[0] = (unsigned char)unit;
        return 1;
    }
    if (unit < 0x800) {
        out[0] = (unsigned char)(0xC0 | unit >> 6);
        out[1] = (unsigned char)(0x80 | (unit & 0x3F));
        return 2;
    }
    if (unit >= 0xD800 && unit < 0xE000) unit = 0xFFFD;
    out[0] = (unsigned char)(0xE0 | unit >> 12);
    out[1] = (unsigned char)(0x80 | (unit >> 6 & 0x3F));
    out[2] = (unsigned char)(0x80 | (unit & 0x3F));
    return 3;
}

static bool convert_utf16(contents *all, size_t high, problem *why) {
    if (all->length % 2) return FAIL(why, "it is UTF-16 that ends in the middle of a character");
    contents utf8 = {.bytes = calloc(all->length / 2 * 3 + 1, 1)};
    if (!utf8.bytes) return FAIL(why, "there is not enough memory to read it");
    for (size_t at = 0; at < all->length; at += 2) {
        unsigned unit = (unsigned)all->bytes[at + high] << 8 | all->bytes[at + 1 - high];
        utf8.length += put_utf8(utf8.bytes + utf8.length, unit);
    }
    free(all->bytes);
    *all = utf8;
    return true;
}

static bool decode(contents *all, problem *why) {
    if (starts_with(all, "PK\x03\x04") || starts_with(all, "\xD0\xCF\x11\xE0"))
        return FAIL(why, "it is a spreadsheet or an archive; save it as CSV");
    if (starts_with(all, "\x1F\x8B")) return FAIL(why, "it is compressed; gunzip it first");

    int high = utf16_high_byte(all);
    if (high >= 0 && !convert_utf16(all, (size_t)high, why)) return false;
    if (memchr(all->bytes, 0, all->length))
        return FAIL(why, "it has zero bytes, so it is not text in UTF-8 or UTF-16; save it as CSV");

    while (starts_with(all, "\xEF\xBB\xBF")) {
        all->length -= 3;
        memmove(all->bytes, all->bytes + 3, all->length);
    }
    all->bytes[all->length] = 0;
    return true;
}

static bool read_path(const char *path, contents *all, problem *why) {
    FILE *file = fopen(path, "rb");
    if (!file) return FAIL(why, "it cannot be opened: %s", strerror(errno));
    bool read = read_all(file, all, why);
    fclose(file);
    return read;
}

char *text_file_read(const char *path, problem *why) {
    contents all = {0};
    if (read_path(path, &all, why) && decode(&all, why)) return (char *)all.bytes;
    free(all.bytes);
    return NULL;
}
