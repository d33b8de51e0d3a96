/* The host's messages to each member of a match, and theirs to it. docs/protocol/play.md has the
 * layouts. */
#include "play/changes.h"
#include "play/state.h"
#include "session/broadcast.h"
#include "session/courier.h"
#include "session/state.h"

enum {
    SAFE_EVERY_TICKS = 4,
    MOST_EARLY_TICKS = 96 /* Input for later than this is not taken yet. */
};

bt_match_link *bt_match_link_of(const bt_match_host *host, baton_entity seat) {
    for (size_t i = 0; i < host->links.count; i++) {
        if (host->links.items[i].seat == seat) return &host->links.items[i];
    }
    return NULL;
}

static bool is_seated(const bt_match_link *link, const bt_member *member) {
    return link->welcome == bt_seating(member->link, member->welcome);
}

static bool is_left_behind(const bt_match *match, const bt_match_link *link) {
    return link->final + BT_TICK_WINDOW < match->clock;
}

uint64_t bt_match_oldest_need(const bt_play *play) {
    const bt_match *match = play->match;
    uint64_t oldest = match->host.referee.tick;
    for (size_t i = 0; i < match->host.links.count; i++) {
        const bt_match_link *link = &match->host.links.items[i];
        if (!is_left_behind(match, link)) oldest = BT_MIN(oldest, link->final);
    }
    return oldest;
}

/* Its runs are whole, so that nothing in it waits for the messages that follow. */
static void compose_state(bt_play *play, const bt_match_link *link) {
    bt_match *match = play->match;
    const bt_referee *referee = &match->host.referee;
    bt_span state = bt_match_encode(match, &referee->ring[referee->tick % BT_SAVED_TICKS], 0);
    bt_writer *writer = bt_compose(play->session, (bt_message_kind)BT_PLAY_STATE);
    writer->failed = writer->failed || !state.length;
    bt_write_u8(writer, link->sync);
    bt_match_terms_write(writer, &match->terms);
    bt_write_varint(writer, match->changes);
    bt_write_varint(writer, referee->tick);
    bt_write_varint(writer, match->safe - BT_MIN(match->safe, referee->tick));
    bt_write_blob(writer, state.data, state.length);
    bt_bit_writer bits = {.bytes = writer};
    for (const bt_player_lane *lane = match->lanes.of;
         lane < match->lanes.of + BATON_MAX_MATCH_PLAYERS; lane++) {
        uint64_t first = BT_MAX(referee->tick + 1, lane->lease.first);
        uint64_t count =
            lane->lease.player && lane->log.newest >= first ? lane->log.newest - first + 1 : 0;
        bt_write_number(&bits, count);
        if (count) bt_write_number(&bits, first - referee->tick);
        bt_run_write(&bits, &lane->log, first, (size_t)count);
    }
    bt_finish_writing_bits(&bits);
}

static void send_state(bt_play *play, bt_match_link *link, bt_member *member) {
    uint64_t tick = play->match->host.referee.tick;
    *link = (bt_match_link){.seat = link->seat,
                            .player = member->elector.voter.player,
                            .welcome = bt_seating(member->link, member->welcome),
                            .sync = (link->sync + 1) & BT_SYNC_MASK,
                            .is_member = true,
                            .final = tick,
                            .agreed_tick = tick};
    compose_state(play, link);
    bt_broadcast_post(play->session, member, BT_CHANNEL_VIEW);
}

static void write_lanes(bt_play *play, bt_match_link *link, bool lossy, bt_bit_writer *bits) {
    const bt_match *match = play->match;
    size_t leased = 0;
    for (size_t i = 0; i < BATON_MAX_MATCH_PLAYERS; i++)
        leased += match->lanes.of[i].lease.player != 0;
    size_t share_bytes = BT_MAX_RUNS_BYTES / BT_MAX(leased, 1);
    for (size_t i = 0; i < BATON_MAX_MATCH_PLAYERS; i++) {
        const bt_player_lane *lane = &match->lanes.of[i];
        bool theirs = lane->lease.player == link->player && bt_lane_is_open(lane);
        uint64_t first = lane->log.newest + 1;
        size_t count = theirs ? 0
                              : bt_outflow_choose(&link->flows[i], lane, link->final, lossy,
                                                  share_bytes, &first);
        if (!theirs && !count) continue;
        bt_write_bit(bits, true);
        bt_write_bits(bits, i, 3);
        bt_write_number(bits, bt_zigzag((int64_t)(first - match->clock)));
        bt_write_run_length(bits, count);
        bt_run_write(bits, &lane->log, first, count);
    }
    bt_write_bit(bits, false);
}

