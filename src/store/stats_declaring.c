/* Declaring stats and awards, and finding them by name. */
#include "base/error.h"
#include "base/sized.h"
#include "session/names.h"
#include "store/profile_state.h"

#include <stdio.h>

void bt_stats_free(const baton_allocator *allocator, bt_stats *stats) {
    bt_free(allocator, stats->stats.items);
    bt_free(allocator, stats->events.items);
    bt_free(allocator, stats->awards.items);
}

static baton_result copy_name(bt_stat_name to, const char *name, const char *what) {
    BT_TRY(bt_copy_name(to, sizeof(bt_stat_name), name, what));
    return *to ? BATON_OK : BT_FAIL(BATON_ERROR_ARGUMENT, "%s is empty.", what);
}

baton_result bt_stats_find_stat(const bt_stats *stats, const char *name, size_t *place) {
    BT_REQUIRE(name);
    for (*place = 1; *place <= stats->stats.count; ++*place) {
        const bt_stat *stat = &stats->stats.items[*place - 1];
        if (strcmp(bt_stats_name_of(stat->variable), name) == 0) return BATON_OK;
    }
    return BT_FAIL(BATON_ERROR_NOT_FOUND, "there is no stat \"%s\".", name);
}

baton_result bt_stats_find_award(const bt_stats *stats, bool is_unlock, const char *name,
                                 size_t *place) {
    BT_REQUIRE(name);
    for (*place = 1; *place <= stats->awards.count; ++*place) {
        const bt_award *award = &stats->awards.items[*place - 1];
        if (award->is_unlock == is_unlock && strcmp(bt_stats_name_of(award->variable), name) == 0) {
            return BATON_OK;
        }
    }
    return BT_FAIL(BATON_ERROR_NOT_FOUND, "there is no %s \"%s\".",
                   is_unlock ? "unlock" : "achievement", name);
}

static baton_result check_new(baton_result found, size_t count, const char *variable) {
    int kind = (int)strcspn(variable, ":");
    if (found == BATON_OK) {
        return BT_FAIL(BATON_ERROR_SCHEMA, "the %.*s \"%s\" is declared twice.", kind, variable,
                       bt_stats_name_of(variable));
    }
    if (count < BATON_MAX_STATS) return BATON_OK;
    return BT_FAIL(BATON_ERROR_LIMIT, "a profile has at most %d %.*ss.", BATON_MAX_STATS, kind,
                   variable);
}

/* They are written past the array's end, and counted only when all are good. */
static baton_result add_events(baton_profile *profile, const char *const *names, size_t count) {
    bt_stats *stats = &profile->stats;
    if (!names || count > BATON_MAX_STAT_EVENTS) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a stat has 1 to %d events.", BATON_MAX_STAT_EVENTS);
    }
    if (!BT_RESERVE(&profile->allocator, stats->events, stats->events.count + count)) {
        return BATON_ERROR_MEMORY;
    }
    bt_stat_event *events = stats->events.items + stats->events.count;
    for (size_t i = 0; i < count; i++) {
        events[i].stat = stats->stats.count;
        BT_TRY(copy_name(events[i].name, names[i], "an event's name"));
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(names[earlier], names[i]) != 0) continue;
            return BT_FAIL(BATON_ERROR_SCHEMA, "the event \"%s\" is there twice.", names[i]);
        }
    }
    stats->events.count += count;
    return BATON_OK;
}

