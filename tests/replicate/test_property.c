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
    uint64_t squeezed_tick;    /* The last at which it had a budget, if it now has none. */
    size_t compared, ridden;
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
    bool unlimited =
        link->config.mirror || (link->budget_bytes == 0 && report->tick > seer->squeezed_tick);
    assert_true(report->complete || !unlimited);
    if (!report->complete) return;
    size_t at = seer->history.count - 1;
    while (at > 0 && seer->history.items[at].tick != report->tick) at--;
    assert_int_equal(seer->history.items[at].tick, report->tick);
    compare(seer, &seer->history.items[at], unlimited);
}

typedef enum style {
    HECTIC,
    BUDGETED,
    STEADY /* And the streams share their work, as a session's do. */
} style;

static void open_witness(witness *seer, game *played, size_t index, style manner,
                         const stream_config *shared) {
    static const uint64_t first_numbers[] = {0, 2048 - 20, UINT32_MAX - 20, INT64_MAX - 20};
    baton_random *random = &played->random;
    stream *link = &seer->link;
    link->config = (stream_config){
        .world = played->world,
        .mirror = index == PLAYERS,
        .viewer = index < PLAYERS ? played->players[index] : 0,
        .interest_radius = shared->survey ? shared->interest_radius : 9.0 * one_in(random, 2),
        .survey = shared->survey,
        .draft = shared->draft,
        .first_number = first_numbers[baton_random_below(random, BT_COUNT_OF(first_numbers))],
        .max_unreliable_bytes = one_in(random, 2) ? 120 : 1150};
    link->budget_bytes = manner == BUDGETED ? 20 + (size_t)baton_random_below(random, 100) : 0;
    link->weather = (weather){.delay = (unsigned)baton_random_below(random, 4),
                              .jitter = (unsigned)baton_random_below(random, 6),
                              .loss = baton_random_unit(random) * 0.5,
                              .duplication = 0.1};
    if (manner == STEADY && one_in(random, 2)) link->weather = (weather){.delay = 1};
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

/* Each link has a spell with next to no budget, and one that loses all for longer than the past. */
static void disturb(witness *seer, const game *played, unsigned send, weather *before) {
    stream *link = &seer->link;
    if (send == 20) link->budget_bytes = 12;
    if (send == 23) link->budget_bytes = 0;
    if (send == 23) seer->squeezed_tick = played->tick;
    if (send == 50) *before = link->weather;
    if (send == 50) link->weather.loss = 1;
    if (send == 50 + BT_PAST_ROUNDS + 4) link->weather = *before;
}

/* Every tick is observed, but not every one is sent. */
static void end_tick(game *played, witness *seers, bool sends) {
    bt_world_end_tick(played->world);
    played->tick += one_in(&played->random, 40) ? 100000 : 1;
    if (seers->link.config.survey) assert_ok(bt_survey_update(seers->link.config.survey));
    for (size_t i = 0; i < STREAMS; i++) {
        take_snapshot(&seers[i], played->tick);
        if (sends) {
            stream_step(&seers[i].link, played->tick);
            seers[i].ridden += bt_sender_frame_riders(seers[i].link.sender);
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

typedef struct tally {
    size_t compared, ridden;
} tally;

static void play_out(game *played, witness *seers, style manner) {
    weather before[STREAMS];
    for (unsigned i = 0; i < SENDS; i++) {
        (manner == STEADY ? play_steadily : play_at_random)(played);
        for (unsigned s = 0; s < STREAMS; s++) {
            act_as_viewer(&seers[s], &played->random);
            if (manner == STEADY && s % 2 == seers->seed % 2)
                disturb(&seers[s], played, i, &before[s]);
        }
        end_tick(played, seers, !one_in(&played->random, 6));
    }
    converge(played, seers);
}

static void play_seed(uint64_t seed, style manner, tally *sum) {
    game played = game_start(seed);
    played.tick = seed % 2 ? UINT32_MAX - 30 : 0;
    for (int i = 0; i < 30; i++) play_at_random(&played);
    baton_allocator libc = bt_allocator_or_default(NULL);
    bt_survey survey;
    stream_config shared = {.interest_radius = seed % 3 ? 9 : 0};
    if (manner == STEADY) {
        shared.survey = &survey;
        assert_ok(bt_survey_start(
            &survey, &(bt_survey_config){played.world, &libc, shared.interest_radius, 60}));
        assert_ok(bt_draft_create(&libc, &shared.draft));
    }
    witness seers[STREAMS] = {0};
    for (size_t i = 0; i < STREAMS; i++) {
        seers[i].seed = seed;
        open_witness(&seers[i], &played, i, manner, &shared);
    }
    play_out(&played, seers, manner);

    for (size_t i = 0; i < STREAMS; i++) {
        sum->compared += seers[i].compared;
        sum->ridden += seers[i].ridden;
        stream_close(&seers[i].link);
        free(seers[i].history.items);
    }
    bt_draft_destroy(shared.draft);
    if (shared.survey) bt_survey_free(&survey);
    game_end(&played);
}

/* BATON_SEEDS asks for a longer run. */
static void play_seeds(style manner) {
    const char *wanted = getenv("BATON_SEEDS");
    uint64_t seeds = wanted ? strtoull(wanted, NULL, 10) : 12;
    tally sum = {0};
    for (uint64_t seed = 1; seed <= seeds; seed++) play_seed(seed, manner, &sum);
    assert_true(sum.compared > seeds * SENDS);
    assert_true(manner != STEADY || sum.ridden > seeds * SENDS * 2);
}

TEST(every_frame_leaves_the_view_as_the_hosts_world_was_at_its_tick) {
    play_seeds(HECTIC);
}

TEST(under_a_budget_a_complete_frame_has_every_entity_and_the_values_converge) {
    play_seeds(BUDGETED);
}

TEST(what_keeps_moving_is_right_in_every_view_that_shares_the_work) {
    play_seeds(STEADY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_leaves_the_view_as_the_hosts_world_was_at_its_tick),
        cmocka_unit_test(under_a_budget_a_complete_frame_has_every_entity_and_the_values_converge),
        cmocka_unit_test(what_keeps_moving_is_right_in_every_view_that_shares_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
