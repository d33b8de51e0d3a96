/* Saving and loading a large world in SQLite, in a temporary folder. The provider is wrapped only
 * to time its writes. */
#define _POSIX_C_SOURCE 200809L

#include <semaphore.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <baton/baton.h>

#include "benchmarks.h"
#include "measure.h"
#include "must.h"
#include "results.h"

enum {
    ENTITIES = 100000,
    ROUNDS = 15,
    TICK_US = 16667
};

static const char world_name[] = "bench";

typedef struct rig {
    char folder[256];
    baton_store_provider *sqlite;
    baton_store_provider timed;
    baton_schema *schema;
    baton_type crate;
    baton_field position, yaw, health, open;
    baton_sim *sim;
    baton_transport *transport;
    baton_store *store;
    baton_session *session;
    baton_random random;
} rig;

/* A provider's `write` has no context. */
static struct {
    baton_result (*write)(void *world, const baton_store_batch *batch);
    double took_us;
    sem_t done;
} writing;

static double wall_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static baton_result timed_write(void *world, const baton_store_batch *batch) {
    double began_us = wall_us();
    must(writing.write(world, batch));
    writing.took_us = wall_us() - began_us;
    sem_post(&writing.done);
    return BATON_OK;
}

static baton_field add_field(const rig *self, baton_field_config config) {
    baton_field field;
    config.size = sizeof config;
    must(baton_schema_add_field(self->schema, self->crate, &config, &field));
    return field;
}

static void set_up(rig *self) {
    typedef baton_field_config field;
    const char *temporary = getenv("TMPDIR");
    (void)snprintf(self->folder, sizeof self->folder, "%s/baton-save-XXXXXX",
                   temporary ? temporary : "/tmp");
    if (!mkdtemp(self->folder)) give_up("cannot make a temporary folder");
    must(baton_sqlite_provider_create(self->folder, &self->sqlite));
    self->timed = *self->sqlite;
    self->timed.write = timed_write;
    writing.write = self->sqlite->write;
    sem_init(&writing.done, 0, 0);

    baton_type_config crate = {
        .size = sizeof crate, .name = "Crate", .lifetime = BATON_LIFETIME_PERMANENT};
    must(baton_schema_create(NULL, &self->schema));
    must(baton_schema_add_type(self->schema, &crate, &self->crate));
    self->position = add_field(
        self,
        (field){.name = "position", .kind = BATON_KIND_VEC3, .precision = 0.01, .position = 1});
    self->yaw = add_field(self, (field){.name = "yaw", .kind = BATON_KIND_ANGLE});
    self->health = add_field(self, (field){.name = "health", .kind = BATON_KIND_INT});
    self->open = add_field(self, (field){.name = "open", .kind = BATON_KIND_BOOL});

    baton_machine machine;
    must(baton_sim_create(&(baton_sim_config){.size = sizeof(baton_sim_config)}, &self->sim));
    must(baton_sim_add_machine(self->sim, &machine));
    must(baton_sim_open(self->sim, machine, 0, &self->transport));
    baton_random_seed(&self->random, 1);
}

static void tear_down(rig *self) {
    baton_transport_close(self->transport);
    baton_sim_destroy(self->sim);
    baton_schema_destroy(self->schema);
    baton_store_provider_destroy(self->sqlite);
    sem_destroy(&writing.done);
    (void)rmdir(self->folder);
}

static void open_world(rig *self) {
    baton_store_config store = {
        .size = sizeof store, .provider = &self->timed, .world = world_name};
    must(baton_store_create(&store, &self->store));
    baton_session_config config = {.size = sizeof config,
                                   .schema = self->schema,
                                   .transport = self->transport,
                                   .store = self->store,
                                   .kind = BATON_MEMBER_SERVER};
    must(baton_play_offline(&config, &self->session));
}

static void close_world(rig *self) {
    baton_session_destroy(self->session);
    baton_store_destroy(self->store);
}

static void change(rig *self, baton_entity crate) {
    baton_world *world = baton_session_world(self->session);
    double x = (double)baton_random_below(&self->random, 400000) / 100;
    double z = (double)baton_random_below(&self->random, 400000) / 100;
    must(baton_set_vec3(world, crate, self->position, &(baton_vec3){x, 1, z}));
    must(baton_set_float(world, crate, self->yaw, x));
    must(baton_set_int(world, crate, self->health,
                       (int64_t)baton_random_below(&self->random, 1000)));
    must(baton_set_bool(world, crate, self->open, x < z));
}

/* True if it brought the answer to a commit. */
static bool run_frame(rig *self) {
    bool answered = false;
    baton_sim_advance(self->sim, TICK_US);
    must(baton_receive(self->session));
    for (baton_event event; baton_poll(self->session, &event);) {
        if (event.kind != BATON_EVENT_REPLY) continue;
        if (event.outcome != BATON_OUTCOME_CONFIRMED) give_up(event.text);
        answered = true;
    }
    must(baton_send(self->session));
    return answered;
}

