/* Real processes of Raft, at a 100 ms round trip and 5% loss. */
#include "cli/process.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double number_after(const char *line, const char *word) {
    const char *at = strstr(line, word);
    assert_non_null(at);
    return strtod(at + strlen(word), NULL);
}

static void watch_takeover(process *sailor) {
    char held[512];
    (void)snprintf(held, sizeof held, "%s", await_line(sailor, OUT, "held: "));
    assert_contains(held, "bodies kinematic; run 2 crew 4 parts 64 paddles 2 riders 4");
    const char *going = await_line(sailor, OUT, "going: ");
    assert_contains(going, "run 2 crew 3 parts 64 paddles 2 riders 3");
    assert_true(number_after(going, "raft ") == number_after(held, "raft "));
    assert_true(number_after(held, "speed ") > 2);
    assert_true(fabs((number_after(going, "speed ") / number_after(held, "speed ")) - 1) < 0.15);
    assert_true(fabs(number_after(going, " at ") - number_after(held, " at ")) < 2);
}

static void four_build_wipe_rebuild_and_outlive_their_host(void **state) {
    (void)state;
    process *crew[4] = {start("exec '%s' A", SAILOR)};
    char address[64];
    (void)snprintf(address, sizeof address, "%s",
                   strstr(await_line(crew[0], OUT, "listening on "), "127"));
    for (int i = 1; i < 3; i++) crew[i] = start("exec '%s' %c %s", SAILOR, 'A' + i, address);
    await_line(crew[0], OUT, "run 1 crew 3 parts 3");
    await_line(crew[0], OUT, "run 1 crew 3 parts 5");
    await_line(crew[0], OUT, "run 1 crew 3 parts 64 paddles 2");
    await_line(crew[0], OUT, "The raft is saved");

    crew[3] = start("exec '%s' D %s", SAILOR, address);
    const char *first_sight = await_line(crew[3], OUT, "run ");
    assert_contains(first_sight, "parts 64 paddles 2");
    char price[32];
    (void)snprintf(price, sizeof price, "price %.0f moored", number_after(first_sight, "price "));
    await_line(crew[0], OUT, "run 1 crew 4 parts 64");
    assert_contains(said(crew[0], OUT), price);

    for (int i = 0; i < 4; i++) await_line(crew[i], OUT, "run 2 crew 4 parts 0");
    double money =
        number_after(await_line(crew[3], OUT, "run 2 crew 4 parts 64 paddles 2"), "money ");
    assert_true(money <= 180);
    await_line(crew[0], OUT, "run 2 crew 4 parts 64 paddles 2 riders 4 ... under way");
    send_signal(crew[0], SIGKILL);

    size_t hosts = 0;
    for (int i = 1; i < 4; i++) {
        watch_takeover(crew[i]);
        hosts += occurrences(said(crew[i], OUT), "bodies dynamic");
        assert_int_equal(occurrences(said(crew[i], OUT), "earned the pirate hat"), 1);
        assert_lacks(said(crew[i], OUT), "over: ");
    }
    assert_int_equal(hosts, 1);
    await_line(crew[3], OUT, "run 2 crew 3 ... under way");
}

static void the_window_joins_draws_and_leaves(void **state) {
    (void)state;
#ifdef RAFT
    process *host = start("exec '%s' A", SAILOR);
    process *window =
        start("SDL_VIDEODRIVER=dummy exec '%s' --name Wren --data hats --no-lan --join %s", RAFT,
              strstr(await_line(host, OUT, "listening on "), "127"));
    await_line(host, OUT, "Wren is here");
    await_line(host, OUT, "crew 2 parts");
    stop(window);
    await_line(host, OUT, "Wren has gone");
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(four_build_wipe_rebuild_and_outlive_their_host),
        scratch_test(the_window_joins_draws_and_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
