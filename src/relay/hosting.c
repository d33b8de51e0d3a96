/* A host that names a lobby of its own session makes a claim. Any other opens a lobby, under the
 * first of these codes that it may have:
 *
 * - the one that is reserved for its key;
 * - the one that its title is for, even from a lobby that took it without a title;
 * - the one that it asks for, if that is free and the relay has just started, for the relay may
 *   have lost the key that sealed the title;
 * - a new one. */
#include "relay/hosting.h"

#include "base/log.h"
#include "base/numbers.h"
#include "relay/joining.h"
#include "relay/state.h"
#include "relay/words.h"

enum {
    RECOVERY_US = 120000000 /* After a start, for hosts to come back. */
};

static bt_hearing hearing_of(baton_relay *relay, const bt_lobby *lobby, const bt_visitor *sender) {
    bt_link_info info = {0};
    if (lobby && lobby->host) bt_link_describe(relay->endpoint, lobby->host->link, &info);
    return (bt_hearing){.allocator = &relay->allocator,
                        .transport = relay->config.transport,
                        .offered = &relay->offered,
                        .now_us = relay->now_us,
                        .host_pulsed_us = info.pulsed_us,
                        .sender = &sender->key};
}

/* After the witness has heard something, which may have moved the code on from `former`. */
static void follow_witness(baton_relay *relay, bt_lobby *lobby, const bt_key *former) {
    const bt_key *holder = bt_witness_host(&lobby->witness);
    if (bt_key_equal(holder, former)) return;
    bt_visitor *host = bt_lobby_member_named(lobby, bt_alias_of(holder));
    bt_lobby_set_host(relay, lobby, host && bt_key_equal(&host->key, holder) ? host : NULL);
    relay->tallies[BT_TALLY_TAKEOVERS]++;
    char key[BATON_KEY_TEXT_BYTES];
    bt_log(&relay->logger, BATON_LOG_INFO, "relay", "lobby %s passed to %s", lobby->title.code.text,
           bt_format_key(holder, key));
    bt_lobby_announce(relay, lobby);
}

static void seat_host(baton_relay *relay, bt_lobby *lobby, bt_visitor *host, bool dedicated) {
    lobby->lasting = dedicated || bt_reservation_of_code(relay, &lobby->title.code);
    bt_lobby_set_host(relay, lobby, host);
    bt_lobby_announce(relay, lobby);
    bt_admit_the_waiting(relay, lobby);
}

static void claim(baton_relay *relay, bt_lobby *lobby, bt_visitor *visitor,
                  const bt_control_request *request) {
    bool returning = visitor->lobby || bt_title_is_sealed_by(&request->title, &relay->identity);
    if (!returning && !bt_rations_spend(relay, visitor, BT_RATION_JOINS)) return;
    if (!bt_lobby_admit(relay, lobby, visitor)) return;
    bt_key former = *bt_witness_host(&lobby->witness);
    bt_hearing hearing = hearing_of(relay, lobby, visitor);
    bool holds = bt_witness_claim(&lobby->witness, &hearing);
    follow_witness(relay, lobby, &former);
    if (holds) {
        seat_host(relay, lobby, visitor, request->dedicated);
    } else {
        bt_lobby_announce(relay, lobby);
    }
}

static bt_code draw_code(const baton_relay *relay) {
    uint64_t random;
    baton_transport_random(relay->config.transport, &random, sizeof random);
    for (random /= 2;; random++) {
        bt_code code = bt_code_from_random(relay->region, random);
        if (!bt_lobby_find(relay, &code) && !bt_reservation_of_code(relay, &code)) return code;
    }
}

typedef struct opening {
    bt_title title;
    bt_lobby *evicted;
    bool titled, untitled;
} opening;

static bool is_recovering(const baton_relay *relay) {
    return relay->now_us - relay->started_us < RECOVERY_US;
}

static opening choose_code(const baton_relay *relay, const bt_visitor *visitor,
                           const bt_title *asked) {
    opening chosen = {.title = *asked};
    chosen.title.session_key = bt_deed_holder(&relay->offered.deeds.items[0])->key;
    chosen.title.session_id = relay->offered.line.session_id;
    const bt_reservation *own = bt_reservation_of_server(relay, &visitor->key);
    if (own) chosen.title.code = own->code;
    const bt_code *code = &chosen.title.code;
    const bt_reservation *reserved = bt_reservation_of_code(relay, code);
    bt_lobby *present = bt_lobby_find(relay, code);

    chosen.titled = bt_title_is_sealed_by(&chosen.title, &relay->identity) &&
                    (!reserved || bt_key_equal(&reserved->server, &chosen.title.session_key));
    if (own || (chosen.titled && (!present || present->untitled))) {
        chosen.evicted = present;
    } else if (code->text[0] && bt_code_region(code) == relay->region && !present && !reserved &&
               is_recovering(relay)) {
        chosen.untitled = true;
    } else {
        chosen.titled = false;
        chosen.title.code = draw_code(relay);
    }
    return chosen;
}

static bool may_open(baton_relay *relay, const bt_visitor *visitor, const opening *chosen,
                     bt_span game_key) {
    if (!(chosen->titled && is_recovering(relay)) &&
        !bt_rations_spend(relay, visitor, BT_RATION_LOBBIES)) {
        return false;
    }
    const bt_lobby *evicted = chosen->evicted;
    if (evicted && !evicted->untitled && evicted->host &&
        !bt_key_equal(&evicted->host->key, &visitor->key) &&
        !bt_lobby_is_deserted(relay, evicted)) {
        return bt_visitor_refuse(relay, visitor, BT_REFUSED_OTHER_SESSION,
                                 "lobby %s is still played, under this server's successor. Join it "
                                 "as a standby.",
                                 evicted->title.code.text);
    }
    /* A reserved code is the operator's own, and no crowd keeps its server out. */
    if (!evicted && relay->lobbies.entries.count >= relay->config.max_lobbies &&
        !bt_reservation_of_code(relay, &chosen->title.code)) {
        return bt_visitor_refuse(relay, visitor, BT_REFUSED_MAX_LOBBIES,
                                 "the relay is full: it holds %lu lobbies. Try again later.",
                                 (unsigned long)relay->config.max_lobbies);
    }
    return bt_games_allow_lobby(relay, game_key, visitor);
}

