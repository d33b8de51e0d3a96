/* In each tick the host changes, adds or removes a chest, and the shared record has the sum of
 * their coins. A deed is an entry in a permanent map, which a commit or a committed reply follows.
 */
#include "saves.h"

#include "faults.h"
#include "interest.h"
#include "rafts.h"
#include "store/cellar.h"
#include "store/store_state.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEEDS = 256,
    MAX_CHESTS = 4,
    SPARE_WORLDS = 3
};

typedef struct deed {
    const peer *by;
    unsigned process;
    uint64_t request, lineage;
    baton_outcome outcome;
    bool stored; /* Some copy has had it. */
} deed;

typedef struct disk {
    cellar cellar;
    size_t writes; /* These two are as they were when its copies were last loaded. */
    baton_world_stamp stamps[CELLAR_WORLDS];
} disk;

struct saves {
    baton_type chest;
    baton_field coins, sum, book;
    bool shared;
    uint32_t interval_ms;
    disk disks[SWARM_MAX_MACHINES];
    baton_store *stores[SWARM_MAX_MACHINES];
    deed deeds[MAX_DEEDS];
    size_t deed_count;
    /* Copies are loaded on a network of their own, so that looking changes no seed's course. */
    baton_sim *sim;
    baton_transport *transport;
};

/* A copy of a copy, and the session that has loaded it. */
typedef struct loaded {
    cellar cellar;
    baton_store *store;
    baton_session *session;
    baton_world *world;
} loaded;

void saves_open(swarm *self) {
    baton_schema *schema = self->all->market.schema;
    saves *game = self->saves = calloc(1, sizeof *game);
    assert_non_null(game);
    baton_type_config chest = {sizeof chest, "Chest", .lifetime = BATON_LIFETIME_PERMANENT};
    baton_field_config field = {sizeof field, "coins", BATON_KIND_INT,
                                .lifetime = BATON_LIFETIME_PERMANENT};
    assert_ok(baton_schema_add_type(schema, &chest, &game->chest));
    assert_ok(baton_schema_add_field(schema, game->chest, &field, &game->coins));
    assert_ok(baton_schema_add_field(schema, BATON_TYPE_SHARED, &field, &game->sum));
    field.name = "deeds";
    field.kind = BATON_KIND_MAP;
    field.key = field.of = BATON_KIND_INT;
    assert_ok(baton_schema_add_field(schema, BATON_TYPE_SHARED, &field, &game->book));

    game->shared = one_in(self, 4);
    game->interval_ms = one_in(self, 3) ? 2500 : 0;
    for (size_t i = 0; i < SWARM_MAX_MACHINES; i++) cellar_open(&game->disks[i].cellar);
    game->disks->cellar.provider.shared = game->shared;
    baton_machine machine;
    assert_ok(baton_sim_create(&(baton_sim_config){.size = sizeof(baton_sim_config)}, &game->sim));
    assert_ok(baton_sim_add_machine(game->sim, &machine));
    assert_ok(baton_sim_open(game->sim, machine, PARTY_PORT, &game->transport));
}

void saves_close(swarm *self) {
    saves *game = self->saves;
    if (!game) return;
    for (size_t i = 0; i < SWARM_MAX_MACHINES; i++) baton_store_destroy(game->stores[i]);
    for (size_t i = 0; i < SWARM_MAX_MACHINES; i++) cellar_close(&game->disks[i].cellar);
    baton_transport_close(game->transport);
    baton_sim_destroy(game->sim);
    free(game);
}

static disk *disk_of(saves *game, const peer *member) {
    return &game->disks[game->shared ? 0 : member - member->party->peers];
}

static baton_store *store_on(const cellar *home, uint32_t interval_ms) {
    baton_store *store;
    baton_store_config config = {sizeof config, &home->provider, "home", .interval_ms = interval_ms,
                                 .no_thread = 1};
    assert_ok(baton_store_create(&config, &store));
    return store;
}

void saves_equip(swarm *self, peer *member) {
    saves *game = self->saves;
    if (!game) return;
    baton_store **store = &game->stores[member - self->all->peers];
    if (member->session) crash(member);
    baton_store_destroy(*store);
    member->config.store = *store = store_on(&disk_of(game, member)->cellar, game->interval_ms);
}

