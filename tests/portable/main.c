/* Holds one session, its replay and its save to pinned digests, on any platform. It uses only
 * standard C and the public API. */
#include "must.h"
#include "party.h"
#include "pins.h"
#include "reading.h"

#include <baton/archive.h>

#include <inttypes.h>
#include <string.h>

static const char usage[] =
    "usage: portable write FOLDER       Play the session, leave its replay and save, check all "
    "three\n"
    "       portable read FOLDER        Check the replay and save that any platform left\n"
    "       portable pin FOLDER HEADER  As write, but make these results the pins\n";

typedef struct digests {
    uint64_t session, replay, save;
} digests;

typedef struct path {
    char text[4096];
} path;

static path path_in(const char *folder, const char *name) {
    path joined;
    int length = snprintf(joined.text, sizeof joined.text, "%s/%s", folder, name);
    EXPECT(length > 0 && (size_t)length < sizeof joined.text);
    return joined;
}

static FILE *open_file(const char *name, const char *mode) {
    FILE *file = fopen(name, mode);
    if (!file) perror(name);
    EXPECT(file != NULL);
    return file;
}

/* Making a world also makes the folder, which standard C cannot. */
static baton_store_provider *empty_provider(const char *folder) {
    baton_store_provider *provider;
    MUST(baton_sqlite_provider_create(folder, &provider));
    baton_result made = baton_make_saved_world(provider, WORLD_NAME);
    if (made != BATON_ERROR_STATE) MUST(made);
    MUST(baton_delete_saved_world(provider, WORLD_NAME));
    return provider;
}

static uint64_t write_folder(const harbour *game, const char *folder) {
    path first_folder = path_in(folder, "first-host");
    path replay_path = path_in(folder, "match.replay");
    baton_store_provider *successor = empty_provider(folder);
    baton_store_provider *first_host = empty_provider(first_folder.text);
    party_outputs outputs = {first_host, successor, open_file(replay_path.text, "wb")};
    uint64_t digest = play_session(game, &outputs);
    EXPECT(fclose(outputs.replay) == 0);
    baton_store_provider_destroy(first_host);
    baton_store_provider_destroy(successor);
    return digest;
}

static void read_folder(const harbour *game, const char *folder, digests *found) {
    path replay_path = path_in(folder, "match.replay");
    FILE *replay = open_file(replay_path.text, "rb");
    found->replay = digest_replay(game, replay);
    fclose(replay);

    baton_store_provider *provider;
    MUST(baton_sqlite_provider_create(folder, &provider));
    found->save = digest_save(game, provider);
    baton_store_provider_destroy(provider);
}

static void write_pins(const char *header, const digests *found) {
    FILE *file = open_file(header, "wb");
    fprintf(file,
            "/* What every platform must come to. The target renew_pins writes this file. */\n"
            "#define SESSION_PIN UINT64_C(0x%016" PRIx64 ")\n"
            "#define REPLAY_PIN UINT64_C(0x%016" PRIx64 ")\n"
            "#define SAVE_PIN UINT64_C(0x%016" PRIx64 ")\n",
            found->session, found->replay, found->save);
    EXPECT(fclose(file) == 0);
}

static bool matches(const char *name, uint64_t found, uint64_t pin) {
    printf("%-11s %016" PRIx64, name, found);
    if (found == pin)
        puts(", as pinned");
    else
        printf(", but the pin is %016" PRIx64 "\n", pin);
    return found == pin;
}

int main(int count, char **words) {
    bool pinning = count == 4 && strcmp(words[1], "pin") == 0;
    bool writing = pinning || (count == 3 && strcmp(words[1], "write") == 0);
    if (!writing && (count != 3 || strcmp(words[1], "read") != 0)) {
        fputs(usage, stderr);
        return 2;
    }
    harbour game = declare_harbour();
    digests found = {0};
    if (writing) found.session = write_folder(&game, words[2]);
    read_folder(&game, words[2], &found);
    baton_schema_destroy(game.schema);
    if (pinning) {
        write_pins(words[3], &found);
        return 0;
    }

    bool same = !writing || matches("session", found.session, SESSION_PIN);
    same = matches("replay", found.replay, REPLAY_PIN) && same;
    same = matches("save", found.save, SAVE_PIN) && same;
    if (!same) puts("If the change is meant, renew the pins: see docs/platforms/README.md.");
    return same ? 0 : 1;
}