static void send_turns(bt_play *play, bt_match_link *link, const bt_member *member) {
    bt_match *match = play->match;
    bt_link_info info;
    if (!bt_describe_link(play->session, member->link, &info)) return;
    uint64_t edits_known;
    uint64_t changes = bt_match_confirmed_changes(play, &edits_known);
    bt_bit_writer bits = {
        .bytes = bt_compose(play->session, (bt_message_kind)(BT_PLAY_HOST_TURNS + link->sync))};
    bt_write_bits(&bits, match->clock, BT_TICK_BITS);
    bt_write_number(&bits, match->clock - edits_known);
    bool has_changes = link->final < match->host.last_change_tick;
    bt_write_bit(&bits, has_changes);
    if (has_changes) bt_write_number(&bits, changes);
    bool has_safe = play->session->ticker.tick % SAFE_EVERY_TICKS == 0 || play->ticks_taken > 1;
    bt_write_bit(&bits, has_safe);
    if (has_safe) bt_write_number(&bits, match->clock - match->safe);
    write_lanes(play, link, bt_is_lossy(&info, ++link->stuck_ticks), &bits);
    bt_finish_writing_bits(&bits);
    bt_post(play->session, member->link, BT_CHANNEL_UNRELIABLE);
}

static bt_match_link *link_for(bt_play *play, const bt_member *member) {
    bt_match_host *host = &play->match->host;
    bt_match_link *link = bt_match_link_of(host, member->seat);
    if (link) return link;
    if (BT_PUSH(play->allocator, host->links, ((bt_match_link){.seat = member->seat}))) {
        return &host->links.items[host->links.count - 1];
    }
    play->session->short_of_memory = true;
    return NULL;
}

/* Whoever is no heir now may be one before it has caught up. */
static void note_safety(bt_play *play) {
    bt_match *match = play->match;
    if (!play->session->host->lineup.has_every_heir) return;
    uint64_t safe = match->final;
    for (size_t i = 0; i < play->session->host->members.count; i++) {
        const bt_member *member = bt_member_at(play->session->host, i);
        if (member->kind == BATON_MEMBER_GUEST) continue;
        const bt_match_link *link = bt_match_link_of(&match->host, member->seat);
        safe = BT_MIN(safe, link && link->heard ? link->final : 0);
    }
    match->safe = BT_MAX(match->safe, safe);
}

/* Posting a state may remove the member, so the loop runs backward, and does that last. */
void bt_match_send_to_members(bt_play *play) {
    bt_match *match = play->match;
    const bt_host *host = play->session->host;
    note_safety(play);
    for (size_t i = host->members.count; i-- > 0;) {
        bt_member *member = bt_member_at(host, i);
        bt_match_link *link = member->link ? link_for(play, member) : NULL;
        if (link) link->is_member = true;
        if (!link || !member->welcome) continue;
        bt_referee_judge(play, link, member);
        if (!is_seated(link, member) || (is_left_behind(match, link) && link->heard)) {
            send_state(play, link, member);
        } else if (!is_left_behind(match, link)) {
            send_turns(play, link, member);
        }
    }
    for (size_t i = match->host.links.count; i-- > 0;) {
        bt_match_link *link = &match->host.links.items[i];
        if (!link->is_member) *link = match->host.links.items[--match->host.links.count];
        link->is_member = false;
    }
}

bool bt_match_on_turns(bt_play *play, const bt_member *member, unsigned sync,
                       const bt_reader *reader) {
    bt_match *match = play->match;
    bt_bit_reader bits = {.bytes = *reader};
    bt_match_link *link = bt_match_link_of(&match->host, member->seat);
    if (!link || !is_seated(link, member) || sync != link->sync) return true;
    uint64_t final =
        bt_expand_counter(bt_read_bits(&bits, BT_TICK_BITS), BT_TICK_BITS, link->final);
    if (bt_read_bit(&bits)) {
        uint64_t round = bt_read_bits(&bits, BT_CHECK_BITS);
        link->check_tick = bt_expand_counter(round, BT_CHECK_BITS, final / BATON_CHECKSUM_TICKS) *
                           BATON_CHECKSUM_TICKS;
        link->check = (uint32_t)bt_read_bits(&bits, 32);
    }
    uint64_t count = bt_read_run_length(&bits);
    if (count) {
        uint64_t first = final + 1 + bt_read_number(&bits, UINT16_MAX);
        bt_player_lane *lane =
            final < link->closed_tick ? NULL : bt_open_lane_of(&match->lanes, link->player);
        bt_lane_read_run(&match->lanes, lane, &bits, first, count, match->clock + MOST_EARLY_TICKS);
    }
    bt_finish_reading_bits(&bits);
    if (!bt_reader_done(&bits.bytes)) return false;
    link->heard = true;
    final = BT_MIN(final, match->final);
    if (final > link->final) link->stuck_ticks = 0;
    link->final = BT_MAX(link->final, final);
    return true;
}
