/* A schema compiled for one world, and fixed for that world's life.
 *
 * A rank is a place in canonical order, which is the same on every machine: fields and members by
 * name, and types by name with own types last. Ids are local and never go on the wire. */
#ifndef BT_WORLD_LAYOUT_H
#define BT_WORLD_LAYOUT_H

#include "base/compiler.h"
#include "world/input.h"
#include "world/shape.h"

#include <baton/world.h>

typedef struct bt_element_member {
    const char *name; /* Empty for a plain element. */
    bt_shape shape;
    uint32_t place;  /* In the order of declaration. */
    uint32_t offset; /* Of its cell, in an element's words. */
} bt_element_member;

typedef struct bt_field {
    const struct bt_type *type;
    uint32_t rank;       /* In its type, and its bit in every mask of fields. */
    uint32_t offset;     /* Of its cell, in a row's words. */
    uint32_t first_lane; /* Among its type's quads. */
    bt_shape shape;
    baton_field id;
    const char *name;
    baton_lifetime lifetime;
    /* The rest is for lists and maps. */
    bt_shape key;
    bt_element_member *members; /* By rank. */
    uint32_t member_count, element_words, capacity;
} bt_field;

typedef struct bt_type {
    baton_type id;
    uint32_t rank;
    const char *name;
    bt_field *fields; /* By rank. */
    uint32_t field_count;
    uint64_t all_fields;
    uint64_t for_everyone, for_owner, for_group; /* Disjoint; the rest are for the host alone. */
    uint64_t owner_written;
    uint64_t preset;            /* The lists and maps that have default elements. */
    uint64_t motion;            /* The fields that have lanes. */
    struct bt_quad_form *quads; /* Of those lanes. */
    uint32_t quad_count;
    uint64_t indirect;        /* Those whose cells point elsewhere: text, lists and maps. */
    const bt_field *position; /* NULL for none. It need not be motion. */
    const bt_field *rotation, *group, *parent, *teleport, *controller; /* Likewise. */
    const bt_field *last_input;   /* Of a predicted type: the number of its owner's last input. */
    const struct bt_parts *parts; /* NULL unless its entities are parts (src/assembly), */
    uint64_t structure;           /* and the fields that say how those are joined. */
    bool dependent;               /* It is despawned with its parent. */
    bool attached;                /* Its position and rotation are relative to its parent's. */
    bool group_only;              /* Its entities are for the members of their group. */
    double range;                 /* 0 for the session's radius. */
    double priority;              /* Above 0. */
    uint32_t send_rate_hz;        /* 0 for every send. */
    bool record;                  /* The shared record's type, or the players'. */
    bool own;
    bool always_relevant; /* True of records and own types too. */
    baton_lifetime lifetime;
    baton_on_leave on_leave;
    baton_mode mode;
    uint32_t row_words;
    bt_word *defaults; /* A new row's words. */
} bt_type;

/* See own_fields.h. */
typedef enum bt_own_field {
    BT_OWN_PINS,       /* Of a player, by entity: whether it is shown. */
    BT_OWN_GROUPS,     /* Of a player: the keys are its groups. */
    BT_OWN_VIEWPOINTS, /* Of a player: bytes, which the replicating room reads and writes. */
    BT_OWN_HOLDER,     /* Of a player: text, which the session reads and writes. */
    BT_OWN_COHORTS,    /* Of the shared record, by cohort: its era. See levels.h. */
    BT_OWN_FIELDS
} bt_own_field;

typedef struct bt_layout {
    bt_type *types; /* By rank. */
    uint32_t type_count, field_count;
    uint32_t game_field_count;  /* The ids above are those of own fields. */
    unsigned modes;             /* A bit for each baton_mode that a type has. */
    const bt_type **type_by_id; /* Both from index 1. */
    const bt_field **field_by_id;
    const bt_field *const *own; /* The last of those, by bt_own_field. */
    bt_input_layout input;
} bt_layout;

/* The layout points into `schema`. Free it even after an error: SCHEMA, MEMORY. */
baton_result bt_layout_compile(const baton_allocator *allocator, const baton_schema *schema,
                               bt_layout *layout);
void bt_layout_free(const baton_allocator *allocator, bt_layout *layout);

const bt_layout *bt_world_layout(const baton_world *world);
const baton_allocator *bt_world_allocator(const baton_world *world);
/* What is freed to this one is kept for reuse. Only for the thread that writes the world. */
const baton_allocator *bt_world_scratch(baton_world *world);

/* Whether its entities are the game's: neither records nor Baton's own. */
static inline bool bt_type_is_ordinary(const bt_type *type) {
    return !type->record && !type->own;
}

/* Its entities are in no frame or mirror: every machine simulates them (src/play). */
static inline bool bt_type_rolls_back(const bt_type *type) {
    return type->mode == BATON_MODE_ROLLBACK;
}

static inline bool bt_layout_has_mode(const bt_layout *layout, baton_mode mode) {
    return layout->modes >> mode & 1;
}

static inline bool bt_field_is_own(const bt_field *field) {
    return field->name[0] == '~';
}

/* Takes the field of the lowest rank out of a mask that is not empty. */
static inline const bt_field *bt_take_field(const bt_type *type, uint64_t *mask) {
    const bt_field *field = &type->fields[bt_trailing_zeros(*mask)];
    *mask &= *mask - 1;
    return field;
}

static inline uint64_t bt_field_bit(const bt_field *field) {
    return UINT64_C(1) << field->rank;
}

/* The fields that `viewer` is sent, its groups' aside, of an entity that `owner` owns. */
static inline uint64_t bt_audience_mask(const bt_type *type, baton_player owner,
                                        baton_player viewer) {
    return type->for_everyone | (viewer && owner == viewer ? type->for_owner : 0);
}

#endif
