/* The stand-in's ISteamMatchmaking. Only members see a lobby, and only its owner changes it. */
#include "client.h"

#include <stdio.h>
#include <string.h>

enum {
    PRIVATE = 0,
    FRIENDS_ONLY = 1,
    /* EChatRoomEnterResponse. */
    SUCCESS = 1,
    DOES_NOT_EXIST = 2,
    NOT_ALLOWED = 3,
    FULL = 4,
    ERROR = 5
};

static valve_lobby *find(uint64_t id) {
    uint64_t index = id - VALVE_FIRST_LOBBY;
    bool exists = index < (uint64_t)world->lobby_count && world->lobbies[index].member_count;
    return exists ? &world->lobbies[index] : NULL;
}

static valve_lobby *begin_as_member(const void *self, uint64_t id) {
    begin(self, MATCHMAKING);
    valve_lobby *lobby = find(id);
    return lobby && valve_place_in(lobby, my_index) >= 0 ? lobby : NULL;
}

uint64_t SteamAPI_ISteamMatchmaking_CreateLobby(void *self, int type, int max_members) {
    begin(self, MATCHMAKING);
    world->misuses += type < 0 || type > 3 || max_members < 1 || max_members > 250;
    lobby_created created = {.result = me->offline ? 3 : me->create_result};
    if (world->lobby_count == VALVE_LOBBIES) created.result = 25;
    if (!created.result && !me->calls_fail) {
        created = (lobby_created){1, VALVE_FIRST_LOBBY + (uint64_t)world->lobby_count};
        world->lobbies[world->lobby_count++] = (valve_lobby){
            type, max_members, .members = {my_index}, .member_count = 1, .owner = my_index};
    }
    uint64_t call = answer(513, &created, sizeof created);
    lobby_enter entered = {.lobby = created.lobby, .response = SUCCESS};
    if (created.lobby) post(me, 504, &entered, sizeof entered);
    return (uint64_t)finish((int64_t)call);
}

static uint32_t admit(valve_lobby *lobby) {
    if (me->offline || me->calls_fail) return ERROR;
    if (!lobby) return DOES_NOT_EXIST;
    if (me->enter_response) return me->enter_response;
    if (valve_place_in(lobby, my_index) >= 0) return SUCCESS;
    bool closed = lobby->type == PRIVATE || (lobby->type == FRIENDS_ONLY && me->stranger);
    if (closed && !lobby->invited[my_index]) return NOT_ALLOWED;
    if (lobby->member_count == lobby->max_members) return FULL;
    lobby->members[lobby->member_count++] = my_index;
    return SUCCESS;
}

uint64_t SteamAPI_ISteamMatchmaking_JoinLobby(void *self, uint64_t id) {
    begin(self, MATCHMAKING);
    lobby_enter entered = {.lobby = id, .response = admit(find(id))};
    return (uint64_t)finish((int64_t)answer(504, &entered, sizeof entered));
}

void SteamAPI_ISteamMatchmaking_LeaveLobby(void *self, uint64_t id) {
    valve_lobby *lobby = begin_as_member(self, id);
    if (lobby) valve_drop(lobby, my_index);
    finish(0);
}

/* The invitation is accepted at once. */
bool SteamAPI_ISteamMatchmaking_InviteUserToLobby(void *self, uint64_t id, uint64_t user) {
    valve_lobby *lobby = begin_as_member(self, id);
    int guest = index_of(user);
    if (lobby && guest >= 0 && !me->offline) {
        uint64_t request[] = {id, VALVE_FIRST_USER + (uint64_t)my_index};
        lobby->invited[guest] = true;
        post(&world->users[guest], 333, request, sizeof request);
    }
    return finish(!me->offline);
}

int SteamAPI_ISteamMatchmaking_GetNumLobbyMembers(void *self, uint64_t id) {
    const valve_lobby *lobby = begin_as_member(self, id);
    return (int)finish(lobby ? lobby->member_count : 0);
}

static uint64_t finish_with_user(int user) {
    finish(0);
    return user < 0 ? 0 : VALVE_FIRST_USER + (uint64_t)user;
}

uint64_t SteamAPI_ISteamMatchmaking_GetLobbyMemberByIndex(void *self, uint64_t id, int index) {
    const valve_lobby *lobby = begin_as_member(self, id);
    return finish_with_user(lobby && index < lobby->member_count ? lobby->members[index] : -1);
}

uint64_t SteamAPI_ISteamMatchmaking_GetLobbyOwner(void *self, uint64_t id) {
    const valve_lobby *lobby = begin_as_member(self, id);
    return finish_with_user(lobby ? lobby->owner : -1);
}

bool SteamAPI_ISteamMatchmaking_SetLobbyOwner(void *self, uint64_t id, uint64_t user) {
    valve_lobby *lobby = begin_as_member(self, id);
    bool done = lobby && lobby->owner == my_index && valve_place_in(lobby, index_of(user)) >= 0;
    if (done) lobby->owner = index_of(user);
    return finish(done);
}

/* The text is good until the next such call. */
static const char *finish_with_value(const valve_pair *pair, const char *key) {
    static char value[sizeof pair->value];
    snprintf(value, sizeof value, "%s", pair && strcmp(pair->key, key) == 0 ? pair->value : "");
    finish(0);
    return value;
}

static bool finish_setting(valve_pair *pair, const char *key, const char *value) {
    if (pair) {
        snprintf(pair->key, sizeof pair->key, "%s", key);
        snprintf(pair->value, sizeof pair->value, "%s", value);
    }
    return finish(pair != NULL);
}

const char *SteamAPI_ISteamMatchmaking_GetLobbyData(void *self, uint64_t id, const char *key) {
    const valve_lobby *lobby = begin_as_member(self, id);
    return finish_with_value(lobby ? &lobby->data : NULL, key);
}

bool SteamAPI_ISteamMatchmaking_SetLobbyData(void *self, uint64_t id, const char *key,
                                             const char *value) {
    valve_lobby *lobby = begin_as_member(self, id);
    return finish_setting(lobby && lobby->owner == my_index ? &lobby->data : NULL, key, value);
}

const char *SteamAPI_ISteamMatchmaking_GetLobbyMemberData(void *self, uint64_t id, uint64_t user,
                                                          const char *key) {
    const valve_lobby *lobby = begin_as_member(self, id);
    if (lobby && valve_place_in(lobby, index_of(user)) >= 0) {
        return finish_with_value(&lobby->member_data[index_of(user)], key);
    }
    finish(0);
    return NULL;
}

void SteamAPI_ISteamMatchmaking_SetLobbyMemberData(void *self, uint64_t id, const char *key,
                                                   const char *value) {
    valve_lobby *lobby = begin_as_member(self, id);
    finish_setting(lobby ? &lobby->member_data[my_index] : NULL, key, value);
}
