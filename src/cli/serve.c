/* baton serve: a machine with no player, which hosts or stands by. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/play.h"

#include <string.h>

typedef struct standby_flags {
    bool given;
    const char *address;      /* Of --standby. */
    const char *join_address; /* Of --join. */
} standby_flags;

static int choose_opening(bt_play_options *options, const standby_flags *standby) {
    if (!standby->given) {
        if (standby->join_address) return bt_wrong_call("serve", "--join needs --standby.");
        if (options->reclaim) return bt_wrong_call("serve", "--reclaim needs --standby.");
        options->opening = BT_SCRIPT_START_HOST;
        return BT_EXIT_SUCCESS;
    }
    if (!standby->address == !standby->join_address) {
        return bt_wrong_call("serve", "--standby needs one address: --standby HOST:PORT.");
    }
    if (standby->address) {
        return bt_play_options_join(options, "serve", "--standby", standby->address);
    }
    return bt_play_options_join(options, "serve", "--join", standby->join_address);
}

static int check_scene(const char *scene) {
    if (!scene || (strlen(scene) <= BATON_MAX_SCENE_BYTES && bt_is_inert(scene))) {
        return BT_EXIT_SUCCESS;
    }
    return bt_wrong_call("serve",
                         "--scene takes up to %d bytes of UTF-8 with no control characters.",
                         BATON_MAX_SCENE_BYTES);
}

int bt_command_serve(int argc, char **argv) {
    bt_play_options options = {.session = {.kind = BATON_MEMBER_SERVER, .name = "Server"}};
    standby_flags standby = {0};
    uint64_t tick_rate_hz = 0;
    uint64_t budget_bytes_per_s = 0;
    const bt_flag flags[] = {
        {"--scene", "NAME", "Where the world starts.", .text = &options.session.scene},
        {"--tick", "HZ", "The tick rate.", .whole = &tick_rate_hz, .min = 1, .max = 1000},
        {"--interest", "METRES", "How far players see from what they own.",
         .real = &options.session.interest_radius, .min_real = 1e-3, .max_real = 1e12},
        {"--budget", "BYTES", "The state that each player is sent in a second.",
         .whole = &budget_bytes_per_s, .min = 1, .max = UINT32_MAX},
        {"--key", "FILE", "The server's own key, for a code that a relay reserves; made if absent.",
         .text = &options.server_key},
        {"--bans", "FILE", "Where bans are kept. By default bans.txt in the data folder.",
         .text = &options.bans},
        {"--standby", "HOST:PORT", "Joins that session, to inherit it if its host stops or dies.",
         .given = &standby.given, .text = &standby.address, .value_is_optional = true},
        {"--join", "HOST:PORT", "Another place for the address of --standby.",
         .text = &standby.join_address},
        {"--reclaim", NULL, "With --standby: asks to be the host as soon as it is in.",
         .given = &options.reclaim},
        {0}};
    const bt_usage usage = {
        .name = "serve",
        .forms = "baton serve DIR [options]\n"
                 "baton serve DIR --standby HOST:PORT [--reclaim] [options]",
        .summary = "Runs the game in DIR with no player of its own. An error in a handler is "
                   "logged, and the server goes on. --scene, --tick, --interest and --budget beat "
                   "the script's net.configure.",
        .example = "baton serve dash --port 7777\n"
                   "baton serve dash --port 7778 --standby localhost:7777",
        .flags = flags};
    if (!bt_play_options_parse(&options, &usage, argc, argv)) return options.call.status;
    options.session.tick_rate_hz = (uint32_t)tick_rate_hz;
    options.session.budget_bytes_per_s = (uint32_t)budget_bytes_per_s;
    int status = check_scene(options.session.scene);
    if (status == BT_EXIT_SUCCESS) status = choose_opening(&options, &standby);
    return status == BT_EXIT_SUCCESS ? bt_play(&options) : status;
}
