/* Everyone is away in a world that has just been loaded, so no seat's presence is saved. */
#include "store/saved_types.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "store/stored_value.h"

static const bt_entry saved_entries[] = {
    BT_SEAT_KEY,   BT_SEAT_NAME,    BT_SEAT_KIND,         BT_SEAT_PLAYER, BT_SEAT_VISITS,
    BT_SEAT_MARKS, BT_SEAT_ACCOUNT, BT_SEAT_ACCOUNT_NAME, BT_SEAT_TIER,   BT_MARKS_PLAYED,
    BT_RECORD_RUN, BT_RECORD_SCENE, BT_RECORD_TIMERS};

static void describe(bt_saved_type *saved, const bt_type *type) {
    saved->name = bt_span_of_text(type->name);
    if (!type->own && (type->record || type->lifetime == BATON_LIFETIME_PERMANENT)) {
        saved->type = type;
    }
    for (uint32_t rank = 0; rank < type->field_count; rank++) {
        const bt_field *field = &type->fields[rank];
        saved->name_bytes[rank] = (uint8_t)strlen(field->name);
        if (saved->type && field->lifetime == BATON_LIFETIME_PERMANENT) {
            saved->fields |= bt_field_bit(field);
        }
    }
}

bt_saved_type *bt_saved_types_make(const baton_allocator *allocator, const bt_books *books) {
    const bt_layout *layout = bt_world_layout(books->world);
    bt_saved_type *types = bt_allocate(allocator, layout->type_count, sizeof *types);
    if (!types) return NULL;
    for (uint32_t rank = 0; rank < layout->type_count; rank++) {
        describe(&types[rank], &layout->types[rank]);
    }
    for (size_t i = 0; i < BT_COUNT_OF(saved_entries); i++) {
        const bt_field *field = layout->field_by_id[books->fields[saved_entries[i]]];
        types[field->type->rank].type = field->type;
        types[field->type->rank].fields |= bt_field_bit(field);
    }
    return types;
}
