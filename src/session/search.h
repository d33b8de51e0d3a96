/* Keeping links to the heirs, and finding a host when there is none. */
#ifndef BT_SESSION_SEARCH_H
#define BT_SESSION_SEARCH_H

#include "session/approach.h"
#include "session/contacts.h"
#include "session/messages.h"

typedef struct bt_search {
    bt_approach approach;
    /* A host other than the line's, that is worth asking. */
    bt_key quarry;
    uint64_t pursuing_until_us;
    bool directed; /* This machine was sent there, and need not judge for itself. */
    uint64_t who_due_us;
    uint64_t fellow_seen_us; /* When another member last said that it has no host either. */
    uint64_t known_lineage;  /* The other lineage that the game was last told of. */
} bt_search;

void bt_search_step(baton_session *session);
void bt_search_pursue(baton_session *session, const bt_key *host, bool directed);
bool bt_search_is_directed(const baton_session *session);
bool bt_search_is_directed_to(const baton_session *session, const bt_key *host);

void bt_search_on_opened(baton_session *session, bt_contact *contact);
void bt_search_on_closed(baton_session *session, bt_contact *contact, const bt_link_event *event);
/* False if the message is malformed. */
bool bt_search_on_sighting(baton_session *session, const bt_contact *informant, bt_reader *reader);
/* The witness's word on who holds the code. */
void bt_search_heed_witness(baton_session *session, const bt_sighting *sighting);

#endif
