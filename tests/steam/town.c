/* A library is loaded once for each path, so each user is given a file of their own. */
#define _GNU_SOURCE

#include "steam/town.h"

#include "steam/stand_in/client.h"
#include "support/files.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum {
    FRAME_US = 16000
};

static uint64_t clock_now_us(void *context) {
    return ((steam_town *)context)->valve->now_us;
}

static void clock_random(void *context, void *bytes, size_t length) {
    for (uint8_t *byte = bytes; length--; byte++) {
        *byte = (uint8_t)baton_random_below(&((steam_town *)context)->random, 256);
    }
}

static void clock_wait(void *context, uint64_t until_us) {
    ((steam_town *)context)->valve->now_us = until_us;
}

static void map_valve(steam_town *town) {
    snprintf(town->file, sizeof town->file, "%s/valve", town->folder);
    int file = open(town->file, O_RDWR | O_CREAT, 0600);
    assert_int_equal(ftruncate(file, sizeof(valve)), 0);
    town->valve = mmap(NULL, sizeof(valve), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    assert_ptr_not_equal(town->valve, MAP_FAILED);
    close(file);
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&town->valve->lock, &attributes);
    setenv("STAND_IN_FILE", town->file, 1);
}

steam_town *town_create_in_real_time(void) {
    steam_town *made = calloc(1, sizeof *made);
    make_temporary_folder(made->folder, sizeof made->folder,
                          "baton st\xC3\xA9"
                          "am");
    map_valve(made);
    made->valve->delay_us = 50000;
    made->valve->loss_percent = 5;
    baton_field_config field = {.size = sizeof field, .name = "score", .kind = BATON_KIND_INT};
    assert_ok(baton_schema_create(NULL, &made->schema));
    assert_ok(baton_schema_add_field(made->schema, BATON_TYPE_SHARED, &field, &made->score));
    for (int i = 0; i < VALVE_USERS; i++) {
        town_resident *each = &made->residents[i];
        *each = (town_resident){.town = made, .index = i, .secret = {(uint8_t)(i + 1)}};
        each->config = (baton_session_config){
            .size = sizeof each->config, .schema = made->schema, .secret = each->secret};
        client_of(each)->quota_bytes = sizeof client_of(each)->file.data;
        client_of(each)->answer_delay_us = 100000;
    }
    return made;
}

steam_town *town_create(void) {
    steam_town *made = town_create_in_real_time();
    const char *seed = getenv("BATON_SEED");
    made->valve->now_us = 1000000000;
    made->valve->random = seed ? strtoull(seed, NULL, 10) : 1;
    baton_random_seed(&made->random, made->valve->random);
    baton_driver driver = {.size = sizeof driver,
                           .context = made,
                           .now_us = clock_now_us,
                           .random = clock_random,
                           .wait = clock_wait};
    assert_ok(baton_transport_open(&driver, NULL, &made->clock));
    return made;
}

void town_destroy(steam_town *town) {
    for (int i = 0; i < VALVE_USERS; i++) sign_out(&town->residents[i]);
    assert_int_equal(town->valve->misuses, 0);
    baton_transport_close(town->clock);
    baton_schema_destroy(town->schema);
    remove_tree(town->folder);
    free(town);
}

baton_steam_config install(town_resident *resident, const char *sdk) {
    static int copies;
    char text[512];
    snprintf(text, sizeof text, "%s/libstand_in_%s.so", STAND_IN_DIRECTORY, sdk);
    snprintf(resident->library, sizeof resident->library, "%s/steam_api_%d.so",
             resident->town->folder, copies++);
    int from = open(text, O_RDONLY);
    int to = open(resident->library, O_WRONLY | O_CREAT, 0700);
    assert_true(sendfile(to, from, NULL, INT32_MAX) > 0);
    close(from);
    close(to);
    snprintf(text, sizeof text, "%d", resident->index);
    setenv("STAND_IN_USER", text, 1);
    return (baton_steam_config){.size = sizeof(baton_steam_config),
                                .library = resident->library,
                                .clock = resident->town->clock};
}

typedef void function(void);

