/* A profile's stats, and the awards that they earn: its achievements and unlocks. Their values are
 * variables of the profile's sheet, so they are saved, cleared and merged as any other. */
#ifndef BT_STORE_STATS_H
#define BT_STORE_STATS_H

#include "store/sheet.h"

#include <baton/stats.h>

#define BT_STAT_PREFIX "stat:"
#define BT_ACHIEVEMENT_PREFIX "achievement:"
#define BT_UNLOCK_PREFIX "unlock:"

typedef char bt_stat_name[BATON_MAX_NAME_BYTES + 1];

typedef struct bt_stat {
    bt_variable_name variable;
    baton_lifetime lifetime;
    bool largest;
    /* What the platform had or was last given, if that is known, and the rise since. */
    bool known;
    int64_t theirs, gained;
} bt_stat;

typedef struct bt_stat_event {
    bt_stat_name name;
    size_t stat;
} bt_stat_event;

/* Its variable is 1 once it is earned, and 2 once the game has been told. */
typedef struct bt_award {
    bt_variable_name variable;
    bool is_unlock;
    bool on_platform;
    size_t stat, achievement; /* Places, from 1; or 0. */
    int64_t threshold;
    bt_stat_name tag;
} bt_award;

typedef struct bt_stats {
    BT_ARRAY(bt_stat) stats;
    BT_ARRAY(bt_stat_event) events;
    BT_ARRAY(bt_award) awards; /* An unlock comes after its achievement. */
    size_t unlock_count;
    bool untold;             /* An award may be waiting, */
    uint64_t earned_changes; /* until the disk has this many changes. */

    baton_stats_platform platform; /* All zero for none. */
    bool unstored;                 /* The platform may lack something, */
    bool unjudged;                 /* or have been given something since it last stored. */
    uint64_t stored_us;
} bt_stats;

/* stats_declaring.c */
void bt_stats_free(const baton_allocator *allocator, bt_stats *stats);
/* Both give a place, from 1. Errors: ARGUMENT, NOT_FOUND. */
baton_result bt_stats_find_stat(const bt_stats *stats, const char *name, size_t *place);
baton_result bt_stats_find_award(const bt_stats *stats, bool is_unlock, const char *name,
                                 size_t *place);

/* stats.c. Errors: MEMORY. */
baton_result bt_stats_begin(baton_profile *profile);
/* Earns whatever is due. */
baton_result bt_stats_judge(baton_profile *profile);
bool bt_stats_take_news(baton_profile *profile, baton_profile_news *news);
/* 0 for a variable that is not there. False if it is not an int. */
bool bt_stats_read(const baton_profile *profile, const char *variable, int64_t *value);

/* stats_platform.c */
void bt_stats_store(baton_profile *profile);

static inline const char *bt_stats_name_of(const char *variable) {
    return strchr(variable, ':') + 1;
}

static inline bool bt_stats_is_award(const char *variable) {
    return strchr(variable, ':') && strncmp(variable, BT_STAT_PREFIX, strlen(BT_STAT_PREFIX)) != 0;
}

static inline int64_t bt_stats_add(int64_t value, int64_t amount) {
    return value > INT64_MAX - amount ? INT64_MAX : value + amount;
}

#endif