baton_result baton_profile_add_stat(baton_profile *profile, const baton_stat_config *config) {
    baton_stat_config given;
    bt_stat_name name;
    BT_TRY(bt_profile_require(profile, false));
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_stat_config"));
    BT_TRY(copy_name(name, given.name, "a stat's name"));
    if ((unsigned)given.lifetime > BATON_LIFETIME_PERMANENT) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "the stat \"%s\" has no known lifetime.", name);
    }
    bt_stats *stats = &profile->stats;
    bt_stat stat = {.lifetime = given.lifetime ? given.lifetime : BATON_LIFETIME_RUN,
                    .largest = given.largest};
    (void)snprintf(stat.variable, sizeof stat.variable, BT_STAT_PREFIX "%s", name);
    size_t place;
    BT_TRY(check_new(bt_stats_find_stat(stats, name, &place), stats->stats.count, stat.variable));
    if (!BT_RESERVE(&profile->allocator, stats->stats, stats->stats.count + 1)) {
        return BATON_ERROR_MEMORY;
    }
    BT_TRY(given.event_count ? add_events(profile, given.events, given.event_count)
                             : add_events(profile, &given.name, 1));
    stats->stats.items[stats->stats.count++] = stat;
    return BATON_OK;
}

static baton_result take_causes(const bt_stats *stats, const baton_unlock_config *given,
                                bt_award *award) {
    if (given->threshold < 0 || (given->threshold && !given->stat)) {
        return BT_FAIL(BATON_ERROR_SCHEMA, "a threshold is at least 1, and needs a stat.");
    }
    if (!given->stat && !given->achievement && !given->tag) {
        return BT_FAIL(BATON_ERROR_SCHEMA, "it needs %s to earn it.",
                       award->is_unlock ? "an achievement, a stat or a tag" : "a stat");
    }
    award->threshold = given->threshold ? given->threshold : 1;
    if (given->stat) BT_TRY(bt_stats_find_stat(stats, given->stat, &award->stat));
    if (given->tag) BT_TRY(copy_name(award->tag, given->tag, "a tag"));
    if (!given->achievement) return BATON_OK;
    return bt_stats_find_award(stats, false, given->achievement, &award->achievement);
}

static baton_result add_award(baton_profile *profile, bool is_unlock,
                              const baton_unlock_config *given) {
    bt_stat_name name;
    BT_TRY(bt_profile_require(profile, false));
    BT_TRY(copy_name(name, given->name, is_unlock ? "an unlock's name" : "an achievement's name"));
    bt_stats *stats = &profile->stats;
    bt_award award = {.is_unlock = is_unlock};
    (void)snprintf(award.variable, sizeof award.variable, "%s%s",
                   is_unlock ? BT_UNLOCK_PREFIX : BT_ACHIEVEMENT_PREFIX, name);
    size_t place;
    size_t count = is_unlock ? stats->unlock_count : stats->awards.count - stats->unlock_count;
    BT_TRY(check_new(bt_stats_find_award(stats, is_unlock, name, &place), count, award.variable));
    if (take_causes(stats, given, &award) != BATON_OK) {
        return BT_FAIL(BATON_ERROR_SCHEMA, "\"%s\": %s", name, baton_error_text());
    }
    if (!BT_PUSH(&profile->allocator, stats->awards, award)) return BATON_ERROR_MEMORY;
    stats->unlock_count += is_unlock;
    return BATON_OK;
}

baton_result baton_profile_add_achievement(baton_profile *profile,
                                           const baton_achievement_config *config) {
    baton_achievement_config given;
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_achievement_config"));
    baton_unlock_config causes = {
        .name = given.name, .stat = given.stat, .threshold = given.threshold};
    return add_award(profile, false, &causes);
}

baton_result baton_profile_add_unlock(baton_profile *profile, const baton_unlock_config *config) {
    baton_unlock_config given;
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_unlock_config"));
    return add_award(profile, true, &given);
}

baton_result baton_profile_set_platform(baton_profile *profile,
                                        const baton_stats_platform *platform) {
    baton_stats_platform given;
    BT_TRY(bt_profile_require(profile, false));
    BT_TRY(bt_sized_read(&given, sizeof given, platform, "baton_stats_platform"));
    if (!given.get_stat || !given.set_stat || !given.achieve || !given.store) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a platform needs all four functions.");
    }
    profile->stats.platform = given;
    return BATON_OK;
}
