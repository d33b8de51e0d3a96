/* A tether: a member's half of the relay protocol. It keeps a control link to one relay, on the
 * member's own endpoint, and a place in one lobby.
 *
 * The owner says what it wants, with bt_tether_host or bt_tether_join, and reads the status. The
 * tether does the rest: once it has had a place, it dials and asks again for as long as it lives,
 * so a relay's restart needs nothing of the owner.
 *
 * In each frame, offer it every link event, and call bt_tether_step before the flush. */
#ifndef BT_RELAY_TETHER_H
#define BT_RELAY_TETHER_H

#include "link/endpoint.h"
#include "link/forwarded.h"
#include "relay/control.h"
#include "relay/invite.h"
#include "relay/proof.h"

typedef struct bt_tether bt_tether;

typedef struct bt_tether_config {
    bt_endpoint *endpoint; /* These three outlive the tether. */
    baton_transport *transport;
    const baton_allocator *allocator;
    bt_relay_name relay;
    const char *game_key; /* Copied; NULL for none. Only hosting needs one. */
    bool dedicated;       /* A lobby that it hosts does not expire for want of guests. */
} bt_tether_config;

typedef enum bt_tether_state {
    BT_TETHER_CONNECTING, /* It has no place yet, or is getting its place back. */
    BT_TETHER_STARTING,   /* The lobby's server is being woken. The relay bounds the wait. */
    BT_TETHER_PLACED,     /* It is in the lobby, and datagrams are forwarded. */
    /* Final: the relay refused or expelled it, or never answered the first dial. */
    BT_TETHER_REFUSED
} bt_tether_state;

typedef struct bt_tether_status {
    bt_tether_state state;
    char sentence[BT_SENTENCE_BYTES]; /* For a person; "" when all is well. */
    uint64_t changes;                 /* Rises whenever anything here changes. */

    /* The rest is from the latest place, and is kept while the tether has none. */
    uint64_t places; /* Rises with each new place, after which the relay may have forgotten all. */
    bt_code code;    /* After a restart of the relay, rarely, a host is given another. */
    bt_key session_key; /* The session's first, as the relay tells it. */
    bt_key host;        /* Who holds the code, or held it last. */
    bool host_present;
    bool hosting;             /* This member holds the code. */
    bool relay_only;          /* The relay's operator asks that members do not swap addresses. */
    uint32_t cap_bytes_per_s; /* Of all that it sends through the relay, headers included. */
    baton_address public_address; /* Its own, as the relay sees it. */
    baton_address relay_address;
    uint64_t pass; /* For the headers of link/forwarded.h. 0 until the first place. */
    bt_key relay_key;
} bt_tether_status;

typedef enum bt_tether_news_kind {
    BT_TETHER_NOT_MINE, /* The event is of some other link. */
    BT_TETHER_NOTHING,  /* Though the status may have changed. */
    BT_TETHER_PAGE,
    BT_TETHER_WITNESS /* The event's data is a witness's message. */
} bt_tether_news_kind;

/* Pointers live until the tether next takes an event. */
typedef struct bt_tether_news {
    bt_tether_news_kind kind;
    const bt_page *page;
} bt_tether_news;

/* It dials at its first step. Errors: ARGUMENT (the game key), MEMORY. */
baton_result bt_tether_create(const bt_tether_config *config, bt_tether **tether);
/* Closes the control link, which leaves the lobby once the endpoint is flushed. NULL is ignored. */
void bt_tether_destroy(bt_tether *tether);

/* Opens a lobby, or claims the one that it is in or that `code` names (NULL for neither). Call it
 * on becoming host, and again when the side, round or lineage changes. The proof is copied, and its
 * line must be signed by this member. A claim that loses leaves the member in the lobby as a guest,
 * and is made again every so often. Errors: MEMORY. */
baton_result bt_tether_host(bt_tether *tether, const bt_code *code, const bt_proof *proof);
/* Enters a lobby as a guest; for a host, gives up the code and stays. With a `session_key`, a lobby
 * of any other session is refused. `code` may be NULL for the one that it is in. */
void bt_tether_join(bt_tether *tether, const bt_code *code, const bt_key *session_key);

/* For the next request to host. It is copied, and cut at its limit. */
void bt_tether_set_game_key(bt_tether *tether, const char *game_key);

/* Lists the lobby whenever this member holds the code; NULL for not. Cheap to repeat. */
void bt_tether_list(bt_tether *tether, const bt_listing *listing);
/* Tells the relay whom this member has let in, whenever it holds the code. `aliases` are each a
 * u64, and are copied. Cheap to repeat. Errors: MEMORY. */
baton_result bt_tether_set_roll(bt_tether *tether, bt_span aliases);
/* Asks for one page, which comes as news. It needs no place. */
void bt_tether_browse(bt_tether *tether, bt_page_query query);

bt_tether_news bt_tether_take(bt_tether *tether, const bt_link_event *event);
void bt_tether_step(bt_tether *tether, uint64_t now_us);
/* When it next needs a step; UINT64_MAX for never. */
uint64_t bt_tether_deadline_us(const bt_tether *tether);

const bt_tether_status *bt_tether_status_of(const bt_tether *tether);
/* The open control link, or 0. A witness's messages are sent on it. */
bt_link_id bt_tether_link(const bt_tether *tether);

/* The relay has sent BT_FORWARDED_MOVED or BT_FORWARDED_UNKNOWN with this member's pass. The next
 * step acts on it; without this the tether recovers all the same, some seconds later. */
void bt_tether_nudge(bt_tether *tether, bt_forwarded_kind kind);

#endif
