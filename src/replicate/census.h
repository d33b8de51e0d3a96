/* The census: the entities that are in view, but that a stream's first frame had no room for.
 *
 * With it, a receiver that holds an earlier stream's entities can drop the rest at once. */
#ifndef BT_REPLICATE_CENSUS_H
#define BT_REPLICATE_CENSUS_H

#include "base/reader.h"
#include "base/writer.h"
#include "replicate/sort.h"

#include <baton/world.h>

typedef struct bt_census_run {
    uint64_t first, last;
} bt_census_run;

/* All zero is empty. */
typedef BT_ARRAY(bt_census_run) bt_census;

/* The key of each of `ids` is an entity's id, and there is room for as many again. They are left
 * in no useful state. */
void bt_census_write(bt_sort_items *ids, bt_writer *writer);
/* Replaces what the census held. Malformed bytes fail the reader. Errors: MEMORY. */
baton_result bt_census_read(const baton_allocator *allocator, bt_census *census, size_t most_runs,
                            bt_reader *reader);

bool bt_census_has(const bt_census *census, baton_entity id);

#endif
