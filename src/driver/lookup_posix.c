/* getaddrinfo on a detached thread. It cannot be cancelled, so a lookup may outlive its transport
 * and the game's allocator; that is why its memory, alone in Baton, is the C library's. */
#define _GNU_SOURCE

#include "driver/lookup.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/thread_posix.h"
#include "driver/sockaddr_posix.h"

#include <net/if.h>
#include <netdb.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

struct bt_lookup {
    atomic_int holders; /* The thread and the caller. The thread lets go once it has answered. */
    bt_lookup_function function;
    char name[BT_HOST_BYTES];
    bt_lookup_answer answer;
};

void bt_lookup_with_system(const char *name, bt_lookup_answer *answer) {
    struct addrinfo hints = {.ai_family = AF_UNSPEC, .ai_socktype = SOCK_DGRAM};
    struct addrinfo *found;
    int error = getaddrinfo(name, NULL, &hints, &found);
    if (error) {
        bool in_doubt =
            error == EAI_AGAIN || error == EAI_FAIL || error == EAI_MEMORY || error == EAI_SYSTEM;
        answer->result = in_doubt ? BATON_ERROR_SYSTEM : BATON_ERROR_NOT_FOUND;
        (void)snprintf(answer->detail, sizeof answer->detail, "%s", gai_strerror(error));
        return;
    }
    for (struct addrinfo *it = found; it && answer->count < BT_LOOKUP_ADDRESSES; it = it->ai_next) {
        bt_sockaddr address = {0};
        memcpy(&address, it->ai_addr, BT_MIN(it->ai_addrlen, sizeof address));
        answer->addresses[answer->count++] = bt_from_sockaddr(&address);
    }
    freeaddrinfo(found);
}

void bt_lookup_release(bt_lookup *lookup) {
    if (lookup && atomic_fetch_sub(&lookup->holders, 1) == 1) free(lookup);
}

static void *look_up(void *argument) {
    bt_lookup *lookup = argument;
    lookup->function(lookup->name, &lookup->answer);
    bt_lookup_release(lookup);
    return NULL;
}

baton_result bt_lookup_start(bt_lookup_function function, const char *name, bt_lookup **lookup) {
    bt_lookup *made = calloc(1, sizeof *made);
    if (!made) return BT_FAIL(BATON_ERROR_MEMORY, "out of memory to look up \"%s\".", name);
    atomic_init(&made->holders, 2);
    made->function = function;
    (void)snprintf(made->name, sizeof made->name, "%s", name);
    pthread_t thread;
    int error = bt_pthread_create(&thread, look_up, made);
    if (error) {
        free(made);
        return BT_FAIL(BATON_ERROR_SYSTEM, "cannot start a thread to look up \"%s\": %s.", name,
                       strerror(error));
    }
    (void)pthread_detach(thread);
    *lookup = made;
    return BATON_OK;
}

const char *bt_lookup_name(const bt_lookup *lookup) {
    return lookup->name;
}

const bt_lookup_answer *bt_lookup_poll(bt_lookup *lookup) {
    return atomic_load(&lookup->holders) == 1 ? &lookup->answer : NULL;
}

uint32_t bt_lookup_interface(const char *name) {
    return if_nametoindex(name);
}
