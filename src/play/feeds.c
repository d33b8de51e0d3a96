/* The message is the welcome's number and the first input's as varints, and then in bits a count,
 * less one, and a run. */
#include "play/feeds.h"

#include "play/messages.h"
#include "session/state.h"

enum {
    MOST_STEPS_IN_TICK = 4,
    REGATHERING_US = 1500000
};

void bt_feeds_free(const baton_allocator *allocator, bt_feeds *feeds) {
    for (size_t i = 0; i < feeds->all.count; i++) bt_free(allocator, feeds->all.items[i].log.slots);
    bt_free(allocator, feeds->all.items);
    bt_id_map_free(allocator, &feeds->places);
    *feeds = (bt_feeds){0};
}

bt_feed *bt_feeds_find(const bt_feeds *feeds, baton_player player) {
    const uint32_t *place = player ? bt_id_map_find(&feeds->places, player) : NULL;
    return place ? &feeds->all.items[*place] : NULL;
}

bool bt_is_after_takeover(const baton_session *session) {
    return session->host->start_tick && session->now_us - session->host->began_us < REGATHERING_US;
}

/* A quarter of a second: the longest wait for an input, and so the most that is made up. */
static uint64_t patience_ticks(const baton_session *session) {
    return session->rules.tick_rate_hz / 4 + 1;
}

/* No host ran the ticks that members played while they were losing the last one. */
static bt_feed *add_feed(bt_feeds *feeds, baton_session *session, const bt_member *member) {
    const baton_allocator *allocator = &session->allocator;
    bt_feed feed = {.player = member->elector.voter.player,
                    .seat = member->seat,
                    .credit = patience_ticks(session) * (bt_is_after_takeover(session) ? 5 : 1)};
    if (!BT_RESERVE(allocator, feeds->all, feeds->all.count + 1) ||
        !bt_id_map_reserve(allocator, &feeds->places, feeds->all.count + 1) ||
        bt_input_log_start(&feed.log, allocator, &bt_world_layout(session->world)->input) !=
            BATON_OK) {
        session->short_of_memory = true;
        return NULL;
    }
    bt_id_map_put(allocator, &feeds->places, feed.player, (uint32_t)feeds->all.count);
    feeds->all.items[feeds->all.count] = feed;
    return &feeds->all.items[feeds->all.count++];
}

bool bt_feeds_on_input(bt_feeds *feeds, baton_session *session, const bt_member *member,
                       bt_reader *reader) {
    uint64_t welcome = bt_read_varint(reader);
    uint64_t first = bt_read_at_most(reader, INT64_MAX / 2);
    bt_bit_reader bits = {.bytes = *reader};
    uint64_t count = bt_read_number(&bits, BT_LOGGED_INPUTS / 2 - 1) + 1;
    if (bt_bits_failed(&bits) || !first || !welcome) return false;
    if (welcome != member->welcome || !member->present || !member->elector.voter.player)
        return true;
    bt_feed *feed = bt_feeds_find(feeds, member->elector.voter.player);
    if (!feed && !(feed = add_feed(feeds, session, member))) return true;
    welcome = bt_seating(member->link, welcome);
    /* A new link may repeat what was applied; a new process starts later, or far earlier. */
    bool restarts = feed->welcome != welcome && first + BT_LOGGED_INPUTS / 2 < feed->log.newest;
    if (!feed->welcome || restarts || first > feed->log.newest + 1) {
        feed->applied = feed->log.newest = first - 1;
    }
    feed->welcome = welcome;
    bt_run_reader run = {0};
    for (uint64_t number = first; number < first + count; number++) {
        bt_sample sample = bt_run_read(&bits, feed->log.layout, &run);
        if (bt_bits_failed(&bits)) return false;
        if (number > feed->log.newest) bt_input_log_add(&feed->log, sample);
    }
    uint64_t overflow = feed->log.newest - feed->applied;
    overflow -= BT_MIN(overflow, BT_LOGGED_INPUTS / 2);
    feed->applied += overflow;
    feed->dropped += overflow;
    bt_finish_reading_bits(&bits);
    return bt_reader_done(&bits.bytes);
}

static void wait_for_input(bt_feed *feed, uint64_t patience) {
    feed->starved += feed->waited < patience;
    feed->idles = ++feed->waited > patience;
    feed->credit -= feed->idles;
    feed->spare = feed->excess = 0;
}

static void take_input(bt_feed *feed, const baton_session *session) {
    uint64_t spare = feed->log.newest - feed->applied - 1;
    feed->waited = 0;
    feed->spare = BT_MIN(feed->spare, spare);
    if (++feed->watched >= session->rules.tick_rate_hz) {
        feed->excess = feed->spare;
        feed->spare = UINT64_MAX;
        feed->watched = 0;
    }
    uint64_t deepest = patience_ticks(session) / 2;
    if (spare > deepest) feed->excess = BT_MAX(feed->excess, spare - deepest);
    feed->excess = BT_MIN(feed->excess, spare);
    uint64_t extra = BT_MIN(feed->excess, MOST_STEPS_IN_TICK - 1);
    uint64_t paid = BT_MIN(extra, feed->credit - 1);
    uint64_t dropped = extra >= feed->credit ? feed->excess - paid : 0;
    feed->due = (uint32_t)(1 + paid);
    feed->excess -= paid + dropped;
    feed->spare = BT_MIN(feed->spare, spare - paid - dropped);
    feed->credit -= feed->due;
    feed->applied += dropped + feed->due;
    feed->dropped += dropped;
}

static void remove_feed(bt_feeds *feeds, const baton_allocator *allocator, size_t place) {
    bt_feed *gone = &feeds->all.items[place];
    bt_free(allocator, gone->log.slots);
    bt_id_map_remove(&feeds->places, gone->player);
    if (place == --feeds->all.count) return;
    *gone = feeds->all.items[feeds->all.count];
    *bt_id_map_find(&feeds->places, gone->player) = (uint32_t)place;
}

uint32_t bt_feeds_plan(bt_feeds *feeds, baton_session *session) {
    uint32_t most = 0;
    for (size_t place = feeds->all.count; place-- > 0;) {
        bt_feed *feed = &feeds->all.items[place];
        if (!bt_books_number(&session->books, feed->seat, BT_SEAT_PRESENT)) {
            remove_feed(feeds, &session->allocator, place);
            continue;
        }
        feed->credit += feed->credit <= patience_ticks(session);
        feed->due = 0;
        feed->idles = false;
        if (feed->applied == feed->log.newest) {
            wait_for_input(feed, patience_ticks(session));
        } else {
            take_input(feed, session);
        }
        most = BT_MAX(most, feed->due);
    }
    return most;
}
