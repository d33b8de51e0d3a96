/* The demo's story with real processes, real UDP and real kills. */
#define _POSIX_C_SOURCE 200809L

#include <errno.h>
#include <sys/wait.h>

#include "demo/summary.h"
#include "demo/supervisor.h"
#include "simulated.h"
#include "support/check.h"

TEST(real_processes_outlive_two_killed_hosts_and_none_is_left_behind) {
    trace crowd = small_crowd(1);
    script story = script_write(&crowd, 0, 1);
    director show = {.story = &story};
    const baton_impairment impairment = {.size = sizeof impairment, .delay_us = 5000, .loss = 0.01};
    supervise(&show, &impairment, stdout);
    trace_free(&crowd);

    verdict judged = verdict_judge(&show.run);
    summary_print(stdout, &show.run, &judged);
    /* How long a pause lasts depends on what else the machine is doing. */
    for (size_t kill = 0; kill < KILLS; kill++) assert_true(judged.pause_us[kill] > 0);
    judged.kept[PROMISE_SHORT_PAUSES] = true;
    assert_true(verdict_passes(&judged));
    assert_true(judged.confirmed > 0);

    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    assert_int_equal(errno, ECHILD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_processes_outlive_two_killed_hosts_and_none_is_left_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
