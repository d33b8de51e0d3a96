/* Each is an id, a field's rank, a count of parts, and those as doubles. */
#include "play/strays.h"

#include "base/error.h"
#include "play/offsets.h"
#include "world/cell.h"
#include "world/edits.h"
#include "world/ids.h"
#include "world/receiving.h"

#include <math.h>

void bt_strays_write(bt_writer *writer, const bt_smoother *smoother, uint64_t now_us) {
    bt_stray strays[BT_MAX_STRAYS];
    size_t count = bt_smoother_strays(smoother, now_us, strays, BT_MAX_STRAYS);
    for (const bt_stray *each = strays; each < strays + count; each++) {
        bt_write_id(writer, each->entity);
        bt_write_u8(writer, each->field->rank);
        bt_write_u8(writer, each->field->shape.part_count);
        for (size_t i = 0; i < each->field->shape.part_count; i++)
            bt_write_double(writer, each->drawn.of[i]);
    }
}

typedef struct bounds {
    bt_parts least, most, last, fastest;
} bounds;

static void widen(bounds *seen, const bt_row *row, const bt_stray *claim, bool first) {
    const bt_shape *shape = &claim->field->shape;
    bt_parts parts = bt_parts_of_cell(shape, row->words + claim->field->offset);
    parts = bt_parts_near(shape->kind, &parts, first ? &claim->drawn : &seen->last);
    if (first) *seen = (bounds){parts, parts, .last = parts};
    for (size_t i = 0; i < BT_MAX_PARTS; i++) {
        seen->least.of[i] = fmin(seen->least.of[i], parts.of[i]);
        seen->most.of[i] = fmax(seen->most.of[i], parts.of[i]);
        seen->fastest.of[i] = fmax(seen->fastest.of[i], fabs(parts.of[i] - seen->last.of[i]));
    }
    seen->last = parts;
}

/* It leaves the claim with no field if there is nothing to hold it against. */
static baton_result weigh(const bt_claims *claims, const bt_history *history, baton_world *scratch,
                          unsigned rank, bt_stray *claim) {
    bounds seen = {0};
    for (uint64_t tick = claims->first_tick; tick <= claims->last_tick; tick++) {
        bt_row *row;
        BT_TRY(bt_history_read(history, claim->entity, tick, scratch, &row));
        if (!row || rank >= row->type->field_count || !row->type->fields[rank].shape.part_count)
            continue;
        bool first = !claim->field;
        claim->field = &row->type->fields[rank];
        widen(&seen, row, claim, first);
    }
    for (size_t i = 0; i < BT_MAX_PARTS; i++) {
        double spread = seen.most.of[i] - seen.least.of[i];
        double slack = fmin(seen.fastest.of[i] * claims->reach_ticks, 2 * spread);
        claim->drawn.of[i] =
            fmin(fmax(claim->drawn.of[i], seen.least.of[i] - slack), seen.most.of[i] + slack);
    }
    return BATON_OK;
}

baton_result bt_strays_weigh(const bt_claims *claims, const bt_history *history,
                             baton_entity entity, baton_world *scratch, bt_granted *granted) {
    granted->count = 0;
    if (!claims->strays.length) return BATON_OK;
    bt_reader reader = bt_reader_over(claims->strays.data, claims->strays.length);
    for (size_t left = BT_MAX_STRAYS; left > 0 && reader.left; left--) {
        bt_stray claim = {.entity = bt_read_id(&reader)};
        unsigned rank = bt_read_u8(&reader);
        size_t parts = (size_t)bt_read_at_most(&reader, BT_MAX_PARTS);
        bool finite = true;
        for (size_t i = 0; i < parts; i++) {
            claim.drawn.of[i] = bt_read_double(&reader);
            finite = finite && isfinite(claim.drawn.of[i]);
        }
        if (reader.failed || !finite || claim.entity != entity) continue;
        BT_TRY(weigh(claims, history, scratch, rank, &claim));
        if (claim.field) granted->of[granted->count++] = claim;
    }
    bt_row *left_over = entity == BATON_SHARED ? NULL : bt_world_row(scratch, entity);
    return left_over ? bt_world_remove(scratch, left_over) : BATON_OK;
}

baton_result bt_edit_parts(baton_world *world, bt_row *row, const bt_field *field,
                           const bt_parts *parts) {
    baton_value value = bt_parts_value(field->shape.kind, parts);
    bt_word cell[BT_MAX_CELL_WORDS];
    if (bt_cell_from_value(&field->shape, &value, cell) != BATON_OK) return BATON_OK;
    return bt_edit_cell(world, row, field, cell);
}
