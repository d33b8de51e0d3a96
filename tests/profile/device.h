/* One player's machines, each with a folder of its own, and a cloud in memory that can fail. */
#ifndef TESTS_PROFILE_DEVICE_H
#define TESTS_PROFILE_DEVICE_H

#include "cli/scratch.h"

#include <baton/baton.h>

/* The variables, in the order of their ids. All but the last three are permanent. */
enum {
    COINS = 1, /* A sum, from 100 at first, up to 1,000,000. */
    BEST,      /* The larger. */
    HATS,      /* A union of at most 6 ints. */
    TIMES,     /* A union, as a map from int to int. */
    TITLE,     /* The later: an int. */
    MOOD,      /* For a session, */
    LIVES,     /* a run, */
    KEYS       /* and a scene. */
};

typedef struct sky {
    baton_cloud_provider provider;
    uint8_t bytes[4096];
    size_t length;
    unsigned version; /* 0 while there is no file. */
    unsigned versions;
    bool away;
    bool loses_answers;         /* A write happens, and says that it failed. */
    void (*before_write)(void); /* Is called once. */
} sky;

extern sky cloud;
void clear_sky(void);

typedef struct device {
    baton_profile_config config;
    baton_kind title_kind; /* INT, unless it is set. */
    const baton_stats_platform *platform;
    baton_profile *profile;
    char heard[1024];
} device;

device device_at(const char *folder, const baton_cloud_provider *provider);
/* Declares the variables, and these: the stats "kills" (of "kill" and "boss"), "streak" (of "kill",
 * for a run) and "depth" (the largest); the achievements "slayer" (10 kills) and "spree" (a streak
 * of 3); and the unlocks "axe" (slayer), "lamp" (a depth of 50) and "hat" (the tag "wizard"). It
 * first ends any profile that it has, as a crash would. */
baton_result launch(device *self);
void crash(device *self);
/* Flushes first. */
void close_game(device *self);

int64_t value_of(const device *self, baton_field field);
void set_value(const device *self, baton_field field, int64_t value);
void add_hat(const device *self, int64_t hat);
int64_t stat_of(const device *self, const char *name);
baton_profile_status status_of(const device *self);
/* The news since the last call, as "KIND NAME;" for each, with the kinds' first letters: achieved,
 * Unlocked, unread, conflict, quarantined, frozen, save failed, Failed upload, no cloud. */
const char *news_of(device *self);

#endif
