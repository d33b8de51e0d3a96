/* Checking a value that must not depend on what it replaces. */
#ifndef BT_REPLICATE_WHOLE_VALUE_H
#define BT_REPLICATE_WHOLE_VALUE_H

#include "world/field_coding.h"
#include "world/patch.h"

/* As bt_field_check, and also fails for a patch that is not whole. What passes fits any row. */
static inline void bt_check_whole_value(const bt_field *field, bt_reader *reader) {
    if (bt_kind_is_container(field->shape.kind)) {
        bt_reader ahead = *reader;
        bt_patch patch;
        bt_patch_begin(&patch, field, &ahead);
        if (!patch.whole) bt_reader_fail(reader);
    }
    bt_field_check(NULL, field, reader);
}

#endif
