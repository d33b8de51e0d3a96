/* Listing lobbies, and reading the list. */
#include "plaza.h"

#include <stdio.h>

static const bt_page *browse(plaza *p, caller *c, bt_page_query query) {
    size_t before = c->pages;
    bt_tether_browse(c->tether, query);
    for (int i = 0; i < 100 && c->pages == before; i++) plaza_run_ms(p, 50);
    assert_int_equal(c->pages, before + 1);
    return &c->page;
}

TEST(pages_have_each_listed_lobby_once_though_one_closes_meanwhile) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    plaza_host(p, 0);
    for (uint32_t i = 1; i <= BT_PAGE_LISTINGS + 3; i++) {
        bt_listing listing = {.players = i, .max_players = 64, .fingerprint = 1 + i % 2};
        snprintf(listing.name, sizeof listing.name, "Caf\xC3\xA9 %u", i);
        bt_tether_list(plaza_host(p, i)->tether, &listing);
    }
    caller *reader = plaza_call(p, 99);
    uint64_t seen = 0;
    bt_page_query query = {0};
    do {
        const bt_page *page = browse(p, reader, query);
        for (const bt_listing *each = page->listings; each < page->listings + page->count; each++) {
            assert_false(seen >> each->players & 1);
            seen |= UINT64_C(1) << each->players;
            assert_string_equal(each->code.text, p->callers[each->players].status->code.text);
            assert_contains(each->name, "Caf\xC3\xA9 ");
        }
        caller_leave(&p->callers[page->listings[page->count - 1].players]);
        query.after = page->next;
    } while (query.after);
    assert_int_equal(reader->pages, 2);
    assert_int_equal(seen, (UINT64_C(1) << (BT_PAGE_LISTINGS + 4)) - 2);

    const bt_page *page = browse(p, reader, (bt_page_query){.fingerprint = 1});
    assert_in_range(page->count, 15, 17);
    for (size_t i = 0; i < page->count; i++) assert_int_equal(page->listings[i].fingerprint, 1);
    plaza_close(p);
}

TEST(a_listing_is_the_hosts_and_outlasts_a_takeover_and_a_restart) {
    plaza *p = plaza_open((baton_relay_config){0}, 0.05);
    bt_proof proof = dynasty_found();
    caller *host = plaza_host_with(p, 0, NULL, &proof);
    const caller *heir = plaza_join(p, 1, host->status->code.text);
    caller *reader = plaza_call(p, 99);
    bt_tether_list(host->tether, &(bt_listing){.name = "first"});
    bt_tether_list(heir->tether, &(bt_listing){.name = "second"});
    plaza_run_ms(p, 500);
    assert_string_equal(browse(p, reader, (bt_page_query){0})->listings[0].name, "first");

    caller_leave(host);
    dynasty_elect(&proof, 1, 0x1C);
    assert_ok(bt_tether_host(heir->tether, NULL, &proof));
    plaza_run_ms(p, 500);
    assert_string_equal(browse(p, reader, (bt_page_query){0})->listings[0].name, "second");
    plaza_stop_relay(p);
    plaza_start_relay(p);
    plaza_run_ms(p, 5000);
    assert_int_equal(browse(p, reader, (bt_page_query){0})->count, 1);

    bt_tether_list(heir->tether, NULL);
    plaza_run_ms(p, 35000);
    assert_int_equal(plaza_count(p, "closed_idle"), 1);
    assert_int_equal(browse(p, reader, (bt_page_query){0})->count, 0);
    dynasty_free(&proof);
    plaza_close(p);
}

TEST(pages_are_rationed) {
    plaza *p = plaza_open((baton_relay_config){.pages_per_minute = 1}, 0);
    caller *reader = plaza_call(p, 0);
    browse(p, reader, (bt_page_query){0});
    bt_tether_browse(reader->tether, (bt_page_query){0});
    plaza_run_ms(p, 200);
    assert_refused(reader, "an address may list 1 pages a minute");
    plaza_close(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pages_have_each_listed_lobby_once_though_one_closes_meanwhile),
        cmocka_unit_test(a_listing_is_the_hosts_and_outlasts_a_takeover_and_a_restart),
        cmocka_unit_test(pages_are_rationed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
