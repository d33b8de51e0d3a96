/* baton relay: runs the library's relay on UDP, with its files and its programs. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/data_folder.h"
#include "cli/inspecting.h"
#include "cli/key_file.h"
#include "cli/relay_files.h"
#include "cli/relay_log.h"
#include "cli/relay_options.h"
#include "cli/relay_report.h"
#include "cli/relay_waking.h"
#include "cli/signals.h"

enum {
    CHORES_US = 250000,
    METRICS_US = 50000
};

typedef struct service {
    bt_relay_options options;
    bt_relay_log log;
    baton_transport *udp;
    baton_relay *relay;
    baton_inspector *inspector; /* Or NULL. */
    bt_path key_path;
    bt_relay_files files;
    bt_wakers wakers;
    uint64_t counts_digest;
} service;

/* It stays NULL on a machine with no data folder, where the key then lasts for one run. */
static bool find_key(service *self, const char **path) {
    *path = self->options.key;
    if (*path) return true;
    bt_data_folder folder;
    bool opened = bt_data_folder_open(&folder, self->options.data);
    if (folder.path.text[0] && bt_path_join(&self->key_path, folder.path.text, "relay.key")) {
        *path = self->key_path.text;
    }
    bt_data_folder_close(&folder);
    return opened;
}

static int create_relay(service *self) {
    baton_relay_config config = self->options.relay;
    config.transport = self->udp;
    config.logger = &self->log.logger;
    baton_result result = baton_relay_create(&config, &self->relay);
    if (result == BATON_ERROR_ARGUMENT) return bt_wrong_call("relay", "%s", baton_error_text());
    if (result != BATON_OK) return bt_fail("%s", baton_error_text());
    bt_relay_report_buffers(self->udp, self->options.udp.buffer_bytes);

    const char *path;
    uint8_t secret[BATON_KEY_BYTES];
    if (!find_key(self, &path)) return BT_EXIT_FAILURE;
    if (!path) return BT_EXIT_SUCCESS;
    if (!bt_key_file_load(path, self->udp, secret)) return BT_EXIT_FAILURE;
    self->files.key = bt_follow_file(path);
    if (baton_relay_set_secret(self->relay, secret) == BATON_OK) return BT_EXIT_SUCCESS;
    return bt_fail("%s", baton_error_text());
}

static int start(service *self) {
    const bt_relay_options *options = &self->options;
    if (!bt_relay_log_open(&self->log, options)) return BT_EXIT_FAILURE;
    if (baton_udp_open(&options->udp, &self->udp) != BATON_OK) {
        return bt_fail("%s", baton_error_text());
    }
    int status = bt_inspecting_start("relay", options->inspect, true, &self->inspector);
    if (status == BT_EXIT_SUCCESS) status = create_relay(self);
    if (status != BT_EXIT_SUCCESS) return status;
    bt_inspecting_follow_relay(self->inspector, self->relay);
    self->files.game_keys = bt_follow_file(options->game_keys);
    self->files.reserved = bt_follow_file(options->reserved);
    if ((options->game_keys && !bt_relay_load_game_keys(self->relay, options->game_keys)) ||
        (options->reserved &&
         !bt_relay_load_reserved(self->relay, &self->wakers, options->reserved))) {
        return BT_EXIT_FAILURE;
    }
    char key[BATON_KEY_TEXT_BYTES];
    char text[BATON_ADDRESS_TEXT_BYTES];
    baton_address address;
    baton_transport_address(self->udp, &address);
    bt_note(BATON_LOG_INFO, "the relay's key is %s", baton_relay_key(self->relay, key));
    bt_note(BATON_LOG_INFO, "listening on %s", baton_address_format(&address, text, sizeof text));
    return BT_EXIT_SUCCESS;
}

static void serve(service *self) {
    uint64_t counts_us = self->options.counts_every_s * 1000000;
    uint64_t chores_due_us = baton_transport_now_us(self->udp);
    uint64_t counts_due_us = chores_due_us + counts_us;
    uint64_t metrics_due_us = self->inspector ? chores_due_us : UINT64_MAX;
    while (!bt_stop_requested()) {
        baton_relay_step(self->relay);
        bt_wakers_start(&self->wakers, self->relay);
        uint64_t now_us = baton_transport_now_us(self->udp);
        if (now_us >= chores_due_us) {
            chores_due_us = now_us + CHORES_US;
            bt_relay_follow_files(self->relay, &self->wakers, &self->files);
            bt_wakers_reap(&self->wakers, self->relay);
        }
        if (now_us >= counts_due_us) {
            counts_due_us = now_us + counts_us;
            bt_relay_report_counts(self->relay, &self->counts_digest);
        }
        if (now_us >= metrics_due_us) {
            metrics_due_us = now_us + METRICS_US;
            bt_inspecting_serve(self->inspector);
        }
        uint64_t due_us = baton_relay_next_deadline_us(self->relay);
        if (metrics_due_us < due_us) due_us = metrics_due_us;
        baton_transport_wait(self->udp, due_us < chores_due_us ? due_us : chores_due_us);
    }
    bt_relay_report_counts(self->relay, &self->counts_digest);
}

int bt_command_relay(int argc, char **argv) {
    service self = {0};
    int status;
    if (!bt_relay_options_parse(argc, argv, &self.options, &status)) return status;
    bt_catch_stop_signals();
    status = start(&self);
    if (status == BT_EXIT_SUCCESS) serve(&self);
    bt_inspecting_stop(self.inspector);
    bt_wakers_free(&self.wakers);
    baton_relay_destroy(self.relay);
    baton_transport_close(self.udp);
    bt_relay_log_close(&self.log);
    return status;
}
