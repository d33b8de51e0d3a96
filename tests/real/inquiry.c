#include "real/inquiry.h"

static peer *first_present(troupe *all) {
    peer *one = all->peers;
    while (one < all->peers + all->count && one->away) one++;
    assert_true(one < all->peers + all->count);
    return one;
}

/* NULL if they are away. */
static peer *peer_of(troupe *all, baton_player player) {
    for (peer *each = all->peers; each < all->peers + all->count; each++) {
        if (!each->away && player && each->player == player) return each;
    }
    return NULL;
}

peer *host_of(troupe *all) {
    peer *found = peer_of(all, first_present(all)->status.host);
    assert_non_null(found);
    return found;
}

peer *first_heir_of(troupe *all) {
    peer *found = peer_of(all, first_present(all)->status.first_heir);
    assert_non_null(found);
    return found;
}

static bool is_in_order(troupe *all) {
    const peer_status *first = &first_present(all)->status;
    size_t present = 0;
    for (size_t i = 0; i < all->count; i++) present += !all->peers[i].away;
    size_t heirs = present > BATON_MAX_HEIRS ? BATON_MAX_HEIRS : present - 1;

    for (const peer *each = all->peers; each < all->peers + all->count; each++) {
        const peer_status *now = &each->status;
        if (each->away) continue;
        if (now->phase != BATON_PHASE_PLAYING || now->adrift || now->term != first->term ||
            now->host != first->host || now->voters != present || now->heir_count != heirs ||
            now->players < present) {
            return false;
        }
    }
    return peer_of(all, first->host) != NULL;
}

void await_order(troupe *all) {
    await(all, is_in_order(all));
    for (const peer *each = all->peers; each < all->peers + all->count; each++) {
        size_t confirmed = each->told[BATON_OUTCOME_CONFIRMED];
        await(all, each->away || each->told[BATON_OUTCOME_CONFIRMED] > confirmed);
    }
    await(all, is_in_order(all));
}

void gather(troupe *all, size_t count) {
    while (all->count < count) troupe_add(all, "127.0.0.1");
    await_order(all);
    forget_stories(all);
}

static void command_all(troupe *all, char letter, const char *answer) {
    for (const peer *each = all->peers; each < all->peers + all->count; each++) {
        if (!each->away) command(each, letter);
    }
    for (const peer *each = all->peers; each < all->peers + all->count; each++)
        await(all, each->away || has_said(each, answer));
}

static void assert_ran_as_told(const peer *sender, const uint8_t *runs) {
    assert_true(sender->told[BATON_OUTCOME_CONFIRMED] > 0);
    for (size_t order = 0; order < MAX_ORDERS; order++) {
        assert_in_range(runs[order], 0, 1);
        if (sender->outcomes[order] == BATON_OUTCOME_CONFIRMED) assert_int_equal(runs[order], 1);
        if (sender->outcomes[order] == BATON_OUTCOME_FAILED) assert_int_equal(runs[order], 0);
    }
}

void assert_nothing_confirmed_is_lost(troupe *all) {
    command_all(all, 'r', "rested");
    command_all(all, 'a', "audited");
    const peer *witness = first_present(all);
    for (size_t i = 0; i < all->count; i++) assert_ran_as_told(&all->peers[i], witness->runs[i]);
    for (peer *each = all->peers; each < all->peers + all->count; each++) {
        if (each->away) continue;
        assert_int_equal(each->status.me, each->player);
        assert_memory_equal(each->runs, witness->runs, sizeof each->runs);
        dismiss_peer(all, each);
    }
}
