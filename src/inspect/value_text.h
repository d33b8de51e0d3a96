/* A field's value, as a person reads it. */
#ifndef BT_INSPECT_VALUE_TEXT_H
#define BT_INSPECT_VALUE_TEXT_H

#include "kit/prose.h"

#include <baton/session.h>

typedef struct bt_slot {
    baton_session *session;
    baton_entity entity;
    baton_field field;
    baton_field_config config;
} bt_slot;

/* The field at `index` of the entity's type. Returns false past the last. */
bool bt_slot_at(baton_session *session, baton_entity entity, uint32_t index, bt_slot *slot);

/* Adds about `most_bytes` at most, and an ellipsis for what is left out. Returns false, having
 * added nothing, for a field that this machine may not see. */
bool bt_print_slot(bt_prose *prose, const bt_slot *slot, size_t most_bytes);

#endif
