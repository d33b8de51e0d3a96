/* The names by which counts are fetched. docs/relay.md explains each. */
#include "relay/tally.h"

#include "relay/state.h"

static const char *const names[BT_TALLIES] = {
    [BT_TALLY_LINKS] = "links",
    [BT_TALLY_LOBBIES] = "lobbies",
    [BT_TALLY_MEMBERS] = "members",
    [BT_TALLY_LOBBIES_OPENED] = "lobbies_opened",
    [BT_TALLY_JOINS] = "joins",
    [BT_TALLY_TAKEOVERS] = "takeovers",
    [BT_TALLY_WAKES] = "wakes",
    [BT_TALLY_DATAGRAMS_FORWARDED] = "datagrams_forwarded",
    [BT_TALLY_BYTES_FORWARDED] = "bytes_forwarded",
    [BT_DROPPED_STRANGER] = "dropped_stranger",
    [BT_DROPPED_NO_RECEIVER] = "dropped_no_receiver",
    [BT_DROPPED_OVER_CAP] = "dropped_over_cap",
    [BT_REFUSED_NO_LOBBY] = "refused_no_lobby",
    [BT_REFUSED_OTHER_SESSION] = "refused_other_session",
    [BT_REFUSED_PROOF] = "refused_proof",
    [BT_REFUSED_MAX_LOBBIES] = "refused_max_lobbies",
    [BT_REFUSED_MAX_MEMBERS] = "refused_max_members",
    [BT_REFUSED_LOBBY_RATE] = "refused_lobby_rate",
    [BT_REFUSED_JOIN_RATE] = "refused_join_rate",
    [BT_REFUSED_PAGE_RATE] = "refused_page_rate",
    [BT_REFUSED_SECOND_LOBBY] = "refused_second_lobby",
    [BT_REFUSED_GAME_KEY] = "refused_game_key",
    [BT_REFUSED_GAME_CEILING] = "refused_game_ceiling",
    [BT_REFUSED_ASLEEP] = "refused_asleep",
    [BT_REFUSED_MEMORY] = "refused_memory",
    [BT_CLOSED_OVER_CAP] = "closed_over_cap",
    [BT_CLOSED_EXPIRED] = "closed_expired",
    [BT_CLOSED_HOSTLESS] = "closed_hostless",
    [BT_CLOSED_REPLACED] = "closed_replaced",
    [BT_CLOSED_DISPLACED] = "closed_displaced",
    [BT_CLOSED_IDLE] = "closed_idle",
    [BT_CLOSED_MISBEHAVED] = "closed_misbehaved",
};

const char *baton_relay_count_at(const baton_relay *relay, size_t index, uint64_t *value) {
    if (!relay || index >= BT_TALLIES) return NULL;
    if (value) *value = relay->tallies[index];
    return names[index];
}