static int64_t number_in(const baton_world *world, baton_entity entity, baton_field field) {
    int64_t value;
    assert_ok(baton_get_int(world, entity, field, &value));
    return value;
}

static int64_t times_done(const saves *game, const baton_world *world, size_t number) {
    baton_value key = {.kind = BATON_KIND_INT, .as.integer = (int64_t)number};
    baton_value times;
    baton_result result = baton_map_get(world, BATON_SHARED, game->book, &key, &times, 1);
    return result == BATON_OK ? times.as.integer : 0;
}

static void enter(const saves *game, baton_world *world, size_t number) {
    baton_value key = {.kind = BATON_KIND_INT, .as.integer = (int64_t)number};
    baton_value times = {.kind = BATON_KIND_INT, .as.integer = times_done(game, world, number) + 1};
    assert_ok(baton_map_set(world, BATON_SHARED, game->book, &key, &times, 1));
}

void saves_meddle(swarm *self) {
    saves *game = self->saves;
    const peer *doer = game && one_in(self, 12) ? pick_running(self, false) : NULL;
    if (!doer || !is_playing(doer) || game->deed_count == MAX_DEEDS) return;
    if (one_in(self, 2)) saves_mend_disks(self);
    if (one_in(self, 6)) {
        disk_of(game, doer)->cellar.write_failure =
            one_in(self, 2) ? BATON_ERROR_UNAVAILABLE : BATON_ERROR_SYSTEM;
    }
    size_t number = game->deed_count++;
    deed *made = &game->deeds[number];
    *made = (deed){.by = doer, .process = doer->process};
    if (baton_is_host(doer->session) && one_in(self, 2)) {
        enter(game, world_of(doer), number);
        assert_ok(baton_commit(doer->session, &made->request));
    } else {
        assert_ok(baton_request(doer->session, "deed", &number, sizeof number, &made->request));
    }
}

void saves_mend_disks(swarm *self) {
    for (size_t i = 0; self->saves && i < SWARM_MAX_MACHINES; i++)
        self->saves->disks[i].cellar.write_failure = BATON_OK;
}

static void load(const swarm *self, const cellar_world *copy, loaded *into) {
    cellar_open(&into->cellar);
    cellar_add(&into->cellar, "home", copy);
    into->store = store_on(&into->cellar, 0);
    baton_session_config config = {.size = sizeof config,
                                   .schema = self->all->market.schema,
                                   .transport = self->saves->transport,
                                   .store = into->store};
    assert_ok(baton_play_offline(&config, &into->session));
    into->world = baton_session_world(into->session);
}

static void unload(loaded *copy) {
    baton_session_destroy(copy->session);
    baton_store_destroy(copy->store);
    cellar_close(&copy->cellar);
}

static void check_copy(swarm *self, const cellar_world *stored) {
    saves *game = self->saves;
    loaded copy;
    load(self, stored, &copy);
    int64_t sum = 0;
    for (baton_entity chest = 0; (chest = baton_next(copy.world, game->chest, chest));)
        sum += number_in(copy.world, chest, game->coins);
    assert_int_equal(sum, number_in(copy.world, BATON_SHARED, game->sum));
    for (size_t i = 0; i < game->deed_count; i++) {
        int64_t times = times_done(game, copy.world, i);
        assert_true(times <= 1);
        game->deeds[i].stored = game->deeds[i].stored || times;
    }
    interest_check_whole(self, copy.world);
    rafts_check_whole(self, copy.world);
    unload(&copy);
    self->copies_loaded++;
}

static void check_disk(swarm *self, disk *checked) {
    cellar *home = &checked->cellar;
    if (checked->writes == home->writes) return;
    checked->writes = home->writes;
    size_t spare = 0;
    for (size_t i = 0; i < CELLAR_WORLDS; i++) {
        const cellar_world *copy = &home->worlds[i];
        baton_world_stamp stamp = {.size = sizeof stamp};
        spare += !*copy->name;
        if (!copy->count) continue;
        assert_ok(baton_describe_saved_world(&home->provider, copy->name, &stamp));
        if (memcmp(&stamp, &checked->stamps[i], sizeof stamp) != 0) check_copy(self, copy);
        checked->stamps[i] = stamp;
    }
    /* A cellar is small, so copies that were set aside make room for more. */
    for (size_t i = 0; i < CELLAR_WORLDS && spare < SPARE_WORLDS; i++) {
        const char *name = home->worlds[i].name;
        if (strchr(name, '.')) spare += home->provider.remove(home, name) == BATON_OK;
    }
}

