/* Real processes of Outpost, killed with SIGKILL. BATON_KILLS sets how often the server is. */
#define _POSIX_C_SOURCE 200809L

#include "cli/process.h"

#include <baton/maths.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* The sample itself, with hasty bots in a small valley, so that every tick has something to lose.
 */
#define OUTPOST "\"$SOURCE/samples/outpost\""
#define HASTE                                                                                      \
    "RADIUS=48 CREATURES=40 WALK_SPEED=50 SWING_SECONDS=0.05 CRAFT_SPEED=50 BOT_PAUSE_SECONDS=0"

enum {
    BOTS = 4,
    LONGEST_PLAY_MS = 900,
    LONGEST_START_MS = 150,
    COMMIT_PATIENCE_MS = 120000,
    IN_FLIGHT_MS = 50
};

typedef struct tally {
    long committed[BOTS]; /* The last deed that each bot was told is on disk. */
    long commits, deeds;
    baton_random random;
} tally;

static void sleep_ms(uint64_t duration_ms) {
    nanosleep(&(struct timespec){.tv_nsec = (long)duration_ms * 1000000}, NULL);
}

static void kill_now(process *child) {
    send_signal(child, SIGKILL);
    expect_exit(child, 128 + SIGKILL);
}

static process *serve(void) {
    return start("baton serve " OUTPOST " --data server --world w" LOCAL " -- audit " HASTE);
}

/* The server counts every item as it loads, and says how many deeds each record has. */
static void check_load(process *server, const tally *told) {
    await_line(server, OUT, "audit: all ... items are there");
    for (int bot = 0; bot < BOTS; bot++) {
        char name[16];
        (void)snprintf(name, sizeof name, "bot %d: ", bot);
        const char *line = strstr(said(server, OUT), name);
        long deeds = line ? strtol(line + strlen(name), NULL, 10) : 0;
        if (deeds >= told->committed[bot]) continue;
        fail_msg("%sdeed %ld was confirmed, but %ld were saved", name, told->committed[bot], deeds);
    }
}

static void hear(const process *bot, long *committed, tally *told) {
    const char *text = said(bot, OUT);
    for (const char *at = text; (at = strstr(at, "committed ")); at++) {
        *committed = strtol(at + strlen("committed "), NULL, 10);
        told->commits++;
    }
    for (const char *at = text; (at = strchr(at, '\n')); at++) told->deeds++;
}

static long count_commits(process *const bots[BOTS]) {
    tally heard = {0};
    for (int i = 0; i < BOTS; i++) hear(bots[i], &heard.committed[i], &heard);
    return heard.commits;
}

/* Of any bot, since one that has strayed into a house may be long in finding the door. */
static void await_next_commit(process *const bots[BOTS]) {
    long before = count_commits(bots);
    for (int waited_ms = 0; count_commits(bots) == before; waited_ms++) {
        assert_true(waited_ms < COMMIT_PATIENCE_MS);
        sleep_ms(1);
    }
}

/* Every other kill comes as soon as a commit is confirmed, when it is likeliest to be lost. */
static void play_and_kill(process *server, tally *told) {
    process *bots[BOTS];
    for (int i = 0; i < BOTS; i++) {
        bots[i] = start("baton run " OUTPOST " --data bot%d --name 'bot %d' --join %s" LOCAL
                        " -- bot " HASTE,
                        i, i, address_of(server));
    }
    for (int i = 0; i < BOTS; i++) await_line(server, LOG, "joined");
    sleep_ms(baton_random_below(&told->random, LONGEST_PLAY_MS));
    if (!told->commits || baton_random_below(&told->random, 2)) await_next_commit(bots);
    kill_now(server);
    assert_lacks(said(server, LOG), "traceback");
    sleep_ms(IN_FLIGHT_MS);
    for (int i = 0; i < BOTS; i++) {
        kill_now(bots[i]);
        hear(bots[i], &told->committed[i], told);
    }
}

TEST(a_killed_server_loses_no_item_and_no_commit) {
    const char *wanted = getenv("BATON_KILLS");
    long kills = wanted ? strtol(wanted, NULL, 10) : 3;
    tally told = {0};
    baton_random_seed(&told.random, 1);
    for (long kill = 1; kill <= kills; kill++) {
        process *server = serve();
        if (kill % 10 == 2) { /* While it loads, or first saves. */
            sleep_ms(baton_random_below(&told.random, LONGEST_START_MS));
            kill_now(server);
        } else {
            if (kill > 1) check_load(server, &told);
            play_and_kill(server, &told);
        }
        end_processes();
    }
    check_load(serve(), &told);
    assert_true(told.commits > 0);
    print_message("%ld kills, %ld deeds, %ld confirmed commits\n", kills, told.deeds, told.commits);
}

TEST(what_the_rules_commit_is_there_after_a_kill) {
    bool ended = false;
    for (int chapter = 1; !ended; chapter++) {
        process *game = start(
            "baton run \"$SOURCE/tests/outpost/game\" --data d --world w -- chapter %d", chapter);
        ended = strstr(await_line(game, OUT, "last word"), "the end") != NULL;
        kill_now(game);
    }
}

/* The count must be able to fail. */
TEST(the_audit_notices_an_item_too_many_or_too_few) {
    static const char *const faults[][2] = {{"+ 1", "there are 16 fuel, and should be 15"},
                                            {"- 1", "there are 14 fuel, and should be 15"}};
    write_game("g", "local from = os.getenv('SOURCE') .. '/samples/outpost/'"
                    "package.path = from .. '?.lua;' .. from .. '?/init.lua'"
                    "require('rules') local audit = require('audit')"
                    "net.on('tick', function() local stock = net.authored('middle chest').items"
                    "  stock.fuel = load('return 3 ' .. net.args[1])() audit.check() end)");
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        assert_contains(said(run(1, "baton run g -- '%s'", faults[i][0]), LOG), faults[i][1]);
    }
}

TEST(bots_keep_the_books_through_random_faults) {
    process *sim = run(0, "baton sim " OUTPOST " --seed 1 --seconds 5 --players 3 --impair 50ms,5%%"
                          " -- bot audit " HASTE);
    await_line(sim, OUT, "| committed ");
    assert_contains(said(sim, OUT), "takes over as host");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_killed_server_loses_no_item_and_no_commit),
        scratch_test(what_the_rules_commit_is_there_after_a_kill),
        scratch_test(the_audit_notices_an_item_too_many_or_too_few),
        scratch_test(bots_keep_the_books_through_random_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
