/* The survey: what all of a host's senders share. Once a send it reads the world's changes, keeps
 * the spatial index in step, and posts a note of each change where those who may see it will look.
 * Senders only read it, so they can run side by side. */
#ifndef BT_REPLICATE_SURVEY_H
#define BT_REPLICATE_SURVEY_H

#include "replicate/digest.h"
#include "replicate/notes.h"

#include <baton/interest.h>

#include <math.h>

/* What is in view stays so until it is this many times its range away. */
#define BT_HYSTERESIS 1.1

/* The types that have one range. */
typedef struct bt_layer {
    double range;
    bt_grid grid; /* Of slots. */
    bt_pigeonholes notes;
} bt_layer;

typedef enum bt_route {
    BT_ROUTE_NONE,  /* No row has this slot. */
    BT_ROUTE_PLACE, /* To those near it. */
    BT_ROUTE_GROUP, /* To its group's members. */
    BT_ROUTE_EVERYONE,
    BT_ROUTE_ROOT, /* It has a parent, and its notes go where its root's do. */
    BT_ROUTE_MIRRORS
} bt_route;

/* A row, as it was last surveyed. */
typedef struct bt_subject {
    /* If routed by place: where it is, and where it was when it last had a note. It is filed under
     * that anchor, and has no more notes while it goes on moving within a leash of it. */
    bt_point point, anchor;
    baton_entity id;
    const bt_row *row;
    uint32_t filed_at;   /* By place: its index in its cell. By group: that group's line. */
    uint32_t notable_at; /* One more than its index among the notable, or 0. */
    uint32_t round;      /* The low bits of that in which it last changed. */
    uint32_t anchored;   /* And of that in which it was last anchored. */
    uint16_t layer;
    uint8_t route;
} bt_subject;

typedef struct bt_survey {
    const baton_allocator *allocator;
    baton_world *world;
    baton_sight_hook sight; /* NULL for none. The caller may change these two between sends. */
    void *sight_context;
    uint32_t tick_rate_hz;

    BT_ARRAY(bt_layer) layers;
    bt_layer **layer_of; /* By the type's rank; NULL where distance withholds nothing. */
    /* How far a viewer may move before it must look round again: a tenth of the least range. */
    double slack;
    double leash;      /* A small part of that. */
    bool has_unranged; /* Some type has a position and no range, so only sight may withhold it. */
    bool has_child_notes; /* This round has posted a child's note at its root's place. */

    BT_ARRAY(bt_subject) subjects; /* By slot. */
    bt_indices notable;            /* The slots of what is owned, or routed to everyone. */
    bt_indices moving, moved;      /* Those routed by place that changed this round, and last. */
    size_t still_moving;           /* How many only moved, and are in both. */

    bt_digests digests;

    /* This round's notes, besides the layers'. */
    bt_notes for_everyone;
    bt_pigeonholes addressed; /* To a player, or to a group. */
    BT_ARRAY(baton_entity) gone;

    /* It counts the updates, but skips one where the notes do not say all that has changed. */
    uint64_t round;
    uint64_t revision;       /* The world's, at the last update; 0 to start afresh. */
    uint64_t first_revision; /* The world's, when the survey was made. */
} bt_survey;

typedef struct bt_survey_config {
    baton_world *world;
    const baton_allocator *allocator; /* Outlives the survey. */
    double radius;                    /* 0 for everything. */
    uint32_t tick_rate_hz;
} bt_survey_config;

/* Whatever the result (MEMORY), the survey is then fit for bt_survey_free. */
baton_result bt_survey_start(bt_survey *survey, const bt_survey_config *config);
void bt_survey_free(bt_survey *survey);

/* Starts a round: catches up with the world, which must not change again until the senders have
 * written. Call it, or bt_survey_lapse, before bt_world_forget_despawns. After an error (MEMORY),
 * no sender may run until a later update succeeds. */
baton_result bt_survey_update(bt_survey *survey);

/* For while there are no senders: the next update reads the whole world. */
static inline void bt_survey_lapse(bt_survey *survey) {
    survey->revision = 0;
}

/* Where a row with a position is. It is rounded, because a move within the field's precision is no
 * change, and would go unnoticed. */
bt_point bt_row_point(const baton_world *world, const bt_row *row);

/* How far from a viewpoint one of that type is sent, or if it is in view, stays. */
static inline double bt_reach_of(const bt_survey *survey, const bt_type *type, bool in_view) {
    const bt_layer *layer = survey->layer_of[type->rank];
    if (!layer) return INFINITY;
    return in_view ? layer->range * BT_HYSTERESIS : layer->range;
}

/* Whether only mirrors are told of it: Baton's own types that have nothing for a viewer. */
static inline bool bt_type_is_private(const bt_type *type) {
    return type->own && !(type->for_everyone | type->for_owner);
}

#endif
