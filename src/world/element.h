/* An element of a list or map: its revision, then a map's key, then its members' cells. Like a
 * cell, it borrows its strings until it is given its own. */
#ifndef BT_WORLD_ELEMENT_H
#define BT_WORLD_ELEMENT_H

#include "base/compiler.h"
#include "base/reader.h"
#include "base/writer.h"
#include "world/layout.h"
#include "world/pool.h"

enum {
    BT_KEY_OFFSET = 1,
    BT_MAX_KEY_WORDS = 2,
    BT_MAX_ELEMENT_WORDS =
        BT_KEY_OFFSET + BT_MAX_KEY_WORDS + BATON_MAX_ELEMENT_MEMBERS * BT_MAX_CELL_WORDS
};

/* As their namesakes in cell.h and cell_coding.h. The two comparisons leave out the key. */
bool bt_element_own(bt_pool *pool, const bt_field *field, bt_word *element) BT_MUST_USE;
void bt_element_release(bt_pool *pool, const bt_field *field, const bt_word *element);
bool bt_element_equal(const bt_field *field, const bt_word *a, const bt_word *b);
bool bt_element_identical(const bt_field *field, const bt_word *a, const bt_word *b);
void bt_element_write(const bt_field *field, const bt_word *element, bt_writer *writer);
void bt_element_read(const bt_field *field, bt_reader *reader, bt_word *element);
/* What it counts towards its field's ceiling. */
size_t bt_element_bytes(const bt_field *field, const bt_word *element);

#endif