static void log_opening(const baton_relay *relay, const bt_lobby *lobby, const bt_visitor *host) {
    char key[BATON_KEY_TEXT_BYTES];
    char address[BATON_ADDRESS_TEXT_BYTES];
    bt_log(&relay->logger, BATON_LOG_INFO, "relay", "lobby %s opened by %s at %s",
           lobby->title.code.text, bt_format_key(&host->key, key),
           baton_address_format(&host->address, address, sizeof address));
}

static void found(baton_relay *relay, bt_visitor *visitor, const bt_control_request *request) {
    opening chosen = choose_code(relay, visitor, &request->title);
    if (!may_open(relay, visitor, &chosen, request->game_key)) return;
    bt_witness witness = {0};
    if (!BT_RESERVE(&relay->allocator, witness.proof.deeds,
                    BT_MIN(relay->offered.deeds.count, BT_WITNESS_DEEDS))) {
        bt_visitor_refuse_for_memory(relay, visitor);
        return;
    }
    bt_hearing hearing = hearing_of(relay, NULL, visitor);
    if (!bt_witness_claim(&witness, &hearing)) {
        bt_witness_free(&relay->allocator, &witness);
        bt_visitor_refuse(relay, visitor, BT_REFUSED_PROOF,
                          "the relay could not confirm that this machine hosts its session.");
        return;
    }
    if (chosen.evicted) {
        bt_lobby_close(relay, chosen.evicted, BT_REFUSED_OTHER_SESSION,
                       "has gone to the host whose code it is.");
    }
    bt_lobby *lobby =
        bt_lobby_open(relay, &chosen.title, &witness, bt_games_id_of(relay, request->game_key));
    if (!lobby) {
        bt_witness_free(&relay->allocator, &witness);
        bt_visitor_refuse_for_memory(relay, visitor);
    } else if (bt_lobby_admit(relay, lobby, visitor)) {
        lobby->untitled = chosen.untitled;
        log_opening(relay, lobby, visitor);
        seat_host(relay, lobby, visitor, request->dedicated);
    } else {
        bt_lobby_free(relay, lobby);
    }
}

/* The lobby that a HOST is a claim to, or NULL. */
static bt_lobby *lobby_claimed(const baton_relay *relay, const bt_visitor *visitor,
                               const bt_title *asked) {
    uint64_t session_id = relay->offered.line.session_id;
    if (visitor->lobby && visitor->lobby->title.session_id == session_id) return visitor->lobby;
    const bt_reservation *own = bt_reservation_of_server(relay, &visitor->key);
    bt_lobby *lobby = bt_lobby_find(relay, own ? &own->code : &asked->code);
    if (!lobby || lobby->title.session_id != session_id) return NULL;
    /* A stranger may have copied the session's id, but not its key. */
    bool usurped = lobby->untitled && bt_title_is_sealed_by(asked, &relay->identity) &&
                   !bt_key_equal(&asked->session_key, &lobby->title.session_key);
    return usurped ? NULL : lobby;
}

bool bt_take_host(baton_relay *relay, bt_visitor *visitor, const bt_control_request *request) {
    bt_reader reader = bt_reader_over(request->proof.data, request->proof.length);
    /* Without this, a lack of memory would be taken for a fault of the visitor's. */
    if (!BT_RESERVE(&relay->allocator, relay->offered.deeds, BT_MAX_DEEDS)) {
        bt_visitor_refuse_for_memory(relay, visitor);
        return true;
    }
    bt_read_proof(&reader, &relay->allocator, &relay->offered);
    if (!bt_reader_done(&reader) || bt_proof_is_empty(&relay->offered)) return false;

    bt_lobby *lobby = lobby_claimed(relay, visitor, &request->title);
    if (visitor->lobby && visitor->lobby != lobby) {
        if (visitor->lobby->host == visitor) {
            bt_visitor_refuse(relay, visitor, BT_REFUSED_SECOND_LOBBY,
                              "a link may host one lobby at a time, and this one hosts %s.",
                              visitor->lobby->title.code.text);
            return true;
        }
        bt_lobby_remove(relay, visitor);
    }
    if (lobby) {
        claim(relay, lobby, visitor, request);
    } else {
        found(relay, visitor, request);
    }
    return true;
}

bool bt_take_witness_message(baton_relay *relay, bt_visitor *visitor, bt_span message) {
    bt_lobby *lobby = visitor->lobby;
    if (!lobby) return true;
    bt_key former = *bt_witness_host(&lobby->witness);
    bt_hearing hearing = hearing_of(relay, lobby, visitor);
    bt_reader reader = bt_reader_over(message.data, message.length);
    unsigned kind = bt_read_u8(&reader);
    uint8_t bytes[BT_MAX_ANSWER_BYTES];
    bt_writer reply = bt_writer_over(bytes, sizeof bytes);
    if (!bt_witness_hear(&lobby->witness, &hearing, kind, &reader, &reply)) return false;
    if (reply.length > 0 && !reply.failed) {
        (void)bt_link_send_unreliable(relay->endpoint, visitor->link, bytes, reply.length);
    }
    follow_witness(relay, lobby, &former);
    return true;
}
