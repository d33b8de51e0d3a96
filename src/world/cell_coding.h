/* A cell's rounded value as bytes. Each value has exactly one form. */
#ifndef BT_WORLD_CELL_CODING_H
#define BT_WORLD_CELL_CODING_H

#include "base/reader.h"
#include "base/writer.h"
#include "world/shape.h"

enum {
    BT_MAX_NUMBER_BYTES = 32 /* Of any value but a string or bytes. */
};

void bt_cell_write(const bt_shape *shape, const bt_word *cell, bt_writer *writer);
/* The cell borrows from the reader's bytes. It can be used even if the reader fails. */
void bt_cell_read(const bt_shape *shape, bt_reader *reader, bt_word *cell);

size_t bt_cell_bytes(const bt_shape *shape, const bt_word *cell);
size_t bt_cell_worst_bytes(const bt_shape *shape);

#endif
