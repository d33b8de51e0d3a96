/* A cohort that begins again is removed and made afresh, as on the host, so that both games get the
 * same events. */
#include "replicate/staging.h"

#include "base/error.h"
#include "world/receiving.h"

baton_result bt_staging_start(bt_staging *staging, const baton_allocator *allocator,
                              baton_world *world, bool mirror) {
    *staging = (bt_staging){0};
    BT_TRY(bt_unsaid_start(&staging->unsaid, allocator, world, mirror));
    const bt_catalogue *catalogue = bt_world_catalogue(world);
    if (catalogue->listings.count == 0) return BATON_OK;
    staging->eras = bt_allocate(allocator, catalogue->listings.count, sizeof *staging->eras);
    if (!staging->eras) return BATON_ERROR_MEMORY;
    for (size_t i = 0; i < catalogue->listings.count; i++) {
        staging->eras[i] = bt_cohort_era(world, catalogue->listings.items[i].cohort);
    }
    return BATON_OK;
}

void bt_staging_free(bt_staging *staging) {
    if (staging->eras) bt_free(staging->unsaid.allocator, staging->eras);
    bt_unsaid_free(&staging->unsaid);
}

baton_result bt_staging_strike(bt_staging *staging) {
    baton_world *world = staging->unsaid.world;
    const bt_catalogue *catalogue = bt_world_catalogue(world);
    for (size_t i = 0; i < catalogue->listings.count; i++) {
        const bt_authored *listing = &catalogue->listings.items[i];
        uint64_t era = bt_cohort_era(world, listing->cohort);
        if (era == staging->eras[i]) continue;
        bt_row *row = bt_world_row(world, listing->id);
        if (row) BT_TRY(bt_world_remove(world, row));
        staging->eras[i] = era;
        staging->filled = false;
    }
    return BATON_OK;
}

static baton_result make(const bt_unsaid *unsaid, const bt_row *pattern) {
    return bt_world_make_authored(unsaid->world, pattern, bt_unsaid_fields(unsaid, pattern->type));
}

baton_result bt_staging_fill(bt_staging *staging) {
    const bt_unsaid *unsaid = &staging->unsaid;
    const bt_catalogue *catalogue = bt_world_catalogue(unsaid->world);
    for (size_t i = 0; !staging->filled && i < catalogue->listings.count; i++) {
        const bt_row *pattern = bt_unsaid_pattern(unsaid, catalogue->listings.items[i].id);
        if (pattern && !bt_world_row(unsaid->world, pattern->id)) BT_TRY(make(unsaid, pattern));
    }
    staging->filled = true;
    return BATON_OK;
}

baton_result bt_staging_settle(const bt_staging *staging, bt_row *row) {
    const bt_row *pattern = bt_unsaid_pattern(&staging->unsaid, row->id);
    return pattern ? make(&staging->unsaid, pattern) : bt_world_remove(staging->unsaid.world, row);
}
