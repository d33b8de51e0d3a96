/* What only a shared database has: the fence, outages, and servers that take over from each other.
 */
#include "cli/process.h"
#include "cluster.h"
#include "shelf.h"
#include "store/homestead.h"

#include <stdlib.h>

TEST(a_deposed_holder_cannot_write_whatever_fence_it_claims) {
    void *old = hold("w", BATON_STORE_CREATE, 0);
    assert_ok(put(old, 5, "1=old"));
    assert_int_equal(try_open("w", BATON_STORE_SEIZE, 4), BATON_ERROR_DENIED);
    assert_int_equal(put(old, 4, "1=low"), BATON_ERROR_DENIED);
    assert_ok(put(old, 5, "2=old"));
    void *successor = hold("w", BATON_STORE_SEIZE, 6);
    assert_fails(put(old, 5, "1=late"), BATON_ERROR_DENIED, "taken it over");
    assert_ok(put(successor, 6, "2=new"));
    shelf->close(successor);
    assert_int_equal(put(old, 99, "!1=late"), BATON_ERROR_DENIED);
    shelf->close(old);
    assert_string_equal(contents_of("w"), "1=old 2=new");
}

TEST(a_holder_that_was_cut_off_never_writes_over_a_later_one) {
    void *old = hold("w", BATON_STORE_CREATE, 0);
    assert_ok(put(old, 1, "1=old"));
    cluster_crash();
    assert_int_equal(put(old, 1, "1=lost"), BATON_ERROR_UNAVAILABLE);
    assert_int_equal(try_open("other", BATON_STORE_READ, 0), BATON_ERROR_UNAVAILABLE);
    cluster_start();
    void *later = hold("w", BATON_STORE_WRITE, 0);
    assert_int_equal(put(old, 1, "1=late"), BATON_ERROR_UNAVAILABLE);
    assert_ok(put(later, 1, "2=new"));
    shelf->close(later);
    assert_int_equal(put(old, 1, "1=late"), BATON_ERROR_DENIED);
    shelf->close(old);
    assert_string_equal(contents_of("w"), "1=old 2=new");
}

static settler *settle(size_t count) {
    homestead *home = homestead_open(1);
    while (home->count < count) add_settler(home)->store_config.provider = shelf;
    settle_party(home, count);
    return home->settlers;
}

static int64_t day_after_a_restart(settler *ann) {
    homestead *home = ann->home;
    for (size_t i = 0; i < home->count; i++) kill_settler(&home->settlers[i]);
    assert_ok(start_hosting(ann));
    int64_t day = int_at(ann, BATON_SHARED, home->days);
    homestead_close(home);
    return day;
}

TEST(a_session_outlasts_a_crash_of_the_database_and_a_full_disk) {
    settler *ann = settle(1);
    cluster_crash();
    set_int_at(ann, BATON_SHARED, ann->home->days, 1);
    assert_int_equal(commit(ann), BATON_OUTCOME_UNKNOWN);
    cluster_start();
    cluster_sql("CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS"
                " 'BEGIN RAISE disk_full; END';"
                "CREATE TRIGGER full_disk BEFORE INSERT ON baton_records FOR EACH ROW"
                " WHEN (NEW.id > 0) EXECUTE FUNCTION full_disk()");
    pass_ms(ann->home, 1000);
    assert_contains(saving_at(ann).failure, "disk_full");
    assert_ok(baton_check_saved_world(shelf, "home"));
    cluster_sql("DROP TRIGGER full_disk ON baton_records");
    pass_ms(ann->home, 1000);
    assert_string_equal(saving_at(ann).failure, "");
    assert_int_equal(day_after_a_restart(ann), 1);
}

TEST(a_database_that_went_back_in_time_is_written_whole_again) {
    settler *ann = settle(1);
    cluster_sql("CREATE TABLE old_records AS TABLE baton_records;"
                "CREATE TABLE old_worlds AS TABLE baton_worlds");
    baton_entity chest;
    assert_ok(baton_spawn(world_at(ann), ann->home->chest, 0, &chest));
    assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
    cluster_sql("DELETE FROM baton_records; INSERT INTO baton_records TABLE old_records;"
                "UPDATE baton_worlds SET writes = (SELECT writes FROM old_worlds)");
    set_int_at(ann, BATON_SHARED, ann->home->days, 2);
    commit(ann);
    pass_ms(ann->home, 1000);
    assert_string_equal(saving_at(ann).failure, "");
    assert_ok(start_hosting(ann));
    assert_true(baton_exists(world_at(ann), chest));
    assert_int_equal(day_after_a_restart(ann), 2);
}

