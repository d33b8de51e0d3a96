/* Any field to bytes and back. The bytes say where they end, and are at least one.
 *
 * A list or map is written as a patch: what changed after a revision. The patch gives the right
 * result on top of any value that the field has had since that revision, so it may be applied
 * twice. A patch since revision 0 is whole, and replaces any value at all. */
#ifndef BT_WORLD_FIELD_CODING_H
#define BT_WORLD_FIELD_CODING_H

#include "base/reader.h"
#include "base/writer.h"
#include "world/rows.h"

/* `since` matters only to a list or map. */
void bt_field_write(const bt_row *row, const bt_field *field, uint64_t since, bt_writer *writer);

/* Reads past the bytes, and fails the reader if they are malformed or hold a value that is not
 * allowed. For bytes that will not be applied. */
void bt_field_skip(const bt_field *field, bt_reader *reader);
/* As bt_field_skip, and also fails if a patch does not fit what `row` holds: it would leave a gap
 * in a list, or pass a limit. A `row` of NULL stands for a new one. */
void bt_field_check(const bt_row *row, const bt_field *field, bt_reader *reader);

/* Reads the bytes into the field, whoever its writer is. What is equal keeps its revision. A host
 * passes over a value that names a player who has no record. Errors, with nothing changed: MEMORY;
 * DATA, where bt_field_check would fail. */
baton_result bt_field_apply(baton_world *world, bt_row *row, const bt_field *field,
                            bt_reader *reader);

#endif
