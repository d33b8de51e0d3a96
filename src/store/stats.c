/* Raising stats, earning awards, and telling the game of each once it is on disk. */
#include "base/error.h"
#include "base/numbers.h"
#include "store/profile_state.h"

#include <stdio.h>

enum {
    EARNED = 1,
    TOLD = 2
};

bool bt_stats_read(const baton_profile *profile, const char *variable, int64_t *value) {
    const bt_variable *found = bt_sheet_find(&profile->file.own, variable);
    *value = 0;
    if (!found) return true;
    if (found->value.data[0] != BATON_KIND_INT) return false;
    bt_reader reader = bt_reader_over(found->value.data, found->value.length);
    baton_value stored;
    bt_scalar_read(&reader, &stored);
    *value = stored.as.integer;
    return true;
}

static baton_result put(baton_profile *profile, const char *name, baton_merge rule,
                        baton_lifetime lifetime, int64_t value) {
    uint8_t bytes[16];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_scalar_write(&writer, &(baton_value){.kind = BATON_KIND_INT, .as.integer = value});
    bt_variable variable = {.rule = rule, .lifetime = lifetime, .value = {bytes, writer.length}};
    (void)snprintf(variable.name, sizeof variable.name, "%s", name);
    BT_TRY(bt_sheet_put(&profile->allocator, &profile->file.own, &variable));
    profile->disk.changes++;
    profile->stats.unstored = true;
    return BATON_OK;
}

static baton_merge rule_of(const bt_stat *stat) {
    return stat->largest ? BATON_MERGE_LARGER : BATON_MERGE_SUM;
}

/* One that cannot be read is left as it is. */
static int64_t state_of(const baton_profile *profile, const bt_award *award) {
    int64_t state;
    return bt_stats_read(profile, award->variable, &state) ? state : TOLD;
}

static baton_result set_state(baton_profile *profile, const bt_award *award, int64_t state) {
    BT_TRY(put(profile, award->variable, BATON_MERGE_LARGER, BATON_LIFETIME_PERMANENT, state));
    profile->disk.urgent = true;
    return BATON_OK;
}

static bool is_due(const baton_profile *profile, const bt_award *award, const char *tag) {
    const bt_stats *stats = &profile->stats;
    int64_t value;
    if (tag && strcmp(award->tag, tag) == 0) return true;
    if (award->achievement && state_of(profile, &stats->awards.items[award->achievement - 1]) > 0) {
        return true;
    }
    return award->stat &&
           bt_stats_read(profile, stats->stats.items[award->stat - 1].variable, &value) &&
           value >= award->threshold;
}

static baton_result judge(baton_profile *profile, const char *tag) {
    bt_stats *stats = &profile->stats;
    for (size_t i = 0; i < stats->awards.count; i++) {
        const bt_award *award = &stats->awards.items[i];
        if (state_of(profile, award) <= 0 && is_due(profile, award, tag)) {
            BT_TRY(set_state(profile, award, EARNED));
            stats->earned_changes = profile->disk.changes;
        }
        stats->untold = stats->untold || state_of(profile, award) == EARNED;
    }
    stats->unstored = true;
    return profile->loaded && profile->disk.urgent ? baton_profile_save(profile) : BATON_OK;
}

baton_result bt_stats_judge(baton_profile *profile) {
    return judge(profile, NULL);
}

baton_result bt_stats_begin(baton_profile *profile) {
    for (size_t i = 0; i < profile->stats.stats.count; i++) {
        const bt_stat *stat = &profile->stats.stats.items[i];
        bt_variable *stored = bt_sheet_find(&profile->file.own, stat->variable);
        int64_t value;
        if (!bt_stats_read(profile, stat->variable, &value)) {
            bt_profile_tell(profile, BATON_PROFILE_UNREAD, stat->variable,
                            "the stat \"%s\" could not be read, and will not be written.",
                            bt_stats_name_of(stat->variable));
        } else if (stored) {
            stored->rule = rule_of(stat);
            stored->lifetime = stat->lifetime;
        }
    }
    return judge(profile, NULL);
}

