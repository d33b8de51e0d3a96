/* When any part of an assembly changes, all that was known of it is forgotten, and its parts are
 * looked at afresh. */
#include "assembly/news.h"

#include "assembly/family.h"
#include "assembly/settle.h"
#include "base/error.h"
#include "world/ids.h"
#include "world/ties.h"

#include <stdlib.h>

static bt_known_part *known(const bt_island_news *news, baton_entity part) {
    const uint32_t *place = bt_id_map_find(&news->place_of, part);
    return place ? &news->known.items[*place] : NULL;
}

static bool is_current(const bt_island_news *news, bt_id_pair part) {
    const bt_known_part *entry = known(news, part.first);
    return entry && entry->sighting == part.second;
}

static void note_loss(void *context, baton_entity part) {
    bt_island_news *news = context;
    bt_known_part *entry = known(news, part);
    if (!entry || entry->lost) return;
    entry->lost = true;
    news->lost.items[news->lost.count++] = part;
}

void bt_island_news_start(bt_island_news *news, baton_world *world) {
    *news = (bt_island_news){.world = world, .allocator = bt_world_allocator(world)};
    bt_world_watch_parts(world, note_loss, news);
}

void bt_island_news_stop(bt_island_news *news) {
    bt_world_watch_parts(news->world, NULL, NULL);
    bt_id_map_free(news->allocator, &news->place_of);
    void *blocks[] = {news->known.items,  news->lost.items,     news->changed.items,
                      news->gone.items,   news->tops.items,     news->islands.items,
                      news->hinges.items, news->dependent.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) bt_free(news->allocator, blocks[i]);
}

static baton_result forget_assembly(bt_island_news *news, baton_entity part) {
    bt_known_part *entry = known(news, part);
    if (!entry) return BATON_OK;
    size_t count = 1;
    for (const bt_known_part *next = entry; (next = &news->known.items[next->next]) != entry;)
        count++;
    if (!BT_RESERVE(news->allocator, news->changed, news->changed.count + count) ||
        !BT_RESERVE(news->allocator, news->gone, news->gone.count + count)) {
        return BATON_ERROR_MEMORY;
    }
    while (entry->sighting) {
        bt_known_part was = *entry;
        news->changed.items[news->changed.count++] = was.id;
        if (was.built) news->gone.items[news->gone.count++] = was.id;
        bt_id_map_remove(&news->place_of, was.id);
        *entry = (bt_known_part){.next = news->first_free};
        news->first_free = (uint32_t)(entry - news->known.items) + 1;
        entry = &news->known.items[was.next];
    }
    return BATON_OK;
}

static bool is_rejoined(const baton_world *world, const bt_row *row, uint64_t revision) {
    const bt_type *type = row->type;
    uint64_t changes = bt_row_changes(row, revision);
    uint64_t pose = bt_field_bit(type->position) | bt_field_bit(type->rotation);
    return (changes & type->structure) || ((changes & pose) && !bt_is_root(world, row));
}

static bool is_placed(const baton_world *world, const bt_row *row) {
    baton_pose pose;
    return bt_row_pose(world, row, &pose);
}

static baton_result forget_dependents(bt_island_news *news, bool mends) {
    const baton_world *world = news->world;
    for (size_t i = news->dependent.count; i-- > 0;) {
        bt_id_pair part = news->dependent.items[i];
        if (!is_current(news, part)) {
            news->dependent.items[i] = news->dependent.items[--news->dependent.count];
            continue;
        }
        const bt_row *row = bt_world_row(world, part.first);
        baton_entity carrier = bt_part_number(world, row, BT_PART_CARRIER);
        if ((mends && carrier && !bt_world_row(world, carrier)) ||
            (known(news, row->id)->unplaced && is_placed(world, row))) {
            BT_TRY(forget_assembly(news, row->id));
        }
    }
    return BATON_OK;
}

static baton_result forget_changes(bt_island_news *news, bool mends) {
    const baton_world *world = news->world;
    for (; news->lost.count > 0; news->lost.count--) {
        BT_TRY(forget_assembly(news, news->lost.items[news->lost.count - 1]));
    }
    if (news->revision != baton_world_revision(world)) BT_TRY(forget_dependents(news, mends));
    for (const bt_row *row = bt_world_newest_row(world); row && row->changed > news->revision;
         row = row->older) {
        if (!bt_is_part(row) || !is_rejoined(world, row, news->revision)) continue;
        if (!BT_PUSH(news->allocator, news->changed, row->id)) return BATON_ERROR_MEMORY;
        BT_TRY(forget_assembly(news, row->id));
    }
    news->revision = baton_world_revision(world);
    return BATON_OK;
}

static void remember(bt_island_news *news, const bt_row *top) {
    uint32_t first = 0;
    news->sightings++;
    for (const bt_row *row = top; row; row = bt_next_part(news->world, top, row)) {
        uint32_t place = news->first_free ? news->first_free - 1 : (uint32_t)news->known.count++;
        bt_known_part *all = news->known.items;
        if (news->first_free) news->first_free = all[place].next;
        if (row == top) first = all[place].next = place;
        all[place] =
            (bt_known_part){.id = row->id, .sighting = news->sightings, .next = all[first].next};
        all[first].next = place;
        bt_id_map_put(news->allocator, &news->place_of, row->id, place);
        all[place].unplaced = row == top && !is_placed(news->world, top);
        if (all[place].unplaced || bt_part_number(news->world, row, BT_PART_CARRIER)) {
            news->dependent.items[news->dependent.count++] = (bt_id_pair){row->id, news->sightings};
        }
    }
}

