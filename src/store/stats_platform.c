/* Keeping a platform's stats level with the profile's. Nothing is copied the other way, since the
 * cloud would then add it in a second time. */
#include "base/numbers.h"
#include "store/profile_state.h"

/* Each is false if it has to be tried again. */

static bool give_stat(baton_profile *profile, bt_stat *stat) {
    const baton_stats_platform *platform = &profile->stats.platform;
    const char *name = bt_stats_name_of(stat->variable);
    int64_t value;
    if (!bt_stats_read(profile, stat->variable, &value)) return true;
    stat->known =
        stat->known || platform->get_stat(platform->context, name, &stat->theirs) == BATON_OK;
    if (!stat->known) return false;
    if (stat->lifetime == BATON_LIFETIME_PERMANENT) {
        value = BT_MAX(value, bt_stats_add(stat->theirs, stat->gained));
    }
    if (value == stat->theirs) return true;
    if (platform->set_stat(platform->context, name, value) != BATON_OK) return false;
    stat->theirs = value;
    stat->gained = 0;
    profile->stats.unjudged = true;
    return true;
}

static bool give_award(baton_profile *profile, bt_award *award) {
    const baton_stats_platform *platform = &profile->stats.platform;
    int64_t state;
    if (award->is_unlock || award->on_platform ||
        !bt_stats_read(profile, award->variable, &state) || state <= 0) {
        return true;
    }
    if (platform->achieve(platform->context, bt_stats_name_of(award->variable)) != BATON_OK) {
        return false;
    }
    award->on_platform = profile->stats.unjudged = true;
    return true;
}

void bt_stats_store(baton_profile *profile) {
    bt_stats *stats = &profile->stats;
    if (!stats->platform.store || !stats->unstored || profile->disk.frozen) return;
    stats->stored_us = profile->now_us;
    stats->unstored = false;
    for (size_t i = 0; i < stats->stats.count; i++) {
        if (!give_stat(profile, &stats->stats.items[i])) stats->unstored = true;
    }
    for (size_t i = 0; i < stats->awards.count; i++) {
        if (!give_award(profile, &stats->awards.items[i])) stats->unstored = true;
    }
    if (!stats->unjudged) return;
    stats->unjudged = stats->platform.store(stats->platform.context) != BATON_OK;
    stats->unstored = stats->unstored || stats->unjudged;
}