TEST(the_world_goes_to_the_majority_and_not_to_a_host_that_is_cut_off) {
    settler *ann = settle(3);
    homestead *home = ann->home;
    assert_ok(baton_sim_partition(home->sim, &ann->machine, 1));
    pass_ms(home, 6000);
    set_int_at(ann, BATON_SHARED, home->days, 1);
    assert_int_equal(commit(ann), BATON_OUTCOME_PROVISIONAL);
    settler *heir = successor_of(ann);
    set_int_at(heir, BATON_SHARED, home->days, 2);
    assert_int_equal(commit(heir), BATON_OUTCOME_CONFIRMED);
    commit(ann);
    assert_contains(saving_at(ann).copy, "home.side-");
    assert_int_equal(day_after_a_restart(ann), 2);
}

TEST(a_later_layout_is_refused) {
    shelf->close(hold("w", BATON_STORE_CREATE, 0));
    cluster_sql("INSERT INTO baton_layout VALUES (2)");
    assert_int_equal(try_open("w", BATON_STORE_CREATE, 0), BATON_ERROR_TOO_NEW);
}

TEST(no_error_repeats_a_password) {
    static const char *const addresses[] = {
        "postgresql://ann:se@cret@127.0.0.1/x", "postgresql://ann:se/cret@127.0.0.1/x",
        "postgresql://ann:se%cret@127.0.0.1/x", "host=127.0.0.1 password=se cret", "cret"};
    for (size_t i = 0; i < sizeof addresses / sizeof *addresses; i++) {
        baton_store_provider *provider;
        baton_postgres_config config = {.size = sizeof config, .database = addresses[i]};
        assert_int_equal(baton_postgres_provider_create(&config, &provider), BATON_ERROR_ARGUMENT);
        assert_lacks(baton_error_text(), "cret");
    }
}

#define SERVE "baton serve games/bank --database %s" LOCAL

TEST(a_standby_goes_on_saving_where_a_killed_server_did) {
    const char *url = cluster_url();
    process *server = start(SERVE " --world w", url);
    await_line(server, OUT, "confirmed");
    assert_contains(said(run(1, SERVE " --world w", url), LOG), "\"w\" is unavailable");
    process *standby = start(SERVE " --standby %s", url, address_of(server));
    await_line(standby, LOG, "standing by");
    process *voter = start(SERVE " --standby %s", url, address_of(server));
    await_line(voter, LOG, "standing by");
    run(0, "export BATON_DATABASE=%s; baton world backup w backup.db", url);
    send_signal(server, SIGKILL);
    await_line(voter, LOG, "play resumes");
    stop(voter);
    long confirmed = strtol(await_line(standby, OUT, "confirmed") + strlen("confirmed"), NULL, 10);
    stop(standby);
    process *last = run(0, "baton run games/bank --world w --seconds 0 --database %s", url);
    assert_true(strtol(await_line(last, OUT, "opened") + strlen("opened"), NULL, 10) >= confirmed);
    run(0, "baton world restore w backup.db --data d");
    assert_contains(said(run(0, "baton run games/bank --world w --seconds 0 --data d"), LOG),
                    "loaded world");
}

static int set_up(void **state) {
    shelf = cluster_empty();
    return enter_scratch(state);
}

static int tear_down(void **state) {
    baton_store_provider_destroy(shelf);
    return leave_scratch(state);
}

#define fleet_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        fleet_test(a_deposed_holder_cannot_write_whatever_fence_it_claims),
        fleet_test(a_holder_that_was_cut_off_never_writes_over_a_later_one),
        fleet_test(a_session_outlasts_a_crash_of_the_database_and_a_full_disk),
        fleet_test(a_database_that_went_back_in_time_is_written_whole_again),
        fleet_test(the_world_goes_to_the_majority_and_not_to_a_host_that_is_cut_off),
        fleet_test(a_later_layout_is_refused),
        fleet_test(no_error_repeats_a_password),
        fleet_test(a_standby_goes_on_saving_where_a_killed_server_did),
    };
    return cmocka_run_group_tests(tests, cluster_set_up, cluster_tear_down);
}
