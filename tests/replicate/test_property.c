/* Random play over a hostile network, against a plain filter of the host's world. */
#include "base/numbers.h"
#include "replicate/owner_writes.h"
#include "stream.h"
#include "world/field_coding.h"
#include "world/receiving.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

enum {
    MOST_SEEN = 64,
    SENDS = 120,
    CALM_SENDS = 600, /* At most. */
    STREAMS = PLAYERS + 1
};

/* What a viewer should have of one entity. */
typedef struct sighting {
    baton_entity id;
    uint64_t hash;
} sighting;

typedef struct snapshot {
    uint64_t tick, next_serial;
    size_t count;
    sighting seen[MOST_SEEN];
} snapshot;

typedef struct witness {
    stream link;
    uint64_t seed;
    snapshot latest; /* Whose entities are in view, for the hysteresis. */
    BT_ARRAY(snapshot) history;
    uint64_t written_revision; /* Up to which the host has the viewer's own writes. */
    size_t compared;
} witness;

static bool owns(const stream *link, const bt_row *row) {
    return !link->config.mirror && row->owner == link->config.viewer;
}

static bool may_see(const stream *link, const bt_row *row, const bt_field *field) {
    uint64_t bit = bt_field_bit(field);
    return link->config.mirror || (row->type->for_everyone & bit) ||
           ((row->type->for_owner & bit) && owns(link, row));
}

/* Leaves out what the viewer writes itself, which the host has only later. */
static uint64_t hash_of(const stream *link, const bt_row *row) {
    uint8_t bytes[2048];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_write_varint(&writer, row->type->rank);
    bt_write_varint(&writer, row->owner);
    for (uint32_t rank = 0; rank < row->type->field_count; rank++) {
        const bt_field *field = &row->type->fields[rank];
        bool its_own = owns(link, row) && (row->type->owner_written & bt_field_bit(field));
        if (may_see(link, row, field) && !its_own) bt_field_write(row, field, 0, &writer);
    }
    assert_false(writer.failed);
    return XXH3_64bits(bytes, writer.length);
}

static const sighting *find(const snapshot *taken, baton_entity id) {
    for (size_t i = 0; i < taken->count; i++) {
        if (taken->seen[i].id == id) return &taken->seen[i];
    }
    return NULL;
}

static double part_of(const bt_row *row, uint32_t part) {
    const bt_field *position = row->type->position;
    if (part >= position->shape.part_count) return 0;
    if (position->shape.lane_count == 0) return bt_row_part(row, position, part);
    return (double)bt_row_lane(row, position, part) * position->shape.step;
}

static bool is_relevant(const witness *seer, const bt_row *row) {
    const stream_config *config = &seer->link.config;
    if (config->mirror || config->interest_radius == 0 || !row->type->position ||
        row->type->always_relevant || owns(&seer->link, row)) {
        return true;
    }
    double reach = config->interest_radius * (find(&seer->latest, row->id) ? 1.1 : 1);
    for (const bt_row *eye = bt_world_newest_row(config->world); eye; eye = eye->older) {
        if (!owns(&seer->link, eye) || !eye->type->position) continue;
        double sum = 0;
        for (uint32_t part = 0; part < 3; part++) {
            double along = part_of(eye, part) - part_of(row, part);
            sum += along * along;
        }
        if (sum <= reach * reach) return true;
    }
    return false;
}

static void take_snapshot(witness *seer, uint64_t tick) {
    const baton_world *world = seer->link.config.world;
    snapshot taken = {.tick = tick, .next_serial = bt_world_next_serial(world)};
    for (const bt_row *row = bt_world_newest_row(world); row; row = row->older) {
        if (!is_relevant(seer, row)) continue;
        assert_true(taken.count < MOST_SEEN);
        taken.seen[taken.count++] = (sighting){row->id, hash_of(&seer->link, row)};
    }
    seer->latest = taken;
    assert_true(BT_PUSH(&seer->link.libc, seer->history, taken));
}

static void assert_nothing_hidden(const stream *link, const bt_row *row) {
    for (uint32_t rank = 0; rank < row->type->field_count; rank++) {
        const bt_field *field = &row->type->fields[rank];
        assert_true(may_see(link, row, field) || bt_field_is_default(row, field));
    }
}

/* With `exactly` false, only records and own types must have their values. */
static void compare(witness *seer, const snapshot *wanted, bool exactly) {
    size_t count = 0;
    for (const bt_row *row = bt_world_newest_row(seer->link.view); row; row = row->older) {
        const sighting *seen = find(wanted, row->id);
        bool due = exactly || row->type->record || row->type->own;
        if (!seen || (due && seen->hash != hash_of(&seer->link, row))) {
            fail_msg("seed %" PRIu64 ", tick %" PRIu64 ": %s %" PRIx64 " %s", seer->seed,
                     wanted->tick, row->type->name, row->id, seen ? "differs" : "is extra");
        }
        assert_nothing_hidden(&seer->link, row);
        count++;
    }
    assert_int_equal(count, wanted->count);
    if (seer->link.config.mirror) {
        assert_int_equal(bt_world_next_serial(seer->link.view), wanted->next_serial);
    }
    seer->compared++;
}

static void check_frame(stream *link, const bt_frame_report *report) {
    witness *seer = link->context;
    bool unlimited = link->config.mirror || link->budget_bytes == 0;
    assert_true(report->complete || !unlimited);
    if (!report->complete) return;
    size_t at = seer->history.count - 1;
    while (at > 0 && seer->history.items[at].tick != report->tick) at--;
    assert_int_equal(seer->history.items[at].tick, report->tick);
    compare(seer, &seer->history.items[at], unlimited);
}

