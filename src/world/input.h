/* One controller's input for one tick, packed: each field by rank in a fixed number of bits, lowest
 * bit first, and then zeros to a whole byte. It is the same on every machine, and each input has
 * one form, so two can be compared as bytes. */
#ifndef BT_WORLD_INPUT_H
#define BT_WORLD_INPUT_H

#include "world/shape.h"

typedef struct bt_input_field {
    const char *name;
    bt_shape shape;
    uint32_t first_bit;
} bt_input_field;

/* All zero for a schema that declares no input. */
typedef struct bt_input_layout {
    bt_input_field *fields; /* By id less 1. */
    uint32_t field_count, bits, bytes;
    uint8_t defaults[BATON_MAX_INPUT_BYTES];
} bt_input_layout;

uint32_t bt_input_field_bits(const bt_shape *shape);
/* The layout points into `schema`, and `fields` is the caller's to free. Errors: MEMORY. */
baton_result bt_input_compile(const baton_allocator *allocator, const baton_schema *schema,
                              bt_input_layout *layout);

/* Rounds the value. Errors: ARGUMENT, RANGE, with nothing changed. */
baton_result bt_input_put(const bt_input_field *field, const baton_value *value, uint8_t *packed);
/* `packed` must be valid. */
baton_value bt_input_get(const bt_input_field *field, const uint8_t *packed);
/* Whether bt_input_put could have made these `layout->bytes` bytes. */
bool bt_input_is_valid(const bt_input_layout *layout, const uint8_t *packed);

#endif
