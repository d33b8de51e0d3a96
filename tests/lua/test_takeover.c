/* Each case of cases/takeover.lua across a late join and the host's crash. That file has the other
 * half of this timeline. */
#include "party.h"

enum {
    SEEDS = 3
};

static void play_story(const char *name, uint64_t seed) {
    script_party *party = party_of_case("takeover", name, seed);
    member *host = start(party, BT_SCRIPT_START_HOST);
    start(party, BT_SCRIPT_START_JOIN);
    start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 4000);
    start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 4000);
    assert_running(host);
    assert_string_equal(host->printed, "changed 1\nchecked 1\n");
    crash(host);
    run_for_ms(party, 8000);

    size_t successors = 0;
    for (size_t i = 1; i < party->member_count; i++) {
        const member *survivor = &party->members[i];
        assert_running(survivor);
        assert_int_equal(occurrences(survivor->printed, "checked 1\n"), 2);
        assert_int_equal(occurrences(survivor->printed, "checked 2\n"), 1);
        successors += occurrences(survivor->printed, "changed 2\n");
    }
    assert_int_equal(successors, 1);
    party_destroy(party);
}

static void takeover(void **name) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) play_story(*name, seed);
}

int main(void) {
    return run_cases("takeover", takeover) != 0;
}
