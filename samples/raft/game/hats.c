#include "raft/game/hats.h"

#include <string.h>

#include "raft/game/schema.h"

/* A player's own welds count; the other two are tallies of the whole team's. */
static const baton_unlock_config UNLOCKS[HATS] = {
    [HARD_HAT] = {sizeof *UNLOCKS, "hard hat", .stat = "welds", .threshold = 10},
    [STRAW_HAT] = {sizeof *UNLOCKS, "straw hat", .stat = "metres", .threshold = 150},
    [PIRATE_HAT] = {sizeof *UNLOCKS, "pirate hat", .stat = "wipes", .threshold = 1}};

static baton_result load(wardrobe *self, const char *folder) {
    baton_schema *variables;
    baton_field_config choice = {sizeof choice, "hat", BATON_KIND_INT,
                                 .lifetime = BATON_LIFETIME_PERMANENT, .int_max = HATS - 1};
    must(baton_schema_create(NULL, &variables));
    must(baton_schema_add_field(variables, BATON_TYPE_SHARED, &choice, &self->choice));
    baton_profile_config config = {sizeof config, variables, .folder = folder};
    baton_result result = baton_profile_create(&config, &self->profile);
    baton_schema_destroy(variables);
    if (result != BATON_OK) return result;
    for (hat each = HARD_HAT; each < HATS; each++) {
        baton_stat_config stat = {sizeof stat, UNLOCKS[each].stat,
                                  .lifetime = BATON_LIFETIME_PERMANENT};
        must(baton_profile_add_stat(self->profile, &stat));
        must(baton_profile_add_unlock(self->profile, &UNLOCKS[each]));
    }
    return baton_profile_load(self->profile);
}

wardrobe hats_open(const char *folder) {
    wardrobe self = {0};
    if (load(&self, folder) != BATON_OK) {
        fprintf(stderr, "raft: hats will not be kept: %s\n", baton_error_text());
        baton_profile_destroy(self.profile);
        must(load(&self, NULL));
    }
    int64_t worn;
    must(baton_get_int(baton_profile_world(self.profile), BATON_SHARED, self.choice, &worn));
    self.worn = (hat)worn;
    return self;
}

void hats_close(wardrobe *self) {
    if (baton_profile_flush(self->profile) != BATON_OK)
        fprintf(stderr, "raft: %s\n", baton_error_text());
    baton_profile_destroy(self->profile);
}

static void wear(wardrobe *self, hat chosen) {
    self->worn = chosen;
    must(baton_set_int(baton_profile_world(self->profile), BATON_SHARED, self->choice, chosen));
}

const char *hats_update(wardrobe *self, uint64_t now_us) {
    must(baton_profile_update(self->profile, now_us));
    baton_profile_news news;
    if (!baton_profile_poll(self->profile, &news)) return NULL;
    for (hat each = HARD_HAT; news.kind == BATON_PROFILE_UNLOCKED && each < HATS; each++) {
        if (strcmp(news.name, UNLOCKS[each].name) != 0) continue;
        wear(self, each);
        (void)snprintf(self->news, sizeof self->news, "You have earned the %s. H changes hats",
                       news.name);
        return self->news;
    }
    return news.text;
}

void hats_wear_next(wardrobe *self) {
    bool earned = false;
    hat next = self->worn;
    while (!earned && (next = (hat)((next + 1) % HATS)) != NO_HAT) {
        must(baton_profile_has_unlocked(self->profile, UNLOCKS[next].name, &earned));
    }
    wear(self, next);
}
