/* What the sender of a timed request was drawing off the common timeline. The host grants each
 * claim only as far as the field really went in the time that the sender may reach back over. */
#ifndef BT_PLAY_STRAYS_H
#define BT_PLAY_STRAYS_H

#include "base/reader.h"
#include "play/history.h"
#include "replicate/smoother.h"

enum {
    BT_MAX_STRAYS = 16
};

/* It takes at most BT_MAX_STRAY_BYTES. */
void bt_strays_write(bt_writer *writer, const bt_smoother *smoother, uint64_t now_us);

typedef struct bt_claims {
    bt_span strays;
    uint64_t first_tick, last_tick;
    double reach_ticks; /* For which a field may be drawn going on as it was. */
} bt_claims;

typedef struct bt_granted {
    bt_stray of[BT_MAX_STRAYS];
    size_t count;
} bt_granted;

/* Those of one entity, with fields of `scratch`, which it leaves without that entity.
 * Errors: MEMORY. */
baton_result bt_strays_weigh(const bt_claims *claims, const bt_history *history,
                             baton_entity entity, baton_world *scratch, bt_granted *granted);

/* A value that the field cannot hold leaves it as it is. Errors: MEMORY. */
baton_result bt_edit_parts(baton_world *world, bt_row *row, const bt_field *field,
                           const bt_parts *parts);

#endif
