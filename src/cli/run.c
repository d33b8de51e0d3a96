/* baton run: a machine with a player. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/play.h"

static int choose_opening(bt_play_options *options, bool host, const char *address) {
    if (host && address) return bt_wrong_call("run", "choose one of --host and --join.");
    if (address && options->standby_key) {
        return bt_wrong_call("run", "--standby-key is for a host, so it cannot go with --join.");
    }
    if (address) return bt_play_options_join(options, "run", "--join", address);
    if (options->ghosts && !host) return bt_wrong_call("run", "--ghosts needs --host.");
    options->opening = host ? BT_SCRIPT_START_HOST : BT_SCRIPT_START_OWN;
    return BT_EXIT_SUCCESS;
}

int bt_command_run(int argc, char **argv) {
    bt_play_options options = {.session.kind = BATON_MEMBER_PLAYER};
    bool host = false;
    const char *address = NULL;
    const bt_flag flags[] = {
        {"--host", NULL, "Starts a world that others can join.", .given = &host},
        {"--join", "HOST:PORT",
         "Joins a session, through any of its members. Also relay://HOST:PORT/CODE, or with "
         "--relay a code alone.",
         .text = &address},
        {"--cloud", "URL",
         "Keeps a copy of the profile in that WebDAV folder. Also BATON_CLOUD; a bearer token goes "
         "in BATON_CLOUD_TOKEN.",
         .text = &options.cloud},
        {0}};
    const bt_usage usage = {
        .name = "run",
        .forms = "baton run DIR [options]\n"
                 "baton run DIR --host [--relay HOST:PORT] [options]\n"
                 "baton run DIR --join HOST:PORT [options]\n"
                 "baton run DIR --join relay://HOST:PORT/CODE [options]",
        .summary = "Plays the game in DIR. With neither --host nor --join it is single player, or "
                   "whatever the script starts. Ctrl+C leaves cleanly: a host first hands the "
                   "session to another player.",
        .example = "baton run dash --host --name Ann\n"
                   "baton run dash --join localhost:7777 --name Bob",
        .flags = flags};
    if (!bt_play_options_parse(&options, &usage, argc, argv)) return options.call.status;
    int status = choose_opening(&options, host, address);
    return status == BT_EXIT_SUCCESS ? bt_play(&options) : status;
}