static function *game_function(const town_resident *resident, const char *name) {
    void *symbol = dlsym(resident->game, name);
    function *found;
    assert_non_null(symbol);
    memcpy(&found, &symbol, sizeof found);
    return found;
}

void start_as_game(town_resident *resident, baton_steam_owner owner) {
    resident->owner = owner;
    resident->game = dlopen(resident->library, RTLD_NOW);
    assert_int_equal(((int (*)(void *))game_function(resident, "SteamAPI_InitFlat"))(NULL), 0);
    if (owner == BATON_STEAM_OWNER_MANUAL_DISPATCH) {
        game_function(resident, "SteamAPI_ManualDispatch_Init")();
    }
}

/* As Valve's template does, it fetches the result of every call, its own or not. */
static void dispatch_as_game(town_resident *resident) {
    bool (*next)(int32_t, callback_message *) =
        (bool (*)(int32_t, callback_message *))game_function(
            resident, "SteamAPI_ManualDispatch_GetNextCallback");
    typedef bool fetcher(int32_t, uint64_t, void *, int, int, bool *);
    fetcher *fetch = (fetcher *)game_function(resident, "SteamAPI_ManualDispatch_GetAPICallResult");
    int32_t pipe = ((int32_t(*)(void))game_function(resident, "SteamAPI_GetHSteamPipe"))();
    for (callback_message message; next(pipe, &message); resident->game_callbacks++) {
        call_completed done;
        memcpy(&done, message.data, sizeof done);
        if (message.id == 703) {
            fetch(pipe, done.call, (char[64]){0}, (int)done.length, done.id, &(bool){0});
        }
        if (!resident->passes_nothing_on) {
            assert_ok(baton_steam_hear(resident->steam, message.id, message.data,
                                       (size_t)message.length));
        }
        ((void (*)(int32_t))game_function(resident, "SteamAPI_ManualDispatch_FreeLastCallback"))(
            pipe);
    }
}

town_resident *sign_in_with(steam_town *town, int index, const char *sdk, baton_steam_owner owner) {
    town_resident *signing = &town->residents[index];
    baton_steam_config config = install(signing, sdk);
    config.owner = owner;
    if (owner != BATON_STEAM_OWNER_BATON) start_as_game(signing, owner);
    assert_ok(baton_steam_open(&config, &signing->steam));
    return signing;
}

town_resident *sign_in(steam_town *town, int index) {
    return sign_in_with(town, index, "current", BATON_STEAM_OWNER_BATON);
}

void end_session(town_resident *resident) {
    baton_session_destroy(resident->session);
    resident->session = NULL;
    memset(resident->events, 0, sizeof resident->events);
}

void sign_out(town_resident *resident) {
    end_session(resident);
    baton_transport_close(resident->config.transport);
    baton_steam_close(resident->steam);
    if (resident->game) {
        assert_true(client_of(resident)->started);
        game_function(resident, "SteamAPI_Shutdown")();
    }
    if (resident->steam) assert_int_equal(client_of(resident)->unreleased, 0);
    resident->config.transport = NULL;
    resident->steam = NULL;
    resident->game = NULL;
    resident->crashed = client_of(resident)->unreachable = false;
}

baton_steam_info info_of(const town_resident *resident) {
    baton_steam_info info = {.size = sizeof info};
    assert_ok(baton_steam_get_info(resident->steam, &info));
    return info;
}

void open_transport(town_resident *resident) {
    if (resident->config.transport) return;
    assert_ok(baton_steam_open_transport(resident->steam, &resident->config.transport));
}

void begin_hosting(town_resident *resident, baton_steam_visibility visibility,
                   uint32_t max_members) {
    baton_steam_lobby_config lobby = {sizeof lobby, visibility, max_members};
    open_transport(resident);
    assert_ok(baton_host(&resident->config, &resident->session));
    assert_ok(baton_steam_attach(resident->steam, resident->session, &lobby));
}

void host(town_resident *resident, baton_steam_visibility visibility, uint32_t max_members) {
    int opened = resident->news[BATON_STEAM_LOBBY_OPEN];
    begin_hosting(resident, visibility, max_members);
    if (visibility == BATON_STEAM_NO_LOBBY) return;
    run_until(resident->town, resident->news[BATON_STEAM_LOBBY_OPEN] > opened);
}