static void stir_chests(swarm *self, baton_world *world) {
    const saves *game = self->saves;
    baton_entity chest = 0;
    for (uint64_t left = between(self, 1, MAX_CHESTS); left > 0; left--) {
        if (!(chest = baton_next(world, game->chest, chest))) break;
    }
    if (!chest) assert_ok(baton_spawn(world, game->chest, 0, &chest));
    int64_t rest = number_in(world, BATON_SHARED, game->sum) - number_in(world, chest, game->coins);
    int64_t coins = one_in(self, 6) ? 0 : (int64_t)between(self, 1, 1000);
    assert_ok(coins ? baton_set_int(world, chest, game->coins, coins)
                    : baton_despawn(world, chest));
    assert_ok(baton_set_int(world, BATON_SHARED, game->sum, rest + coins));
}

static void note_reply(swarm *self, const peer *at, const baton_event *event) {
    saves *game = self->saves;
    for (deed *each = game->deeds; each < game->deeds + game->deed_count; each++) {
        if (each->by != at || each->process != at->process || each->request != event->request)
            continue;
        each->outcome = event->outcome;
        each->lineage = status_of(at).lineage;
        check_disk(self, disk_of(game, at));
        /* No one is told of a commit before some disk has it. */
        if (event->outcome == BATON_OUTCOME_CONFIRMED) assert_true(each->stored);
        self->committed += event->outcome == BATON_OUTCOME_CONFIRMED;
    }
}

bool saves_on_event(swarm *self, const peer *at, const baton_event *event) {
    if (!self->saves) return false;
    if (event->kind == BATON_EVENT_REPLY) note_reply(self, at, event);
    if (event->kind == BATON_EVENT_TICK && baton_is_host(at->session) && !self->all->market.still)
        stir_chests(self, world_of(at));
    if (event->kind != BATON_EVENT_REQUEST || strcmp(event->text, "deed") != 0) return false;
    size_t number;
    memcpy(&number, event->data, sizeof number);
    enter(self->saves, world_of(at), number);
    assert_ok(baton_commit_reply(at->session));
    return true;
}

void saves_after_frame(swarm *self, const peer *member) {
    if (!self->saves) return;
    /* A process that has died holds no world open. */
    for (size_t i = 0; i < self->all->count; i++) {
        if (self->all->peers[i].session) continue;
        baton_store_destroy(self->saves->stores[i]);
        self->saves->stores[i] = NULL;
    }
    if (member->over) (void)baton_store_flush(member->config.store); /* Its disk may be failing. */
    check_disk(self, disk_of(self->saves, member));
}

bool saves_are_written(const swarm *self, const peer *leader) {
    const baton_store *store = leader->config.store;
    return !self->saves ||
           (store->saving && !store->urgent && !store->waiting->open && !store->writing->open);
}

void saves_check(const swarm *self, const peer *leader, bool inherited) {
    saves *game = self->saves;
    if (!game) return;
    baton_status status = status_of(leader);
    baton_store_status saving = {.size = sizeof saving};
    assert_ok(baton_store_get_status(leader->config.store, &saving));
    const cellar_world *stored = cellar_find(&disk_of(game, leader)->cellar, saving.copy);
    assert_true(*saving.copy && stored);
    loaded copy;
    load(self, stored, &copy);
    for (size_t i = 0; i < game->deed_count; i++) {
        const deed *each = &game->deeds[i];
        bool own_lineage = each->lineage == status.lineage && !status.adrift;
        if (each->outcome == BATON_OUTCOME_CONFIRMED && (own_lineage || inherited))
            assert_int_equal(times_done(game, copy.world, i), 1);
        if (each->outcome == BATON_OUTCOME_FAILED)
            assert_int_equal(times_done(game, copy.world, i), 0);
    }
    unload(&copy);
}
