/* A lobby: the members of one session at a relay, under one code. Its witness decides who holds
 * the code. It is freed only by bt_lobby_close, never by a member's leaving. */
#ifndef BT_RELAY_LOBBY_H
#define BT_RELAY_LOBBY_H

#include "link/forwarded.h"
#include "relay/visitor.h"
#include "relay/witness.h"

typedef struct bt_lobby_member {
    bt_alias alias;
    bt_visitor *visitor;
    uint64_t entered_us;
    uint32_t fellows; /* How many strangers from its source it found there. */
    bool stranger;    /* It is not on the roll. */
} bt_lobby_member;

typedef struct bt_lobby {
    BT_ARRAY(bt_lobby_member) members;
    uint64_t forwarded_bytes; /* Since the last upkeep. */
    bt_visitor *host;         /* NULL while the holder of the code is away, or has given it up. */
    bt_title title;
    uint64_t game; /* The id of the game key that opened it, or 0. */
    bool lasting;  /* It does not expire for want of guests. */
    bool untitled; /* Its host asked for this code, and could not show that it had had it. */
    bool listed;
    bt_listing listing;
    uint64_t guest_us, host_us; /* When it last had a guest, and a host. */
    BT_ARRAY(uint8_t) roll;     /* Aliases, as on the wire. */
    bt_witness witness;
} bt_lobby;

bt_lobby *bt_lobby_find(const baton_relay *relay, const bt_code *code);
/* For a code that is free. It takes over the witness. NULL if memory ran out. */
bt_lobby *bt_lobby_open(baton_relay *relay, const bt_title *title, const bt_witness *witness,
                        uint64_t game);
/* Its members are told `why`, which follows "lobby CODE", and keep their links. */
void bt_lobby_close(baton_relay *relay, bt_lobby *lobby, bt_relay_count cause, const char *why);
/* Tells no one. Only a relay that is being destroyed frees a lobby that has members. */
void bt_lobby_free(baton_relay *relay, bt_lobby *lobby);

/* Gives the visitor a place, in place of any that it or its key had. If it is false, the visitor
 * has been refused. */
bool bt_lobby_admit(baton_relay *relay, bt_lobby *lobby, bt_visitor *visitor);
/* Takes the visitor out of whatever lobby it is in. */
void bt_lobby_remove(baton_relay *relay, bt_visitor *visitor);
bt_visitor *bt_lobby_member_named(const bt_lobby *lobby, bt_alias alias);
/* Whether no member has been heard from lately, so that a joiner would find no one. */
bool bt_lobby_is_deserted(const baton_relay *relay, const bt_lobby *lobby);

void bt_lobby_set_host(baton_relay *relay, bt_lobby *lobby, bt_visitor *host);
/* Works out each member's cap, and sends its place to any that is owed it. */
void bt_lobby_announce(const baton_relay *relay, const bt_lobby *lobby);

#endif