/* Returns the game thread's processor time, for every frame from a commit to its answer. */
static double commit(rig *self) {
    const struct timespec moment = {.tv_nsec = 1000000};
    must(baton_commit(self->session, NULL));
    double spent_us = 0;
    for (bool answered = false, written = false; !answered; written = true) {
        double began_us = thread_cpu_us();
        answered = run_frame(self);
        spent_us += thread_cpu_us() - began_us;
        if (!written) sem_wait(&writing.done);
        nanosleep(&moment, NULL);
    }
    return spent_us;
}

static baton_entity *populate(rig *self, size_t count) {
    baton_entity *crates = must_allocate(count, sizeof *crates);
    open_world(self);
    for (size_t i = 0; i < count; i++) {
        must(baton_spawn(baton_session_world(self->session), self->crate, 0, &crates[i]));
        change(self, crates[i]);
    }
    commit(self);
    return crates;
}

typedef struct cost {
    double game_us, write_us;
} cost;

/* One entity at random in each of `changed` equal stretches, so they are as scattered as can be. */
static cost measure_saves(rig *self, const baton_entity *crates, size_t count, size_t changed) {
    double game_us[ROUNDS];
    double write_us[ROUNDS];
    size_t stretch = count / changed;
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < changed; i++) {
            change(self, crates[i * stretch + baton_random_below(&self->random, stretch)]);
        }
        game_us[round] = commit(self);
        write_us[round] = writing.took_us;
    }
    return (cost){quantile(game_us, ROUNDS, 0.5), quantile(write_us, ROUNDS, 0.5)};
}

/* Opens the file and steps through its rows, taking each one's id and bytes. */
static double read_bare_us(const rig *self) {
    char path[512];
    (void)snprintf(path, sizeof path, "%s/%s.db", self->folder, world_name);
    double began_us = wall_us();
    sqlite3 *file;
    sqlite3_stmt *query;
    if (sqlite3_open(path, &file) != SQLITE_OK ||
        sqlite3_prepare_v2(file, "SELECT id, data FROM records", -1, &query, NULL) != SQLITE_OK) {
        give_up("SQLite cannot read the world");
    }
    size_t rows = 0;
    while (sqlite3_step(query) == SQLITE_ROW) {
        rows += sqlite3_column_int64(query, 0) && sqlite3_column_blob(query, 1) &&
                sqlite3_column_bytes(query, 1);
    }
    sqlite3_finalize(query);
    double took_us = wall_us() - began_us;
    sqlite3_close(file);
    if (rows < ENTITIES) give_up("rows are missing");
    return took_us;
}

static bool measure_loads(rig *self, uint64_t checksum) {
    double load_us[ROUNDS];
    double bare_us[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        double began_us = wall_us();
        open_world(self);
        load_us[round] = wall_us() - began_us;
        if (baton_world_checksum(baton_session_world(self->session)) != checksum) {
            give_up("the world that was loaded is not the one that was saved");
        }
        close_world(self);
        bare_us[round] = read_bare_us(self);
    }
    double load = quantile(load_us, ROUNDS, 0.5);
    double bare = quantile(bare_us, ROUNDS, 0.5);
    char peers[96];
    (void)snprintf(peers, sizeof peers, "%.1f ms; bare SQLite %.1f ms", load / 1e3, bare / 1e3);
    return results_print(&(result){"load", "100,000: times bare SQLite", load / bare, 2, peers});
}

static bool print_saves(cost large, cost few, cost few_in_small) {
    char peers[96];
    (void)snprintf(peers, sizeof peers, "%.0f us; the write %.0f us", large.game_us,
                   large.write_us);
    bool met = results_print(&(result){"save", "1% of 100,000: game / write",
                                       large.game_us / large.write_us, 0.1, peers});
    const result rows[] = {
        {"game", "a tenth the changes: times", few.game_us / large.game_us, NO_TARGET, NULL},
        {"write", "a tenth the changes: times", few.write_us / large.write_us, NO_TARGET, NULL},
        {"game", "ten times the world: times", few.game_us / few_in_small.game_us, 3, NULL},
        {"write", "ten times the world: times", few.write_us / few_in_small.write_us, 3, NULL}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) met = results_print(&rows[i]) && met;
    return met;
}

bool bench_save(void) {
    rig self = {0};
    set_up(&self);
    results_print_heading();
    baton_entity *crates = populate(&self, ENTITIES / 10);
    cost few_in_small = measure_saves(&self, crates, ENTITIES / 10, ENTITIES / 1000);
    close_world(&self);
    must(self.sqlite->remove(self.sqlite->context, world_name));
    free(crates);

    crates = populate(&self, ENTITIES);
    cost few = measure_saves(&self, crates, ENTITIES, ENTITIES / 1000);
    cost large = measure_saves(&self, crates, ENTITIES, ENTITIES / 100);
    uint64_t checksum = baton_world_checksum(baton_session_world(self.session));
    close_world(&self);
    free(crates);

    bool met = print_saves(large, few, few_in_small);
    met = measure_loads(&self, checksum) && met;
    must(self.sqlite->remove(self.sqlite->context, world_name));
    tear_down(&self);
    printf("\n");
    return met;
}
