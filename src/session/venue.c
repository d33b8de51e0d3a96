/* The tether keeps the place. This tells it what to ask for, and passes on what it is given: the
 * pass and the cap to the endpoint, and the code to the books. */
#include "session/venue.h"

#include "base/address.h"
#include "base/error.h"
#include "base/sized.h"
#include "session/invitation.h"
#include "session/names.h"
#include "session/state.h"
#include "session/venue_news.h"

#include <string.h>

enum {
    FIRST_RETRY_US = 2000000,
    MOST_DOUBLINGS = 5,
    ROLL_INTERVAL_US = 500000
};

static void take_notice(void *context, const bt_forwarded *notice) {
    bt_venue *venue = context;
    if (venue->tether) bt_tether_nudge(venue->tether, notice->kind);
}

void bt_venue_leave(baton_session *session) {
    bt_tether_destroy(session->venue.tether);
    session->venue.tether = NULL;
}

void bt_venue_end(baton_session *session) {
    if (session->endpoint && !bt_endpoint_is_closing(session->endpoint)) bt_venue_leave(session);
}

static baton_result attach(baton_session *session) {
    bt_venue *venue = &session->venue;
    bt_venue_leave(session);
    venue->changes = UINT64_MAX;
    venue->retry_us = 0;
    venue->claimed = (bt_tenure){0};
    bt_tether_config config = {.endpoint = session->endpoint,
                               .transport = session->transport,
                               .allocator = &session->allocator,
                               .relay = venue->invite.relay,
                               .dedicated = session->self.kind == BATON_MEMBER_SERVER};
    BT_TRY(bt_tether_create(&config, &venue->tether));
    const bt_invite *invite = &venue->invite;
    if (!session->host) {
        bt_tether_join(venue->tether, &invite->code, invite->pinned ? &invite->session_key : NULL);
    }
    bt_venue_review(session);
    return BATON_OK;
}

static baton_result read_config(bt_venue *venue, const baton_lobby_config *theirs,
                                baton_lobby_config *config) {
    BT_TRY(bt_sized_read(config, sizeof *config, theirs, "baton_lobby_config"));
    return bt_copy_name(venue->game_key, sizeof venue->game_key,
                        config->game_key ? config->game_key : "", "the game key");
}

baton_result bt_venue_begin_join(baton_session *session, const baton_lobby_config *config,
                                 const char *address) {
    bt_venue *venue = &session->venue;
    baton_lobby_config ours = {0};
    if (config) BT_TRY(read_config(venue, config, &ours));
    venue->relay_only = ours.relay_only != 0;
    if (!baton_is_invite(address)) {
        if (!venue->relay_only) return BATON_OK;
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a relay-only join needs a code, not an address.");
    }
    BT_TRY(bt_read_invite(&ours, address, &venue->invite));
    venue->invited = true;
    return attach(session);
}

baton_result baton_open_lobby(baton_session *session, const baton_lobby_config *config) {
    BT_TRY(bt_require_host(session, "open a lobby"));
    bt_venue *venue = &session->venue;
    if (!session->endpoint) {
        return BT_FAIL(BATON_ERROR_STATE, "an offline session has no lobby. Call baton_go_online.");
    }
    if (venue->state != BATON_LOBBY_NONE && venue->state != BATON_LOBBY_REFUSED) {
        return BT_FAIL(BATON_ERROR_STATE, "the session has a lobby already.");
    }
    baton_lobby_config ours;
    bt_invite invite = {0};
    BT_TRY(read_config(venue, config, &ours));
    BT_TRY(bt_read_invite(&ours, NULL, &invite));
    if (ours.relay_only && !venue->relay_only && session->host->members.count) {
        return BT_FAIL(BATON_ERROR_STATE,
                       "relay_only comes too late: the members have each other's addresses.");
    }
    venue->relay_only = venue->relay_only || ours.relay_only;
    venue->invite = invite;
    venue->has_code = venue->invited = false;
    venue->refusals = 0;
    const bt_books *books = &session->books;
    if (ours.relay_only) BT_TRY(bt_record_set_number(books, BT_RECORD_RELAY_ONLY, 1));
    BT_TRY(bt_books_set_text(books, bt_books_record(books), BT_RECORD_GAME_KEY, venue->game_key));
    return attach(session);
}

