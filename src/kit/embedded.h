/* A file that the build puts into a program, through src/embed.cmake. */
#ifndef BT_KIT_EMBEDDED_H
#define BT_KIT_EMBEDDED_H

#include <stddef.h>
#include <string.h>

/* The last of a table has no name. */
typedef struct bt_embedded_file {
    const char *name;
    const unsigned char *bytes;
    size_t length;
} bt_embedded_file;

/* NULL if the table has none of that name. */
static inline const bt_embedded_file *bt_find_embedded(const bt_embedded_file *table,
                                                       const char *name) {
    while (table->name && strcmp(table->name, name) != 0) table++;
    return table->name ? table : NULL;
}

#endif
