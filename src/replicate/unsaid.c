/* What is for a group only never goes without saying to a player: most players are in few groups,
 * so it is cheaper to send it to the members than to take it back from the rest. */
#include "replicate/unsaid.h"

#include "world/ids.h"

baton_result bt_unsaid_start(bt_unsaid *unsaid, const baton_allocator *allocator,
                             baton_world *world, bool mirror) {
    *unsaid = (bt_unsaid){.allocator = allocator, .world = world, .mirror = mirror};
    size_t count = bt_world_catalogue(world)->listings.count;
    if (count == 0) return BATON_OK;
    unsaid->named = bt_allocate(allocator, count, sizeof *unsaid->named);
    return unsaid->named ? BATON_OK : BATON_ERROR_MEMORY;
}

void bt_unsaid_free(bt_unsaid *unsaid) {
    if (unsaid->named) bt_free(unsaid->allocator, unsaid->named);
}

static const uint32_t *place_of(const bt_unsaid *unsaid, baton_entity id) {
    if (!unsaid->named || !bt_id_is_authored(id)) return NULL;
    return bt_id_map_find(&bt_world_catalogue(unsaid->world)->places, id);
}

const bt_row *bt_unsaid_pattern(const bt_unsaid *unsaid, baton_entity id) {
    const uint32_t *place = place_of(unsaid, id);
    if (!place || unsaid->named[*place]) return NULL;
    const bt_authored *listing = &bt_world_catalogue(unsaid->world)->listings.items[*place];
    if (!bt_cohort_era(unsaid->world, listing->cohort)) return NULL;
    const bt_row *pattern = bt_pattern_of(unsaid->world, id);
    return unsaid->mirror || !pattern->type->group_only ? pattern : NULL;
}

void bt_unsaid_name(bt_unsaid *unsaid, baton_entity id) {
    const uint32_t *place = place_of(unsaid, id);
    if (place) unsaid->named[*place] = true;
}

uint64_t bt_unsaid_fields(const bt_unsaid *unsaid, const bt_type *type) {
    return unsaid->mirror ? type->all_fields : type->for_everyone;
}

bool bt_unsaid_suffices(const bt_unsaid *unsaid, const bt_row *row, uint64_t visible) {
    const bt_row *pattern = bt_unsaid_pattern(unsaid, row->id);
    return pattern && !row->owner && visible == bt_unsaid_fields(unsaid, row->type) &&
           !bt_row_differences(row, pattern, visible);
}
