/* The messages of a control link. docs/protocol/relay.md has the layouts and the rules. */
#ifndef BT_RELAY_CONTROL_H
#define BT_RELAY_CONTROL_H

#include "link/endpoint.h"
#include "relay/listing.h"
#include "relay/title.h"

#include <baton/session.h>

enum {
    BT_RELAY_VERSION = 1,
    BT_FIRST_WITNESS_KIND = 32, /* A message that starts with this or more is a witness's. */
    BT_USUAL_REQUEST_BYTES = 24 * 1024, /* Room for as many deeds as a witness keeps. */
    BT_MAX_REQUEST_BYTES = 320 * 1024,  /* Just after a LONG: room for any proof. */
    BT_MAX_LOBBY_MEMBERS = BATON_MAX_PLAYERS + 64,
    BT_MAX_ANSWER_BYTES = 4096,
    BT_SENTENCE_BYTES = BT_MAX_CLOSE_REASON_BYTES + 1
};

/* Why a control link was closed. The codes keep clear of a session's, so that each can tell when it
 * has dialled the other by mistake. */
enum {
    BT_CLOSE_LEFT_RELAY = 64,
    BT_CLOSE_EXPELLED, /* The member is not to dial again. */
    BT_CLOSE_FOR_NOW   /* It may. */
};

typedef enum bt_control_kind {
    BT_CONTROL_HOST = 1,
    BT_CONTROL_JOIN,
    BT_CONTROL_LIST,
    BT_CONTROL_BROWSE,
    BT_CONTROL_HERE,
    BT_CONTROL_LONG,
    BT_CONTROL_ROLL,

    BT_CONTROL_PLACE = 16,
    BT_CONTROL_STARTING,
    BT_CONTROL_REFUSAL,
    BT_CONTROL_PAGE
} bt_control_kind;

/* From a member. Each kind uses the fields that are marked with it. */
typedef struct bt_control_request {
    bt_control_kind kind;
    bt_title title;      /* HOST, JOIN */
    bool dedicated;      /* HOST */
    bt_span game_key;    /* HOST */
    bt_span proof;       /* HOST */
    bool listed;         /* LIST */
    bt_listing listing;  /* LIST, if listed */
    bt_page_query query; /* BROWSE */
    bt_span roll;        /* ROLL: aliases, each a u64. */
} bt_control_request;

/* All that a member needs to know of its lobby, sent again whenever any of it changes. */
typedef struct bt_placement {
    bt_title title;
    uint64_t pass;
    bt_key host;
    bool host_present, hosting, relay_only;
    uint32_t cap_bytes_per_s;
    baton_address public_address;
} bt_placement;

/* From the relay. */
typedef struct bt_control_answer {
    bt_control_kind kind;
    bt_placement place;               /* PLACE */
    bool placed;                      /* REFUSAL: the member keeps the place that it had. */
    char sentence[BT_SENTENCE_BYTES]; /* STARTING, REFUSAL */
    bt_page *page;                    /* PAGE. The reader's caller supplies it. */
} bt_control_answer;

/* A HOST's proof comes last, so its writer may leave the span empty and append the proof. */
void bt_write_control_request(bt_writer *writer, const bt_control_request *request);
/* False if it is malformed, or of another version. The spans point into `message`. */
bool bt_read_control_request(bt_span message, bt_control_request *request);
void bt_write_control_answer(bt_writer *writer, const bt_control_answer *answer);
bool bt_read_control_answer(bt_span message, bt_control_answer *answer);

#endif
