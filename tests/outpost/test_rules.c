/* Each of game/stories, on the machines of `baton sim`, at a 100 ms round trip and 5% loss. A story
 * cues the joins and the crash, and must have a late join and a takeover. BATON_SEEDS sets how many
 * seeds each is played with. */
#include "cli/sim_census.h"
#include "cli/sim_faults.h"
#include "cli/sim_peer.h"
#include "cli/sim_verdict.h"
#include "support/check.h"

#include <baton/fields.h>

#include <stdlib.h>
#include <string.h>

enum {
    PLAYERS = 4,
    LOOK_EVERY_US = 50000,
    PATIENCE_US = 300 * BT_SIM_SECOND_US,
    CUE_BYTES = 16
};

/* NULL during a takeover. */
static bt_peer *host_of(bt_party *party) {
    for (size_t i = 0; i < party->count; i++) {
        if (bt_peer_is_host(&party->peers[i])) return &party->peers[i];
    }
    return NULL;
}

static const char *cue_of(const bt_peer *host) {
    const baton_schema *schema = bt_script_settings(host->script)->schema;
    baton_field field = 0;
    assert_ok(baton_schema_find_field(schema, BATON_TYPE_SHARED, "cue", &field));
    const char *cue = "";
    assert_ok(
        baton_get_string(baton_session_world(bt_peer_session(host)), BATON_SHARED, field, &cue));
    return cue;
}

/* Such as "crash 1". Returns false if it must wait for a process to end. */
static bool obey(bt_party *party, const bt_peer *host, const char *cue) {
    const char *number = strchr(cue, ' ');
    if (!number) return true;
    bt_peer *peer = &party->peers[number[1] - '1'];
    if (strstr(cue, "start")) {
        if (peer->script) return false;
        bt_peer_start(peer, host);
    }
    if (strstr(cue, "leave")) bt_fault_leave(peer);
    if (strstr(cue, "crash")) bt_fault_crash(peer);
    return true;
}

static void direct(bt_party *party) {
    char obeyed[CUE_BYTES] = "";
    while (!party->failed && strcmp(obeyed, "end") != 0) {
        if (bt_party_now_us(party) > PATIENCE_US) bt_party_fail(party, "The story never ended.");
        bt_party_run(party, LOOK_EVERY_US);
        const bt_peer *host = host_of(party);
        char cue[CUE_BYTES];
        (void)snprintf(cue, sizeof cue, "%s", host ? cue_of(host) : obeyed);
        if (*cue && strcmp(cue, obeyed) != 0 && obey(party, host, cue)) {
            memcpy(obeyed, cue, sizeof cue);
        }
    }
}

static void play(void **state) {
    const char *words[] = {"story", *state};
    const bt_sim_options options = {.folder = SOURCE_DIRECTORY "/tests/outpost/game",
                                    .words = words,
                                    .word_count = 2,
                                    .players = PLAYERS,
                                    .impair = "50ms,5%",
                                    .impairment = {sizeof(baton_impairment), 50000, 0, 0.05}};
    const char *seeds = getenv("BATON_SEEDS");
    for (uint64_t seed = seeds ? strtoull(seeds, NULL, 10) : 1; seed > 0; seed--) {
        bt_party *party = bt_party_create(&options, seed, false);
        assert_non_null(party);
        bt_fault_weather(party);
        direct(party);
        size_t views = bt_verdict_await_agreement(party);
        if (party->failed) {
            bt_timeline_print(&party->timeline);
            fail_msg("seed %d: %s", (int)seed, party->failure);
        }
        assert_int_equal(party->takeovers, 1);
        assert_int_equal(views, 2);
        bt_party_destroy(party);
    }
}

#define STORY(file, title)                                                                         \
    {                                                                                              \
        .name = (title), .test_func = play, .initial_state = (char[]) {                            \
            file                                                                                   \
        }                                                                                          \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        STORY("containers", "a_thing_in_reach_goes_to_one_of_those_who_grab_it"),
        STORY("crafting", "a_queue_is_paid_for_and_made_in_turn"),
        STORY("death", "the_dead_leave_a_bag_and_stay_dead"),
        STORY("expiry", "a_bag_goes_when_its_time_is_up"),
        STORY("returning", "a_player_whose_spot_is_blocked_starts_at_a_camp"),
        STORY("squads", "squads_have_names_ranks_and_a_history"),
        STORY("logos", "a_leader_uploads_a_logo_within_limits"),
        STORY("building", "sites_are_secret_and_refunds_are_whole"),
        STORY("trucks", "a_lock_asks_who_is_in_the_squad_now"),
        STORY("creatures", "deer_roam_and_wolves_bite"),
        STORY("nonsense", "nonsense_is_refused_and_changes_nothing"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
