/* Patches of lists and maps: writing one, and reading it back as a series of steps.
 *
 *   list  length, count, then that many of: elements skipped (only if count < length), element
 *   map   0 for whole, or 1 + removals; the removed keys; count; that many keys with elements
 *
 * Keys ascend. Numbers are varints. */
#ifndef BT_WORLD_PATCH_H
#define BT_WORLD_PATCH_H

#include "world/container.h"

void bt_patch_write(const bt_container *container, const bt_field *field, uint64_t since,
                    bt_writer *writer);

typedef struct bt_patch {
    const bt_field *field;
    bt_reader *reader;
    bool whole;
    size_t length;   /* What a list, or a map that is whole, ends with. */
    size_t removals; /* Those still to be read, */
    size_t elements; /* and likewise. */
    size_t taken;    /* Of the removals or elements, whichever are being read. */
    /* The step last read. A removal has only a key. */
    size_t index; /* In a list, or a map that is whole. */
    bt_word element[BT_MAX_ELEMENT_WORDS];
} bt_patch;

/* Each of these fails the reader on anything malformed. Take every removal, and then every
 * element; each of the two is false after its last, and after a failure. */
void bt_patch_begin(bt_patch *patch, const bt_field *field, bt_reader *reader);
bool bt_patch_next_removal(bt_patch *patch);
bool bt_patch_next_element(bt_patch *patch);

#endif