bool bt_venue_take(baton_session *session, const bt_link_event *event) {
    if (!session->venue.tether) return false;
    bt_tether_news news = bt_tether_take(session->venue.tether, event);
    if (news.kind != BT_TETHER_NOT_MINE && event->kind == BT_LINK_MESSAGE) {
        bool votes = news.kind == BT_TETHER_WITNESS;
        bt_traffic_note_whole(&session->traffic,
                              votes ? BATON_TRAFFIC_SUCCESSION : BATON_TRAFFIC_LOBBY, event->data);
    }
    if (news.kind == BT_TETHER_WITNESS && !bt_is_over(session) &&
        !bt_testimony_on_message(session, event->data)) {
        session->counters.bad_messages++;
    }
    return news.kind != BT_TETHER_NOT_MINE;
}

/* A guest needs no key, but as a successor it may have to open the lobby again. */
static const char *game_key_of(const baton_session *session) {
    const bt_books *books = &session->books;
    if (*session->venue.game_key) return session->venue.game_key;
    return bt_books_text(books, bt_books_record(books), BT_RECORD_GAME_KEY);
}

static void claim(baton_session *session) {
    bt_venue *venue = &session->venue;
    const bt_line *line = &session->proof.line;
    bt_tenure tenure = {0};
    if (session->host) {
        tenure = (bt_tenure){line->term, line->side, line->lineage, line->revision.round};
    }
    if (memcmp(&tenure, &venue->claimed, sizeof tenure) == 0) return;
    const bt_code *code = venue->has_code ? &venue->invite.code : NULL;
    if (!session->host) {
        bt_tether_join(venue->tether, code, NULL);
    } else if (bt_tether_host(venue->tether, code, &session->proof) == BATON_OK) {
        bt_tether_set_game_key(venue->tether, game_key_of(session));
    } else {
        session->short_of_memory = true;
        return;
    }
    venue->claimed = tenure;
}

/* So that strangers with the code cannot take the members' places. */
static void call_roll(baton_session *session) {
    bt_venue *venue = &session->venue;
    if (!session->host || session->now_us < venue->roll_due_us) return;
    venue->roll_due_us = session->now_us + ROLL_INTERVAL_US;
    bt_writer *roll = &session->message;
    bt_writer_reset(roll);
    bt_write_u64(roll, bt_alias_of(&session->self.identity.key));
    for (size_t i = 0; i < session->host->members.count; i++) {
        bt_write_u64(roll, bt_alias_of(&session->host->members.items[i]->voter.key));
    }
    if (roll->failed ||
        bt_tether_set_roll(venue->tether, (bt_span){roll->data, roll->length}) != BATON_OK) {
        session->short_of_memory = true;
    }
}

static void write_books(baton_session *session) {
    bt_venue *venue = &session->venue;
    if (!venue->has_code) return;
    if (!*venue->booked) {
        bt_format_invite(&(bt_invite){.relay = venue->invite.relay, .code = venue->invite.code},
                         venue->booked);
    }
    const bt_books *books = &session->books;
    if (bt_books_set_text(books, bt_books_record(books), BT_RECORD_LOBBY, venue->booked) !=
        BATON_OK) {
        session->short_of_memory = true;
    }
}

static void read_books(baton_session *session) {
    bt_venue *venue = &session->venue;
    const bt_books *books = &session->books;
    baton_entity record = bt_books_record(books);
    const char *text = bt_books_text(books, record, BT_RECORD_LOBBY);
    if (bt_books_number(books, record, BT_RECORD_RELAY_ONLY)) venue->relay_only = true;
    bt_invite booked;
    if (!*text || strcmp(text, venue->booked) == 0 || strlen(text) >= sizeof venue->booked) return;
    memcpy(venue->booked, text, strlen(text) + 1);
    if (bt_parse_invite(text, NULL, &booked) != BATON_OK) return;

    if (bt_code_id(&booked.code) != bt_code_id(&venue->invite.code)) bt_venue_leave(session);
    if (!venue->invited) venue->invite.relay = booked.relay;
    venue->invite.code = booked.code;
    venue->has_code = true;
    bt_venue_review(session);
}