void begin_joining(town_resident *resident, const char *address) {
    end_session(resident);
    open_transport(resident);
    assert_ok(baton_join(&resident->config, address, &resident->session));
    assert_ok(baton_steam_attach(resident->steam, resident->session, NULL));
}

static void try_to_join(town_resident *resident, const char *address) {
    begin_joining(resident, address);
    run_until(resident->town,
              resident->events[BATON_EVENT_JOINED] || resident->events[BATON_EVENT_REFUSED]);
}

void join(town_resident *resident, const char *address) {
    try_to_join(resident, address);
    if (resident->events[BATON_EVENT_REFUSED]) fail_msg("%s", resident->last_words);
}

const char *be_refused(town_resident *resident, const char *address) {
    try_to_join(resident, address);
    assert_int_equal(resident->events[BATON_EVENT_REFUSED], 1);
    return resident->last_words;
}

void crash(town_resident *resident) {
    resident->crashed = client_of(resident)->unreachable = true;
}

static void handle(town_resident *resident, const baton_event *event) {
    baton_world *shared = baton_session_world(resident->session);
    resident->events[event->kind]++;
    if (event->kind >= BATON_EVENT_REFUSED && event->kind <= BATON_EVENT_LEFT) {
        snprintf(resident->last_words, sizeof resident->last_words, "%s", event->text);
    }
    if (event->kind != BATON_EVENT_TICK || !baton_is_host(resident->session)) return;
    int64_t score;
    assert_ok(baton_get_int(shared, BATON_SHARED, resident->town->score, &score));
    assert_ok(baton_set_int(shared, BATON_SHARED, resident->town->score, score + 1));
}

void run_frame(town_resident *resident) {
    if (resident->game && resident->owner == BATON_STEAM_OWNER_MANUAL_DISPATCH) {
        dispatch_as_game(resident);
    } else if (resident->game) {
        game_function(resident, "SteamAPI_RunCallbacks")();
    }
    for (baton_steam_news news; baton_steam_poll(resident->steam, &news);) {
        resident->news[news.kind]++;
        resident->news_user = news.user;
        snprintf(resident->news_text[news.kind], sizeof *resident->news_text, "%s", news.text);
    }
    if (!resident->session) return;
    assert_ok(baton_receive(resident->session));
    for (baton_event event; baton_poll(resident->session, &event);) handle(resident, &event);
    assert_ok(baton_send(resident->session));
}

void run_town(steam_town *town) {
    if (town->clock) {
        town->valve->now_us += FRAME_US;
    } else {
        usleep(FRAME_US);
    }
    for (town_resident *each = town->residents; each < town->residents + VALVE_USERS; each++) {
        if (each->steam && !each->crashed) run_frame(each);
    }
}

void run_for_ms(steam_town *town, unsigned ms) {
    for (unsigned us = 0; us < ms * 1000; us += FRAME_US) run_town(town);
}

town_resident *host_of(steam_town *town) {
    town_resident *found = NULL;
    for (town_resident *each = town->residents; each < town->residents + VALVE_USERS; each++) {
        if (each->crashed || !baton_is_host(each->session)) continue;
        if (found) return NULL;
        found = each;
    }
    return found;
}

baton_player_info view_of(const town_resident *viewer, const town_resident *resident) {
    baton_player_info info = {.size = sizeof info};
    assert_ok(baton_describe_player(viewer->session, baton_me(resident->session), &info));
    return info;
}

const char *presence_of(const town_resident *resident, const char *key) {
    const valve_pair *presence = client_of(resident)->presence;
    for (int i = 0; i < VALVE_PRESENCE_KEYS; i++) {
        if (strcmp(presence[i].key, key) == 0) return presence[i].value;
    }
    return "";
}

uint64_t id_of(const town_resident *resident) {
    return VALVE_FIRST_USER + (uint64_t)resident->index;
}

valve_user *client_of(const town_resident *resident) {
    return &resident->town->valve->users[resident->index];
}
