/* A fair with types for pins, groups, parents and levels. They all have the same fields. */
#ifndef TESTS_SESSION_REALM_H
#define TESTS_SESSION_REALM_H

#include "fair.h"

#include <baton/audience.h>
#include <baton/levels.h>
#include <baton/tree.h>

typedef enum breed {
    UNIT,   /* Its link is a parent. It is freed when its owner leaves. */
    PING,   /* As a unit, but for its group only. */
    TURRET, /* Its link is a parent and an attachment. */
    RIDER,  /* Its link is only an attachment. */
    BEACON, /* As a unit, but always relevant. */
    CHEST,  /* As a unit, but permanent. Its HEALTH lives for a scene. */
    BREEDS
} breed;

typedef enum trait {
    HEALTH, /* Ints: for everyone, */
    ORDERS, /* the group, */
    PURSE,  /* the owner, */
    TRAP,   /* and the host. */
    PLACE,  /* A vec2. */
    SQUAD,  /* Its group, which only the members are told. */
    LINK,
    LABEL,  /* Strings: for everyone, */
    CIPHER, /* and for the group. */
    TRAITS
} trait;

typedef struct realm {
    party *all;
    baton_type types[BREEDS];
    baton_field fields[BREEDS][TRAITS];
    baton_world *draft; /* Between the first realm_author and realm_set_levels. */
} realm;

/* It has no machines yet. Close it with fair_close. */
realm realm_empty(network conditions);
baton_entity realm_author(realm *self, const char *level, const char *key, breed kind,
                          uint32_t avatar);
void realm_set_levels(realm *self);

baton_world *hosts_world(const realm *self);
/* By the host, at `x`. */
baton_entity realm_spawn(const realm *self, breed kind, baton_player owner, double x);
breed breed_of(const realm *self, const baton_world *world, baton_entity entity);
baton_field field_for(const realm *self, const baton_world *world, baton_entity entity,
                      trait which);

/* These write the draft while there is one, and otherwise the host's world. */
void put_at(const realm *self, baton_entity entity, double x);
void put_int(const realm *self, baton_entity entity, trait which, int64_t value);
void put_text(const realm *self, baton_entity entity, trait which, const char *text);
void put_link(const realm *self, baton_entity entity, baton_entity parent);

enum {
    UNREADABLE = -1
};

/* An int as the peer reads it, or UNREADABLE if that is hidden or the entity is not there. */
int64_t seen_by(const realm *self, const peer *viewer, baton_entity entity, trait which);
bool has(const peer *viewer, baton_entity entity);

#endif