/* One that joined by address has no use for the relay until it votes, or an heir has none. Guests
 * wait longer still, or a host's ghosts would fill its lobby. Anyone asks there for a host that it
 * has not found by other means. */
static bool needs_relay(const baton_session *session) {
    const bt_line *line = &session->proof.line;
    if (!session->venue.has_code) return false;
    if (session->venue.invited) return true;
    if (!session->host && bt_follower_silence_us(session) >= session->rules.adrift_us) return true;
    if (session->self.kind == BATON_MEMBER_GUEST && !bt_follower_has_lost_host(session))
        return false;
    for (size_t rank = 1; bt_line_is_heir(line, rank); rank++) {
        if (!bt_is_routable(&line->voters[rank].address)) return true;
    }
    return bt_own_rank(session) != BT_UNRANKED;
}

/* The margins are for headers that a link does not count, and for bunching on the way. */
static void set_detour(baton_session *session, const bt_tether_status *status) {
    uint64_t cap = status->cap_bytes_per_s;
    size_t sharers = session->host ? BT_MAX(session->host->members.count, (size_t)1) : 1;
    bt_detour_config config = {.relay = status->relay_address,
                               .pass = status->pass,
                               .cap_bytes_per_s = cap * 19 / 20,
                               .link_cap_bytes_per_s = cap * 7 / 8 / sharers,
                               .patience_us = bt_beat_us(&session->rules) * 3 / 2,
                               .take_notice = take_notice,
                               .context = &session->venue};
    bt_endpoint_set_detour(session->endpoint, &config);
}

static void follow_status(baton_session *session, const bt_tether_status *status) {
    bt_venue *venue = &session->venue;
    venue->changes = status->changes;
    if (status->state == BT_TETHER_PLACED) {
        if (session->host && strcmp(status->code.text, venue->invite.code.text) != 0) {
            *venue->booked = '\0';
        }
        venue->invite.code = status->code;
        venue->has_code = true;
        venue->refusals = 0;
    } else if (status->state == BT_TETHER_REFUSED && !status->places) {
        /* The relay may be down for now. One that expelled this machine meant it. */
        unsigned doublings = BT_MIN(venue->refusals, (unsigned)MOST_DOUBLINGS);
        venue->retry_us = session->now_us + ((uint64_t)FIRST_RETRY_US << doublings);
        venue->refusals++;
    }
    bt_venue_review(session);
}

static void step_tether(baton_session *session) {
    bt_venue *venue = &session->venue;
    claim(session);
    call_roll(session);
    bt_tether_step(venue->tether, session->now_us - session->clock_shift_us);
    const bt_tether_status *status = bt_venue_status(venue);
    if (status->changes != venue->changes) follow_status(session, status);
    if (status->pass) set_detour(session, status);
    session->contacts.has_relay = status->pass != 0;
}

/* A member that has lost its host will soon give up, and so will those who wait for a new host to
 * claim the code. So either ends the backing off, even a wait that has begun. */
static void hurry_if_urgent(baton_session *session) {
    bt_venue *venue = &session->venue;
    uint64_t round = session->proof.line.revision.round;
    bool lost = !session->host && session->news.started && bt_follower_has_lost_host(session);
    if (!lost && round == venue->round) return;
    venue->round = round;
    venue->refusals = 0;
    venue->retry_us = BT_MIN(venue->retry_us, session->now_us + FIRST_RETRY_US);
}

void bt_venue_step(baton_session *session) {
    bt_venue *venue = &session->venue;
    if (!session->host) read_books(session);
    hurry_if_urgent(session);
    bool retry = venue->retry_us && session->now_us >= venue->retry_us;
    if ((retry || (!venue->tether && needs_relay(session))) && attach(session) != BATON_OK) {
        session->short_of_memory = true;
    }
    if (venue->tether) step_tether(session);
    const bt_tether_status *status = bt_venue_status(venue);
    bool placed = status && status->state == BT_TETHER_PLACED;
    bt_testimony_step(session, placed ? bt_tether_link(venue->tether) : 0);
    if (session->host) write_books(session);
    if (bt_venue_hides_addresses(venue)) bt_contacts_forget_addresses(&session->contacts);
}
