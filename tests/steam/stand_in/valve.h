/* All that the stand-in for Steam knows: its servers, and each user's client. It is one file, which
 * every copy of the library maps, in any process. A test maps it too, to cause faults and to look.
 *
 * A copy reads two variables when it starts: STAND_IN_FILE, and STAND_IN_USER, an index. */
#ifndef TESTS_STEAM_VALVE_H
#define TESTS_STEAM_VALVE_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    VALVE_USERS = 6,
    VALVE_LOBBIES = 8,
    VALVE_INBOX = 256,
    VALVE_POSTS = 64,
    VALVE_CALLS = 16,
    VALVE_PRESENCE_KEYS = 30,
    VALVE_STATS = 4,
    VALVE_APP = 480
};

#define VALVE_FIRST_USER UINT64_C(76561197960265729)
#define VALVE_FIRST_LOBBY UINT64_C(109775240917155841)

typedef struct valve_pair {
    char key[64], value[256];
} valve_pair;

typedef struct valve_lobby {
    int type, max_members;
    int members[VALVE_USERS]; /* In the order of their coming. With none, the lobby is gone. */
    int member_count, owner;
    bool invited[VALVE_USERS];
    valve_pair data, member_data[VALVE_USERS]; /* One key each is enough. */
} valve_lobby;

typedef struct valve_packet {
    uint64_t due_us; /* 0 in a free place. */
    int from, channel, length;
    uint8_t data[1300];
} valve_packet;

/* A callback, or the result of a call. */
typedef struct valve_post {
    uint64_t due_us;
    int id, length;
    uint64_t data[88];
} valve_post;

typedef struct valve_session {
    enum {
        NO_SESSION,
        ASKED_OF_US,
        ACCEPTED,
        BROKEN
    } state;
    uint64_t good_us, asked_us;
    int channels[4], channel_count;
} valve_session;

typedef struct valve_stat {
    char name[64];
    enum {
        WHOLE_STAT,
        FLOAT_STAT,
        ACHIEVEMENT
    } kind;
    double value, stored, highest_stored;
    double most; /* If it is not 0, the servers refuse more. */
} valve_stat;

typedef struct valve_user {
    /* Faults. */
    bool no_client, old_client, offline, no_overlay;
    bool stranger;    /* No one's friend. */
    bool unreachable; /* By networking messages. */
    bool account_cloud_off, app_cloud_off, reads_fail, writes_fail;
    int create_result, store_result; /* An EResult, in place of success. */
    uint32_t enter_response;         /* An EChatRoomEnterResponse, likewise. */
    bool calls_fail, store_refused;
    uint64_t answer_delay_us; /* For calls and callbacks. */

    bool started;
    int starts, shutdowns, dialogs, stores, relay_starts, closed_channels;
    valve_session sessions[VALVE_USERS];
    valve_packet inbox[VALVE_INBOX];
    int inbox_count, unreleased;
    valve_post posts[VALVE_POSTS], calls[VALVE_CALLS];
    unsigned first_post, post_count, call_count;
    valve_pair presence[VALVE_PRESENCE_KEYS];

    uint64_t quota_bytes;
    struct valve_file {
        char name[260]; /* Empty if there is none. */
        int length;
        uint8_t data[4096];
    } file;
    valve_stat stats[VALVE_STATS];
    uint64_t stats_due_us;
} valve_user;

typedef struct valve {
    pthread_mutex_t lock;
    uint64_t now_us; /* 0 for the system's time. */
    uint64_t delay_us, random;
    unsigned loss_percent;
    int misuses; /* Calls that Valve's documents forbid. */
    int lobby_count;
    valve_lobby lobbies[VALVE_LOBBIES];
    valve_user users[VALVE_USERS];
} valve;

static inline int valve_place_in(const valve_lobby *lobby, int user) {
    for (int i = 0; i < lobby->member_count; i++) {
        if (lobby->members[i] == user) return i;
    }
    return -1;
}

/* The next owner is the newest member, who is the least likely to be a session's heir. */
static inline void valve_drop(valve_lobby *lobby, int user) {
    int place = valve_place_in(lobby, user);
    if (place < 0) return;
    for (int i = place + 1; i < lobby->member_count; i++) lobby->members[i - 1] = lobby->members[i];
    lobby->member_count--;
    lobby->member_data[user] = (valve_pair){0};
    if (lobby->owner == user && lobby->member_count) {
        lobby->owner = lobby->members[lobby->member_count - 1];
    }
}

#endif
