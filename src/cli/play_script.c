/* Loading the script, with all that the command lends it: transports, keys, a screen and logs. */
#include "cli/console.h"
#include "cli/key_file.h"
#include "cli/play_state.h"

#include <baton/discovery.h>
#include <baton/udp.h>

static const char *open_offline(void *context, baton_transport **transport) {
    const bt_play_state *self = context;
    const char *failure = bt_play_steam_offline(&self->steam, transport);
    if (failure || *transport) return failure;
    return baton_clock_open(NULL, transport) == BATON_OK ? NULL : baton_error_text();
}

static const char *open_host(void *context, int port, baton_transport **transport) {
    bt_play_state *self = context;
    bool names_udp = self->network.bind || self->network.port >= 0 || port >= 0 ||
                     bt_script_names_relay(self->script);
    const char *failure = bt_play_steam_host(&self->steam, names_udp, transport);
    if (failure || *transport)
        return failure ? failure : bt_network_wrap(&self->network, transport);
    failure = bt_network_host(&self->network, port, transport);
    if (!failure) bt_operator_listen(&self->admin, *transport);
    return failure;
}

static const char *open_join(void *context, const char *address, baton_transport **transport) {
    bt_play_state *self = context;
    const char *failure = bt_play_steam_join(&self->steam, address, transport);
    if (failure || *transport)
        return failure ? failure : bt_network_wrap(&self->network, transport);
    failure = bt_network_join(&self->network, address, transport);
    if (!failure) bt_operator_listen(&self->admin, *transport);
    return failure;
}

static const char *open_browser(void *context, const char *relay, baton_transport **transport) {
    const bt_play_state *self = context;
    return bt_network_browse(&self->network, relay, transport);
}

static void print_line(void *context, const char *line, size_t length) {
    bt_play_state *self = context;
    bt_print_line(NULL, line, length);
    bt_telemetry_note(&self->telemetry, BATON_LOG_DEBUG, "print", line);
}

static void entered(void *context, baton_session *session) {
    bt_play_state *self = context;
    bt_telemetry_follow(&self->telemetry, session);
    bt_inspecting_follow(self->inspector, session);
}

static const char *inspect(void *context, unsigned port, const char **url) {
    bt_play_state *self = context;
    if (self->options->playtest) return "this is a playtest.";
    if (self->options->metrics_only) return "this process was started with --metrics-only.";
    const char *failure = bt_inspecting_open(port, &self->inspector, url);
    if (self->script) bt_inspecting_follow(self->inspector, bt_script_session(self->script));
    return failure;
}

static void observe(void *context, baton_session *session, const baton_event *event) {
    bt_play_state *self = context;
    if (event->kind == BATON_EVENT_HOLD && !bt_script_is_leaving(self->script)) {
        bt_note(BATON_LOG_INFO, "holding for the host");
    }
    if (event->kind == BATON_EVENT_RESUME) bt_note(BATON_LOG_INFO, "play resumes");
    if (event->kind == BATON_EVENT_HOST_CHANGED && !baton_is_host(session)) {
        bt_note(BATON_LOG_INFO, "the session has a new host");
    }
    if (event->kind == BATON_EVENT_LOBBY && event->number == BATON_LOBBY_OPEN &&
        baton_is_host(session)) {
        bt_note(BATON_LOG_INFO, "others can --join %s", baton_lobby_invite(session));
    }
    bt_operator_observe(&self->admin, session, event);
    bt_standby_observe(&self->standby, event);
}

static bool load_server_key(bt_play_state *self, baton_session_config *config) {
    char key[BATON_KEY_TEXT_BYTES] = "";
    if (!bt_key_file_load(self->options->server_key, self->clock, self->server_secret))
        return false;
    config->secret = self->server_secret;
    (void)baton_public_key(config->secret, key);
    bt_note(BATON_LOG_INFO, "this server's key is %s", key);
    return true;
}

/* A server has no seat to come back to, so it leaves the player's key to a player. */
static bool load_keys(bt_play_state *self, baton_session_config *config) {
    const bt_play_options *options = self->options;
    if (!bt_play_is_server(options) &&
        !bt_data_folder_claim_player(&self->data, self->clock, config)) {
        return false;
    }
    if (options->server_key && !load_server_key(self, config)) return false;
    bool shares = bt_play_is_server(options) || options->opening == BT_SCRIPT_START_HOST;
    if (!shares && !options->standby_key) return true;
    return bt_data_folder_share_standby_key(&self->data, options->standby_key, self->clock, config);
}

bool bt_play_load_script(bt_play_state *self) {
    const bt_play_options *options = self->options;
    bt_script_config config = {
        .folder = options->call.folder,
        .args = options->call.words,
        .arg_count = options->call.word_count,
        .policy = bt_play_is_server(options) ? BT_SCRIPT_ERRORS_LOGGED : BT_SCRIPT_ERRORS_END,
        .hooks = {.context = self,
                  .open_offline = open_offline,
                  .open_host = open_host,
                  .open_join = open_join,
                  .open_browser = open_browser,
                  .print = print_line,
                  .entered = entered,
                  .inspect = inspect,
                  .observe = observe,
                  .screen = bt_terminal_lend(&self->terminal)},
        .worlds = self->worlds,
        .world = options->world,
        .record = options->record,
        .session = options->session,
    };
    bt_telemetry_lend(&self->telemetry, &config);
    config.session.lobby = &options->lobby.config;
    baton_transport_random(self->clock, &config.entropy, sizeof config.entropy);
    if (!load_keys(self, &config.session)) return false;
    bt_path profiles;
    bool is_player = !bt_play_is_server(options) && config.session.secret;
    if (is_player && bt_path_join(&profiles, self->data.path.text, "profiles")) {
        if (!bt_cloud_open(options->cloud, &self->cloud)) return false;
        config.profile_folder = profiles.text;
        config.cloud = self->cloud;
    }
    bt_play_steam_open(&self->steam, &options->steam, config.session.logger);
    bt_play_steam_lend(&self->steam, &config);
    bt_door_lists lists = {0};
    bool listed = bt_door_lists_load(&lists, &options->door, &config.session);
    if (listed) self->script = bt_script_load(&config);
    bt_door_lists_free(&lists);
    if (listed && !self->script) bt_fail("there is not enough memory to load the script.");
    return self->script != NULL;
}
