/* Telling the game which islands to build and which are gone. It follows the world's changes, so it
 * works alike on a host, on a viewer and across a change from one to the other. */
#ifndef BT_ASSEMBLY_NEWS_H
#define BT_ASSEMBLY_NEWS_H

#include "base/id_map.h"
#include "base/memory.h"

#include <baton/events.h>

typedef struct bt_known_part {
    baton_entity id;
    uint64_t sighting; /* Shared by the parts that were found together; 0 in a free place. */
    uint32_t next;     /* In a ring of those; or the next free place, plus one. */
    bool built;        /* The game was told of its island. */
    bool unplaced;     /* It is attached to something that has not arrived. */
    bool lost;
} bt_known_part;

/* Two ids, or an id and a sighting. */
typedef struct bt_id_pair {
    uint64_t first, second;
} bt_id_pair;

typedef BT_ARRAY(baton_entity) bt_entities;
typedef BT_ARRAY(bt_id_pair) bt_id_pairs;

/* Nothing here outgrows the parts that exist, or did at the last look. */
typedef struct bt_island_news {
    baton_world *world;
    const baton_allocator *allocator;
    uint64_t revision, sightings;
    BT_ARRAY(bt_known_part) known;
    bt_id_map place_of;
    uint32_t first_free; /* Plus one. */
    bt_entities lost;    /* Despawned. It has room for all that are known. */
    bt_entities changed; /* To be looked at again. */
    /* Parts, with their sightings, whose standing can change though they do not: the carried and
     * the unplaced. */
    bt_id_pairs dependent;
    /* What is to be told. Each is taken from its end. */
    bt_entities gone;
    bt_id_pairs tops;            /* Of whole assemblies, with their sightings. */
    bt_id_pair telling;          /* One of those, */
    bt_id_pairs islands, hinges; /* and what is left of it. */
} bt_island_news;

/* `news` must stay where it is until it is stopped. */
void bt_island_news_start(bt_island_news *news, baton_world *world);
void bt_island_news_stop(bt_island_news *news);

/* Takes in the world's changes, with no group of writes open. A host first mends what they broke.
 * Errors: MEMORY, after which it can be called again. */
baton_result bt_island_news_update(bt_island_news *news, bool mends);
/* The event's kind is 0 if there is nothing to tell. Errors: MEMORY, likewise. */
baton_result bt_island_news_take(bt_island_news *news, baton_event *event);

#endif
