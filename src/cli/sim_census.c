/* A term is unique to one spell as host, so it tells whom a member follows. */
#include "cli/sim_census.h"

#include "cli/sim_peer.h"

#include <baton/players.h>

bt_peer *bt_census_host_of(const bt_peer *peer) {
    const bt_party *party = peer->party;
    baton_status status = bt_peer_status(peer);
    if (status.phase != BATON_PHASE_PLAYING) return NULL;
    for (size_t i = 0; i < party->count; i++) {
        bt_peer *other = &party->peers[i];
        if (bt_peer_is_host(other) && bt_peer_status(other).term == status.term) return other;
    }
    return NULL;
}

const bt_peer *bt_census_rival_of(const bt_peer *host) {
    const bt_party *party = host->party;
    if (!bt_peer_is_host(host)) return NULL;
    uint64_t lineage = bt_peer_status(host).lineage;
    for (size_t i = 0; i < party->count; i++) {
        const bt_peer *other = &party->peers[i];
        if (other != host && bt_peer_is_host(other) && bt_peer_status(other).lineage == lineage) {
            return other;
        }
    }
    return NULL;
}

static bool names_as_heir(const bt_peer *teller, const bt_peer *peer) {
    baton_status status = bt_peer_status(teller);
    for (uint32_t i = 0; i < status.heir_count; i++) {
        if (status.heirs[i] == baton_me(bt_peer_session(peer))) return true;
    }
    return false;
}

bool bt_census_is_heir(const bt_peer *peer) {
    const bt_peer *host = bt_census_host_of(peer);
    return host && host != peer && names_as_heir(host, peer) && names_as_heir(peer, peer);
}

/* While no one hosts, an heir has only its own word for it. */
static bool keeps_world(const bt_peer *peer, const bt_peer *lost) {
    baton_status status = bt_peer_status(peer);
    bool staying = status.phase == BATON_PHASE_PLAYING || status.phase == BATON_PHASE_HOLDING;
    if (!staying || status.term != bt_peer_status(lost).term) return false;
    if (bt_peer_is_host(peer)) return true;
    return names_as_heir(peer, peer) && names_as_heir(lost, peer);
}

bool bt_census_can_spare(const bt_peer *peer) {
    const bt_party *party = peer->party;
    if (bt_peer_status(peer).phase == BATON_PHASE_JOINING) return true;
    for (size_t i = 0; i < party->count; i++) {
        if (&party->peers[i] != peer && keeps_world(&party->peers[i], peer)) return true;
    }
    return false;
}

size_t bt_census_running(const bt_party *party) {
    size_t running = 0;
    for (size_t i = 0; i < party->count; i++) running += party->peers[i].script != NULL;
    return running;
}