static baton_result raise_stat(baton_profile *profile, bt_stat *stat, int64_t amount) {
    int64_t old;
    if (!bt_stats_read(profile, stat->variable, &old)) return BATON_OK;
    int64_t value = stat->largest ? BT_MAX(old, amount) : bt_stats_add(old, amount);
    if (value == old) return BATON_OK;
    BT_TRY(put(profile, stat->variable, rule_of(stat), stat->lifetime, value));
    if (!stat->largest) stat->gained = bt_stats_add(stat->gained, amount);
    return BATON_OK;
}

baton_result baton_profile_record(baton_profile *profile, const char *event, int64_t amount) {
    BT_TRY(bt_profile_require(profile, true));
    BT_REQUIRE(event);
    if (amount < 0) return BT_FAIL(BATON_ERROR_ARGUMENT, "an event's amount is 0 or more.");
    bt_stats *stats = &profile->stats;
    bool known = false;
    for (size_t i = 0; i < stats->events.count; i++) {
        if (strcmp(stats->events.items[i].name, event) != 0) continue;
        known = true;
        BT_TRY(raise_stat(profile, &stats->stats.items[stats->events.items[i].stat], amount));
    }
    if (!known) return BT_FAIL(BATON_ERROR_NOT_FOUND, "no stat counts the event \"%s\".", event);
    return judge(profile, NULL);
}

baton_result baton_profile_tag(baton_profile *profile, const char *tag) {
    BT_TRY(bt_profile_require(profile, true));
    BT_REQUIRE(tag);
    for (size_t i = 0; *tag && i < profile->stats.awards.count; i++) {
        if (strcmp(profile->stats.awards.items[i].tag, tag) == 0) return judge(profile, tag);
    }
    return BT_FAIL(BATON_ERROR_NOT_FOUND, "no unlock has the tag \"%s\".", tag);
}

baton_result baton_profile_get_stat(const baton_profile *profile, const char *name,
                                    int64_t *value) {
    size_t place;
    BT_REQUIRE(value);
    *value = 0;
    BT_TRY(bt_profile_require(profile, true));
    BT_TRY(bt_stats_find_stat(&profile->stats, name, &place));
    if (bt_stats_read(profile, profile->stats.stats.items[place - 1].variable, value)) {
        return BATON_OK;
    }
    return BT_FAIL(BATON_ERROR_DATA, "the stat \"%s\" could not be read.", name);
}

static baton_result has_earned(const baton_profile *profile, bool is_unlock, const char *name,
                               bool *earned) {
    size_t place;
    BT_REQUIRE(earned);
    *earned = false;
    BT_TRY(bt_profile_require(profile, true));
    BT_TRY(bt_stats_find_award(&profile->stats, is_unlock, name, &place));
    *earned = state_of(profile, &profile->stats.awards.items[place - 1]) > 0;
    return BATON_OK;
}

baton_result baton_profile_has_achieved(const baton_profile *profile, const char *name,
                                        bool *earned) {
    return has_earned(profile, false, name, earned);
}

baton_result baton_profile_has_unlocked(const baton_profile *profile, const char *name,
                                        bool *earned) {
    return has_earned(profile, true, name, earned);
}

/* A disk that fails does not keep the news from the player. */
bool bt_stats_take_news(baton_profile *profile, baton_profile_news *news) {
    bt_stats *stats = &profile->stats;
    const bt_profile_disk *disk = &profile->disk;
    if (!stats->untold || (disk->written < stats->earned_changes && disk->result == BATON_OK)) {
        return false;
    }
    for (size_t i = 0; i < stats->awards.count; i++) {
        const bt_award *award = &stats->awards.items[i];
        if (state_of(profile, award) != EARNED) continue;
        if (set_state(profile, award, TOLD) != BATON_OK) return false;
        bt_profile_disk_step(profile);
        news->kind = award->is_unlock ? BATON_PROFILE_UNLOCKED : BATON_PROFILE_ACHIEVED;
        news->name = bt_stats_name_of(award->variable);
        return true;
    }
    stats->untold = false;
    return false;
}
