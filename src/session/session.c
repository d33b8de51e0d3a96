/* Making and destroying a session. */
#include <baton/session.h>

#include "base/error.h"
#include "base/log.h"
#include "base/sized.h"
#include "session/absence.h"
#include "session/courier.h"
#include "session/names.h"
#include "session/policy.h"
#include "session/screening.h"
#include "session/seats.h"
#include "session/state.h"
#include "world/levels.h"
#include "world/schema.h"

#include <string.h>

enum {
    /* Every member and a second link from each, the links that this machine dials, and joiners. */
    MAX_LINKS = 2 * BATON_MAX_PLAYERS + BT_MAX_CONTACTS + 256
};

static const uint64_t clock_start_us = UINT64_C(1) << 42;

static baton_result make_standby_proof(baton_session *session, const uint8_t *secret) {
    bt_identity standbys;
    BT_TRY(bt_identity_from_seed(&standbys, secret));
    const bt_key *key = &session->self.identity.key;
    session->rules.standby_key = standbys.key;
    session->self.standby_proof = bt_sign(&standbys, BT_STANDBY_PURPOSE, key, sizeof *key);
    bt_identity_wipe(&standbys);
    return BATON_OK;
}

static baton_result make_self(baton_session *session, const baton_session_config *config) {
    bt_self *self = &session->self;
    if ((unsigned)config->kind > BATON_MEMBER_SERVER) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "kind is %u, which is no baton_member_kind.",
                       (unsigned)config->kind);
    }
    self->kind = config->kind;
    const char *unnamed = config->kind == BATON_MEMBER_SERVER ? "Server" : "Player";
    BT_TRY(bt_copy_name(self->name, sizeof self->name,
                        config->name && *config->name ? config->name : unnamed,
                        "the player's name"));
    uint8_t fresh[BATON_KEY_BYTES];
    if (!config->secret) baton_transport_random(session->transport, fresh, sizeof fresh);
    BT_TRY(bt_identity_from_seed(&self->identity, config->secret ? config->secret : fresh));
    BT_TRY(bt_credentials_set_claim(&session->credentials, config->claim));
    BT_TRY(bt_credentials_set_password(&session->credentials, config->password));
    self->process = bt_draw_id(session);
    self->ticket = bt_draw_id(session);
    return config->standby_secret ? make_standby_proof(session, config->standby_secret) : BATON_OK;
}

static bool may_own(void *context, baton_player player) {
    const baton_session *session = context;
    baton_entity seat = bt_books_seat_of_player(&session->books, player);
    return bt_books_number(&session->books, seat, BT_SEAT_PRESENT) != 0;
}

static baton_result make_world(baton_session *session, const baton_session_config *config) {
    BT_TRY(bt_schema_clone_declarations(config->schema, &session->allocator, &session->declared));
    BT_TRY(bt_schema_clone(config->schema, &session->allocator, &session->schema));
    BT_TRY(bt_books_declare(&session->books, session->schema));
    baton_world_config world = {.size = sizeof world,
                                .schema = session->schema,
                                .allocator = &session->allocator,
                                .logger = &session->logger,
                                .max_entities = (uint32_t)session->rules.max_entities};
    BT_TRY(baton_world_create(&world, &session->world));
    session->books.world = session->world;
    bt_world_keep_notices(session->world);
    bt_world_guard_owners(session->world, may_own, session);
    return BATON_OK;
}

static baton_result open_endpoint(baton_session *session, baton_transport *transport) {
    bt_endpoint_config config = {.transport = transport,
                                 .allocator = &session->allocator,
                                 .logger = &session->logger,
                                 .identity = &session->self.identity,
                                 .max_links = MAX_LINKS,
                                 .take_stray = bt_herald_take,
                                 .stray_context = session,
                                 .timeout_us = session->rules.timeout_us,
                                 .max_incoming_bytes = BT_MAX_STRANGER_MESSAGE_BYTES,
                                 .max_queued_bytes = 2 * (size_t)BT_MAX_STRANGER_MESSAGE_BYTES};
    BT_TRY(bt_endpoint_create(&config, &session->endpoint));
    if (session->traffic.on) bt_endpoint_set_ledger(session->endpoint, &session->traffic.ledger);
    session->contacts.endpoint = session->endpoint;
    session->transport = transport;
    session->clock_shift_us = session->now_us - baton_transport_now_us(transport);
    bt_absence_allow(session);
    return BATON_OK;
}

