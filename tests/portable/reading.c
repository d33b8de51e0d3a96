/* Playing the replay, and loading the save. */
#include "reading.h"

#include "digest.h"
#include "must.h"
#include "party.h"
#include "rules.h"

#include <baton/baton.h>

#include <stdlib.h>

enum {
    MOST_REPLAY_BYTES = 4 * 1024 * 1024,
    MOST_FRAMES = 10000,
    HEAD_RECORD = 0
};

/* One machine, for its clock and its randomness. */
typedef struct reader {
    baton_sim *sim;
    baton_session_config config;
    baton_session *session;
} reader;

static reader open_reader(const harbour *game) {
    reader self = {.config = {.size = sizeof self.config, .schema = game->schema}};
    baton_sim_config config = {.size = sizeof config, .seed = 2};
    baton_machine machine;
    MUST(baton_sim_create(&config, &self.sim));
    MUST(baton_sim_add_machine(self.sim, &machine));
    MUST(baton_sim_open(self.sim, machine, 0, &self.config.transport));
    return self;
}

static void close_reader(reader *self) {
    baton_session_destroy(self->session);
    baton_store_destroy(self->config.store);
    baton_transport_close(self->config.transport);
    baton_sim_destroy(self->sim);
}

static uint64_t play_to_the_end(const harbour *game, reader *self) {
    uint64_t digest = EMPTY_DIGEST;
    bool ended = false;
    for (int frame = 0; frame < MOST_FRAMES && !ended; frame++) {
        MUST(baton_receive(self->session));
        for (baton_event event; baton_poll(self->session, &event);) {
            apply_rules(game, self->session, &event);
            if (event.kind == BATON_EVENT_TICK)
                digest_number(&digest, baton_world_checksum(baton_session_world(self->session)));
            if (event.kind == BATON_EVENT_REPLAY_ENDED) ended = true;
        }
        MUST(baton_send(self->session));
        baton_sim_advance(self->sim, 10000);
    }
    EXPECT(ended);
    return digest;
}

uint64_t digest_replay(const harbour *game, FILE *replay) {
    void *data = malloc(MOST_REPLAY_BYTES);
    EXPECT(data != NULL);
    size_t length = fread(data, 1, MOST_REPLAY_BYTES, replay);
    reader self = open_reader(game);
    MUST(baton_play_replay(&self.config, data, length, NULL, &self.session));
    uint64_t digest = play_to_the_end(game, &self);

    baton_replay_status status = {.size = sizeof status};
    MUST(baton_get_replay_status(self.session, &status));
    EXPECT(status.finished && status.lost_bytes == 0);
    EXPECT(status.checksums >= 10 && status.diverged_tick == 0);
    close_reader(&self);
    free(data);
    return digest;
}

/* Records come in any order, so their digests are summed. */
static baton_result add_record(void *sum, const baton_store_record *record) {
    uint64_t digest = EMPTY_DIGEST;
    digest_number(&digest, record->id);
    digest_bytes(&digest, record->data, record->length);
    *(uint64_t *)sum += digest;
    return BATON_OK;
}

static uint64_t digest_stored(const baton_store_provider *provider) {
    uint64_t digest = 0;
    void *world;
    MUST(provider->open(provider->context, WORLD_NAME, BATON_STORE_READ, 0, &world));
    MUST(provider->read(world, HEAD_RECORD + 1, INT64_MAX, add_record, &digest));
    provider->close(world);

    baton_world_stamp stamp = {.size = sizeof stamp};
    MUST(baton_describe_saved_world(provider, WORLD_NAME, &stamp));
    EXPECT(stamp.epoch > 1);
    const uint64_t numbers[] = {stamp.world_id, stamp.lineage, stamp.epoch,    stamp.tick,
                                stamp.revision, stamp.records, stamp.clock_us, stamp.version};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        digest_number(&digest, numbers[i]);
    return digest;
}

uint64_t digest_save(const harbour *game, const baton_store_provider *provider) {
    uint64_t digest = digest_stored(provider);
    reader self = open_reader(game);
    baton_store_config store = {.size = sizeof store,
                                .provider = provider,
                                .world = WORLD_NAME,
                                .must_exist = 1,
                                .no_thread = 1};
    MUST(baton_store_create(&store, &self.config.store));
    MUST(baton_play_offline(&self.config, &self.session));
    baton_world *world = baton_session_world(self.session);
    EXPECT(baton_count(world, game->buoy) == BUOYS && baton_count(world, game->part) == PARTS);
    digest_number(&digest, baton_world_checksum(world));
    close_reader(&self);
    return digest;
}
