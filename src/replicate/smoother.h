/* Fields as they are to be drawn. A field is followed from its first such read until it has gone
 * unread for two seconds, so the work and the memory follow what the game draws. */
#ifndef BT_REPLICATE_SMOOTHER_H
#define BT_REPLICATE_SMOOTHER_H

#include "base/id_map.h"
#include "base/memory.h"
#include "replicate/trail.h"
#include "replicate/view_clock.h"
#include "world/rows.h"

/* All zero is one that has seen no state. */
typedef struct bt_smoother {
    uint64_t term;
    bt_view_clock clock;
    bool still; /* The host has said that nothing has changed since its newest state. */
    BT_ARRAY(struct bt_followed) followed;
    bt_id_map places; /* In `followed`, by row slot and field. */
} bt_smoother;

/* The world shows the end of a host's tick. */
typedef struct bt_state_mark {
    uint64_t term, tick;
    uint64_t tick_rate_hz, state_rate_hz;
} bt_state_mark;

void bt_smoother_free(const baton_allocator *allocator, bt_smoother *smoother);
void bt_smoother_note_state(bt_smoother *smoother, const baton_world *world,
                            const bt_state_mark *state, uint64_t now_us);
void bt_smoother_note_still(bt_smoother *smoother, uint64_t now_us);

/* The field is a float, vector, angle or quat. Errors: MEMORY, and `value` is then the newest. */
baton_result bt_smoother_read(const baton_allocator *allocator, bt_smoother *smoother,
                              const bt_row *row, const bt_field *field, uint64_t now_us,
                              baton_value *value);

/* A field that is drawn off the line between the two states around the drawn tick: it is sent less
 * often than the rest, or an error of its is fading. */
typedef struct bt_stray {
    baton_entity entity;
    const bt_field *field;
    bt_parts drawn;
    double distance; /* From its trail at that tick, summed over its parts. */
} bt_stray;

/* Of the fields that are being read, the furthest off, in that order. Returns how many. */
size_t bt_smoother_strays(const bt_smoother *smoother, uint64_t now_us, bt_stray *strays,
                          size_t capacity);

#endif