/* Loads the store's world, or begins one. `version` is the loaded one's, or 0. */
static baton_result furnish(baton_session *session, const char *first_scene, uint32_t *version) {
    const bt_books *books = &session->books;
    *version = 0;
    if (session->store) BT_TRY(bt_keeper_of(session->store)->load(session->store, version));
    baton_entity record = bt_books_record(books);
    if (!record) {
        BT_TRY(bt_world_spawn(session->world, books->types[BT_BOOK_RECORD], 0, &record));
        BT_TRY(bt_books_set_number(books, record, BT_RECORD_RUN, 1));
        BT_TRY(bt_books_set_text(books, record, BT_RECORD_SCENE, first_scene));
    }
    return bt_world_enter(session->world, bt_books_text(books, record, BT_RECORD_SCENE));
}

/* The first deed rests on the first line itself, and is taken on trust. */
static baton_result found(baton_session *session, const baton_session_config *config) {
    const bt_books *books = &session->books;
    bt_self *self = &session->self;
    char scene[BATON_MAX_SCENE_BYTES + 1];
    BT_TRY(bt_copy_name(scene, sizeof scene, config->scene ? config->scene : "", "a scene's name"));
    bt_line *line = &session->proof.line;
    *line = (bt_line){.revision = {1, 1}, .epoch = 1, .voter_count = 1};
    line->session_id = line->side = line->lineage = bt_draw_id(session);
    line->term = bt_draw_id(session);

    uint32_t version;
    bt_world_become_host(session->world, 0, line->term);
    BT_TRY(furnish(session, scene, &version));
    BT_TRY(bt_policy_found(session, config));
    bt_person founder = bt_screening_founder(session);
    self->seat = bt_seats_find(books, &founder).own;
    BT_TRY(bt_seats_take(session, &founder, &self->seat));
    bt_seat_arrive(books, self->seat);
    BT_TRY(bt_books_set_number(books, bt_books_number(books, self->seat, BT_SEAT_MARKS),
                               BT_MARKS_HEIR_CHOICE, BT_HEIR_ALLOWED));
    self->player = bt_seat_player(books, self->seat);

    line->voters[0] = (bt_voter){self->identity.key, self->ticket, self->player, {0}};
    bt_line_sign(line, &self->identity);
    session->ballot.promised_round = 1;
    bt_deed deed = {.base = *line, .side = line->side, .round = 1};
    if (!bt_proof_extend(&session->allocator, &session->proof, &deed)) return BATON_ERROR_MEMORY;

    bt_host *host;
    bt_world_become_host(session->world, self->player, line->term);
    BT_TRY(bt_host_create(session, &host));
    bt_host_begin(session, host, 0);
    bt_news_start(session);
    bt_roster_preview(&session->allocator, &session->news.roster, books);
    bt_news_post(session, version ? BATON_EVENT_LOADED : BATON_EVENT_CREATED, 0, version);
    return BATON_OK;
}

typedef enum opening {
    OFFLINE,
    HOSTING,
    JOINING,
    EMPTY
} opening;

static baton_result start(baton_session *session, const baton_session_config *config, opening how,
                          const char *address) {
    session->logger = bt_logger_or_silent(config->logger);
    session->transport = config->transport;
    session->now_us = session->follower.heard_us = clock_start_us;
    session->clock_shift_us = clock_start_us - baton_transport_now_us(config->transport);
    session->message = bt_writer_growing(&session->allocator);
    bt_transfers_start(&session->transfers, &session->allocator);
    BT_TRY(bt_rules_from_config(&session->rules, config));
    bt_ticker_restart(&session->ticker, session->rules.tick_rate_hz, session->now_us);
    BT_TRY(make_self(session, config));
    BT_TRY(make_world(session, config));
    if (how == EMPTY) {
        bt_world_become_viewer(session->world, 0);
        return BATON_OK;
    }
    if (config->store) BT_TRY(bt_keeper_of(config->store)->attach(config->store, session));
    session->store = config->store;
    if (how != OFFLINE) BT_TRY(open_endpoint(session, config->transport));
    if (how != JOINING) {
        BT_TRY(found(session, config));
        return how == HOSTING && config->lobby ? baton_open_lobby(session, config->lobby)
                                               : BATON_OK;
    }
    bt_world_become_viewer(session->world, 0);
    return bt_approach_begin(session, config->lobby, address);
}

