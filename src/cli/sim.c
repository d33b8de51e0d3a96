/* `baton sim`: plays a game through seeded faults, one seed after another, until one fails. */
#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/game_folder.h"
#include "cli/sim_census.h"
#include "cli/sim_plan.h"
#include "cli/sim_progress.h"
#include "cli/sim_report.h"
#include "cli/sim_verdict.h"

enum {
    DEFAULT_PLAYERS = 4,
    DEFAULT_SEEDS = 20,
    MAX_SECONDS = 86400
};

typedef struct seeds {
    uint64_t first, last;
    bool replay; /* One seed, shown as it happens. */
} seeds;

static void play_seed(bt_party *party, bt_sim_totals *totals) {
    bt_sim_play(party);
    size_t views = bt_census_running(party) ? bt_verdict_await_agreement(party) : 0;
    totals->seeds++;
    totals->simulated_us += bt_party_now_us(party);
    totals->faults += party->faults;
    totals->takeovers += party->takeovers;
    totals->views += views;
    totals->lonely += views == 0;
}

static int play_seeds(const bt_sim_options *options, seeds range) {
    bt_progress progress = bt_progress_begin();
    bt_sim_totals totals = {0};
    for (uint64_t seed = range.first;; seed++) {
        if (!range.replay) bt_progress_show(&progress, seed, range.last);
        bt_party *party = bt_party_create(options, seed, range.replay);
        if (!party) return bt_fail("there is not enough memory for the simulator.");
        play_seed(party, &totals);
        bool failed = party->failed;
        if (failed || seed == range.last) bt_progress_end(&progress, totals.simulated_us);
        if (failed) bt_sim_report_failure(party, seed);
        bt_party_destroy(party);
        if (failed) return BT_EXIT_FAILURE;
        if (seed == range.last) break;
    }
    bt_sim_report_success(options, &totals);
    return BT_EXIT_SUCCESS;
}

int bt_command_sim(int argc, char **argv) {
    bt_sim_options options = {.players = DEFAULT_PLAYERS, .seconds = BT_SIM_DEFAULT_SECONDS};
    seeds range = {.first = 1, .last = DEFAULT_SEEDS};
    bool counted = false;
    const bt_flag flags[] = {
        {"--players", "N", "How many machines play; 4.", .whole = &options.players, .min = 1,
         .max = BATON_MAX_PLAYERS},
        {"--seeds", "N", "Tries seeds 1 to N, and stops at the first that fails; 20.",
         .given = &counted, .whole = &range.last, .min = 1, .max = UINT32_MAX},
        {"--seed", "N", "Plays this seed alone, and shows every fault and all that scripts print.",
         .given = &range.replay, .whole = &range.first, .max = UINT64_MAX},
        {"--seconds", "N", "Simulated seconds of faults in each seed; 60.",
         .whole = &options.seconds, .min = 1, .max = MAX_SECONDS},
        {"--server", NULL, "A dedicated server hosts, besides the players.",
         .given = &options.server},
        {"--impair", "50ms,5%",
         "This delay and loss each way, in place of a network that changes at random.",
         .text = &options.impair},
        {0}};
    const bt_usage usage = {
        .name = "sim",
        .forms = "baton sim DIR [--players N] [--seeds N | --seed N] [options] [-- WORD...]",
        .summary = "Runs the game on simulated machines, under seeded delay, loss, partitions, "
                   "pauses, crashes, late joins and rejoins. Then it heals the network, and checks "
                   "that all views agree. An error or a failed assert on any machine fails the "
                   "seed, and the same seed fails in the same way again.",
        .example =
            "baton sim my-game --players 6 --seeds 200\nbaton sim my-game --players 6 --seed 17",
        .flags = flags,
        .takes_words = true};
    bt_call call;
    if (!bt_flags_parse(&usage, argc, argv, &call)) return call.status;
    if (counted && range.replay) {
        return bt_wrong_call("sim", "--seeds tries many seeds and --seed plays one; give only one "
                                    "of them.");
    }
    options.impairment.size = sizeof options.impairment;
    if (options.impair && baton_impairment_parse(options.impair, &options.impairment) != BATON_OK) {
        return bt_wrong_call("sim", "--impair: %s", baton_error_text());
    }
    if (!bt_game_folder_check(call.folder)) return BT_EXIT_FAILURE;

    if (range.replay) range.last = range.first;
    options.folder = call.folder;
    options.words = call.words;
    options.word_count = call.word_count;
    return play_seeds(&options, range);
}