static void open_witness(witness *seer, game *played, size_t index, bool budgeted) {
    static const uint64_t first_numbers[] = {0, 2048 - 20, UINT32_MAX - 20, INT64_MAX - 20};
    baton_random *random = &played->random;
    stream *link = &seer->link;
    link->config = (stream_config){
        .world = played->world,
        .mirror = index == PLAYERS,
        .viewer = index < PLAYERS ? played->players[index] : 0,
        .interest_radius = one_in(random, 2) ? 9 : 0,
        .first_number = first_numbers[baton_random_below(random, BT_COUNT_OF(first_numbers))],
        .max_unreliable_bytes = one_in(random, 2) ? 120 : 1150};
    link->budget_bytes = budgeted ? 20 + (size_t)baton_random_below(random, 100) : 0;
    link->weather = (weather){.delay = (unsigned)baton_random_below(random, 4),
                              .jitter = (unsigned)baton_random_below(random, 6),
                              .loss = baton_random_unit(random) * 0.5,
                              .duplication = 0.1};
    link->view = viewer_world(link->config.viewer, one_in(random, 2), NULL);
    link->on_applied = check_frame;
    link->context = seer;
    baton_random_seed(&link->random, baton_random_next(random));
    stream_open(link);
}

static void send_own_writes(witness *seer) {
    stream *link = &seer->link;
    bt_writer writes = bt_writer_growing(&link->libc);
    if (bt_owner_writes_encode(link->view, link->config.viewer, seer->written_revision, &writes)) {
        assert_ok(bt_owner_writes_apply(link->config.world, link->config.viewer,
                                        (bt_span){writes.data, writes.length}));
    }
    seer->written_revision = baton_world_revision(link->view);
    bt_writer_free(&writes);
}

static void act_as_viewer(witness *seer, baton_random *random) {
    if (one_in(random, 60)) {
        stream_restart(&seer->link);
        seer->latest.count = 0;
    }
    if (seer->link.config.mirror) return;
    if (one_in(random, 2)) write_as_owner(seer->link.view, seer->link.config.viewer, random);
    if (one_in(random, 3)) send_own_writes(seer);
}

/* Every tick is observed, but not every one is sent. */
static void end_tick(game *played, witness *seers, bool sends) {
    bt_world_end_tick(played->world);
    played->tick += one_in(&played->random, 40) ? 100000 : 1;
    for (size_t i = 0; i < STREAMS; i++) {
        take_snapshot(&seers[i], played->tick);
        if (sends) {
            stream_step(&seers[i].link, played->tick);
        } else {
            stream_observe(&seers[i].link);
        }
    }
    bt_world_forget_despawns(played->world);
}

static bool all_caught_up(witness *seers) {
    for (size_t i = 0; i < STREAMS; i++) {
        stream *link = &seers[i].link;
        if (bt_receiver_checksum(link->receiver) != bt_sender_checksum(link->sender)) return false;
    }
    return true;
}

/* The play stops, but the weather goes on. */
static void converge(game *played, witness *seers) {
    for (unsigned sends = 0; sends < 10 || !all_caught_up(seers); sends++) {
        if (sends == CALM_SENDS) fail_msg("seed %" PRIu64 " does not converge", seers->seed);
        for (size_t i = 0; i < PLAYERS; i++) {
            seers[i].written_revision = 0;
            send_own_writes(&seers[i]);
        }
        end_tick(played, seers, true);
    }
    for (size_t i = 0; i < STREAMS; i++) compare(&seers[i], &seers[i].latest, true);
}

/* Returns how many frames were compared. */
static size_t play_seed(uint64_t seed, bool budgeted) {
    game played = game_start(seed);
    played.tick = seed % 2 ? UINT32_MAX - 30 : 0;
    for (int i = 0; i < 30; i++) play_at_random(&played);
    witness seers[STREAMS] = {0};
    for (size_t i = 0; i < STREAMS; i++) {
        seers[i].seed = seed;
        open_witness(&seers[i], &played, i, budgeted);
    }
    for (int i = 0; i < SENDS; i++) {
        play_at_random(&played);
        for (size_t s = 0; s < STREAMS; s++) act_as_viewer(&seers[s], &played.random);
        end_tick(&played, seers, !one_in(&played.random, 6));
    }
    converge(&played, seers);

    size_t compared = 0;
    for (size_t i = 0; i < STREAMS; i++) {
        compared += seers[i].compared;
        stream_close(&seers[i].link);
        free(seers[i].history.items);
    }
    game_end(&played);
    return compared;
}

/* BATON_SEEDS asks for a longer run. */
static void play_seeds(bool budgeted) {
    const char *wanted = getenv("BATON_SEEDS");
    uint64_t seeds = wanted ? strtoull(wanted, NULL, 10) : 12;
    size_t compared = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++) compared += play_seed(seed, budgeted);
    assert_true(compared > seeds * SENDS);
}

TEST(every_frame_leaves_the_view_as_the_hosts_world_was_at_its_tick) {
    play_seeds(false);
}

TEST(under_a_budget_a_complete_frame_has_every_entity_and_the_values_converge) {
    play_seeds(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_leaves_the_view_as_the_hosts_world_was_at_its_tick),
        cmocka_unit_test(under_a_budget_a_complete_frame_has_every_entity_and_the_values_converge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