static baton_result create(const baton_session_config *theirs, opening how, const char *address,
                           baton_session **session) {
    baton_session_config config;
    BT_TRY(bt_sized_read(&config, sizeof config, theirs, "baton_session_config"));
    if (!config.schema || !config.transport) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "baton_session_config.%s is NULL.",
                       config.schema ? "transport" : "schema");
    }
    baton_allocator allocator = bt_allocator_or_default(config.allocator);
    baton_session *made = bt_allocate(&allocator, 1, sizeof *made);
    if (!made) return BATON_ERROR_MEMORY;
    made->allocator = allocator;
    baton_result result = start(made, &config, how, address);
    if (result == BATON_OK) {
        *session = made;
    } else {
        baton_session_destroy(made);
    }
    return result;
}

baton_result baton_host(const baton_session_config *config, baton_session **session) {
    BT_REQUIRE(session);
    return create(config, HOSTING, NULL, session);
}

baton_result baton_play_offline(const baton_session_config *config, baton_session **session) {
    BT_REQUIRE(session);
    return create(config, OFFLINE, NULL, session);
}

baton_result baton_join(const baton_session_config *config, const char *address,
                        baton_session **session) {
    BT_REQUIRE(session);
    return create(config, JOINING, address, session);
}

baton_result bt_session_create_empty(const baton_session_config *config, baton_session **session) {
    return create(config, EMPTY, NULL, session);
}

baton_result baton_go_online(baton_session *session, baton_transport *transport) {
    BT_REQUIRE(session);
    BT_REQUIRE(transport);
    if (session->endpoint || !session->host) {
        return BT_FAIL(BATON_ERROR_STATE, "only a session that is playing offline can be opened.");
    }
    return open_endpoint(session, transport);
}

const baton_schema *baton_session_schema(const baton_session *session) {
    return session ? session->declared : NULL;
}

void baton_session_destroy(baton_session *session) {
    if (!session) return;
    const baton_allocator *allocator = &session->allocator;
    bt_observers_closing(session);
    if (session->assemblies) session->assemblies->destroy(session->assemblies);
    if (session->store) bt_keeper_of(session->store)->detach(session->store);
    bt_host_destroy(session, session->host);
    if (session->follower.view) bt_receiver_destroy(session->follower.view);
    bt_mirror_discard(session);
    bt_freight_free(&session->freight);
    bt_smoother_free(&session->allocator, &session->smoother);
    bt_transfers_free(&session->transfers);
    bt_news_free(session);
    bt_queue_free(allocator, &session->requester.open);
    bt_queue_free(allocator, &session->requester.arrived);
    bt_free(allocator, session->receipts.items);
    bt_proof_free(allocator, &session->proof);
    bt_proof_free(allocator, &session->offered);
    bt_free(allocator, session->knocks.items);
    bt_callers_free(allocator, &session->callers);
    bt_writer_free(&session->message);
    bt_venue_leave(session);
    /* A game need send no more after its last event, but its place at a relay must not linger. */
    if (session->endpoint && bt_is_over(session)) {
        bt_endpoint_flush(session->endpoint, baton_transport_now_us(session->transport));
    }
    if (session->endpoint) bt_endpoint_destroy(session->endpoint);
    bt_traffic_free(session);
    baton_world_destroy(session->world);
    baton_schema_destroy(session->schema);
    baton_schema_destroy(session->declared);
    bt_identity_wipe(&session->self.identity);
    bt_free(allocator, session);
}
