/* A row's field to a stored value, and back. */
#ifndef BT_STORE_STORED_FIELD_H
#define BT_STORE_STORED_FIELD_H

#include "store/stored_value.h"
#include "world/rows.h"

/* The value is rounded, as other machines have it. */
void bt_stored_field_write(bt_writer *writer, const bt_row *row, const bt_field *field);

/* Reads a value into a world that no one has been sent yet. `stranger` is set to the name of a
 * member that the field does not have, if the value has one. After an error the field holds
 * anything. Errors: DATA, MEMORY; SCHEMA, with a sentence that names the field, if the value does
 * not fit it. */
baton_result bt_stored_field_read(bt_reader *reader, baton_world *world, bt_row *row,
                                  const bt_field *field, bt_span *stranger);

#endif