/* What is not whole is remembered too, so that the loss of any of it is noticed. */
static baton_result look_at(bt_island_news *news, const bt_row *top) {
    size_t count = 1;
    size_t dependents = news->dependent.count + 1;
    BT_TRY(forget_assembly(news, top->id));
    for (const bt_row *row = top; (row = bt_next_part(news->world, top, row)); count++) {
        BT_TRY(forget_assembly(news, row->id));
        dependents += bt_part_number(news->world, row, BT_PART_CARRIER) != 0;
    }
    count += news->place_of.count;
    if (!BT_RESERVE(news->allocator, news->known, count) ||
        !BT_RESERVE(news->allocator, news->lost, count) ||
        !BT_RESERVE(news->allocator, news->dependent, dependents) ||
        !BT_RESERVE(news->allocator, news->tops, news->tops.count + 1) ||
        !bt_id_map_reserve(news->allocator, &news->place_of, count)) {
        return BATON_ERROR_MEMORY;
    }
    remember(news, top);
    if (is_placed(news->world, top) && bt_is_whole(news->world, top)) {
        news->tops.items[news->tops.count++] = (bt_id_pair){top->id, news->sightings};
    }
    return BATON_OK;
}

static int by_falling_id(const void *a, const void *b) {
    return bt_by_id(b, a);
}

static int by_falling_pair(const void *a, const void *b) {
    const bt_id_pair *one = a;
    const bt_id_pair *other = b;
    int order = bt_by_id(&other->first, &one->first);
    return order ? order : bt_by_id(&other->second, &one->second);
}

static void sort_pairs(bt_id_pairs *pairs) {
    if (pairs->count) qsort(pairs->items, pairs->count, sizeof *pairs->items, by_falling_pair);
}

baton_result bt_island_news_update(bt_island_news *news, bool mends) {
    BT_TRY(forget_changes(news, mends));
    if (news->changed.count == 0) return BATON_OK;
    if (mends) {
        /* What cannot be mended stays unsealed, and no machine builds it. */
        baton_result result = bt_mend(news->world, news->changed.items, news->changed.count);
        if (result == BATON_ERROR_MEMORY) return result;
        BT_TRY(forget_changes(news, false));
    }
    for (size_t i = 0; i < news->changed.count; i++) {
        bt_row *row = bt_world_row(news->world, news->changed.items[i]);
        if (bt_is_part(row) && !known(news, row->id))
            BT_TRY(look_at(news, bt_top_row(news->world, row)));
    }
    news->changed.count = 0;
    sort_pairs(&news->tops);
    if (news->gone.count)
        qsort(news->gone.items, news->gone.count, sizeof *news->gone.items, by_falling_id);
    return BATON_OK;
}

static bool list_hinges(bt_island_news *news, bt_row *row) {
    const baton_world *world = news->world;
    bt_part_entry entry;
    for (size_t i = 0; bt_part_entry_at(world, row, BT_PART_JOINTS, i, &entry); i++) {
        bt_row *other = bt_world_row(world, entry.other);
        if (!bt_is_part(other) || bt_root_row(world, other) == bt_root_row(world, row)) continue;
        if (!BT_PUSH(news->allocator, news->hinges, ((bt_id_pair){other->id, row->id})))
            return false;
    }
    return true;
}

static bool begin_telling(bt_island_news *news, bt_id_pair assembly) {
    bt_row *top = bt_world_row(news->world, assembly.first);
    news->telling = (bt_id_pair){0};
    news->islands.count = news->hinges.count = 0;
    for (bt_row *row = top; row; row = bt_next_part(news->world, top, row)) {
        bool listed =
            !bt_is_root(news->world, row) ||
            BT_PUSH(news->allocator, news->islands, ((bt_id_pair){row->id, row->type->id}));
        if (!listed || !list_hinges(news, row)) return false;
    }
    sort_pairs(&news->islands);
    sort_pairs(&news->hinges);
    news->telling = assembly;
    return true;
}

baton_result bt_island_news_take(bt_island_news *news, baton_event *event) {
    event->kind = 0;
    if (news->gone.count > 0) {
        event->kind = BATON_EVENT_ISLAND_GONE;
        event->entity = news->gone.items[--news->gone.count];
        return BATON_OK;
    }
    while (news->islands.count + news->hinges.count == 0 || !is_current(news, news->telling)) {
        if (news->tops.count == 0) return BATON_OK;
        bt_id_pair next = news->tops.items[news->tops.count - 1];
        if (is_current(news, next) && !begin_telling(news, next)) return BATON_ERROR_MEMORY;
        news->tops.count--;
    }
    if (news->islands.count > 0) {
        bt_id_pair island = news->islands.items[--news->islands.count];
        known(news, island.first)->built = true;
        event->kind = BATON_EVENT_ISLAND;
        event->entity = island.first;
        event->type = (baton_type)island.second;
        return BATON_OK;
    }
    bt_id_pair hinge = news->hinges.items[--news->hinges.count];
    event->kind = BATON_EVENT_HINGE;
    event->entity = hinge.first;
    event->number = hinge.second;
    return BATON_OK;
}
