/* Making a profile, its frame, and its news. */
#include "base/error.h"
#include "base/log.h"
#include "base/sized.h"
#include "base/text.h"
#include "session/state.h"
#include "store/profile_state.h"

#include <baton/store.h>

#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    DEFAULT_INTERVAL_MS = 1000,
    DEFAULT_CLOUD_INTERVAL_MS = 30000,
    MAX_REPORTS = 256
};

baton_result bt_profile_require(const baton_profile *profile, bool loaded) {
    if (!profile) return BT_FAIL(BATON_ERROR_ARGUMENT, "the profile is NULL.");
    if (loaded ? profile->loaded : !profile->load_tried) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STATE, "that must come %s the profile is loaded.",
                   loaded ? "after" : "before");
}

void bt_profile_tell(baton_profile *profile, baton_profile_news_kind kind, const char *name,
                     const char *format, ...) {
    bt_profile_report report = {.kind = kind};
    bt_report_text text;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text, sizeof text, format, values);
    va_end(values);
    bt_copy_printable(report.text, sizeof report.text, text, strlen(text));
    (void)snprintf(report.name, sizeof report.name, "%s", name);
    bt_log(&profile->logger, BATON_LOG_WARNING, "profile", "%s", report.text);
    if (profile->reports.count >= MAX_REPORTS) return;
    if (BT_RESERVE(&profile->allocator, profile->reports, profile->reports.count + 1)) {
        profile->reports.items[profile->reports.count++] = report;
    }
}

uint64_t bt_profile_draw_id(void) {
    uint64_t id = 0;
    while (!id) randombytes_buf(&id, sizeof id);
    return id;
}

static baton_result make_worlds(baton_profile *profile, const baton_schema *schema) {
    baton_schema *empty = NULL;
    if (!schema) BT_TRY(baton_schema_create(&profile->allocator, &empty));
    baton_world_config config = {
        .size = sizeof config, .schema = schema ? schema : empty, .allocator = &profile->allocator};
    baton_result result = baton_world_create(&config, &profile->view.trial);
    config.logger = &profile->logger;
    if (result == BATON_OK) result = baton_world_create(&config, &profile->view.world);
    baton_schema_destroy(empty);
    return result;
}

static baton_result take_places(baton_profile *profile, const baton_profile_config *config) {
    bt_profile_disk *disk = &profile->disk;
    bt_profile_cloud *cloud = &profile->cloud;
    const char *name = config->name ? config->name : "player";
    if (baton_check_world_name(name) != BATON_OK) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a profile is named as a world is: %s",
                       baton_error_text());
    }
    (void)snprintf(cloud->name, sizeof cloud->name, "%s.profile", name);
    if (config->folder && (!*config->folder || strlen(config->folder) >= sizeof disk->folder)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a profile's folder needs a path of 1 to %zu bytes.",
                       sizeof disk->folder - 1);
    }
    if (config->folder) (void)snprintf(disk->folder, sizeof disk->folder, "%s", config->folder);
    (void)snprintf(disk->path, sizeof disk->path, "%s/%s", disk->folder, cloud->name);
    if (!config->cloud) return BATON_OK;
    BT_TRY(bt_sized_read(&cloud->provider, sizeof cloud->provider, config->cloud,
                         "baton_cloud_provider"));
    cloud->in_use = true;
    if (config->folder && cloud->provider.read && cloud->provider.write && cloud->provider.remove) {
        return BATON_OK;
    }
    return BT_FAIL(BATON_ERROR_ARGUMENT, "a cloud needs a folder, and every function but destroy.");
}

static baton_result set_up(baton_profile *profile, const baton_profile_config *config) {
    uint64_t interval_ms = config->interval_ms ? config->interval_ms : DEFAULT_INTERVAL_MS;
    uint64_t cloud_ms =
        config->cloud_interval_ms ? config->cloud_interval_ms : DEFAULT_CLOUD_INTERVAL_MS;
    profile->interval_us = interval_ms * 1000;
    profile->cloud_interval_us = cloud_ms * 1000;
    profile->logger = bt_logger_or_silent(config->logger);
    profile->view.bytes = profile->disk.bytes = bt_writer_growing(&profile->allocator);
    profile->cloud.allocator = bt_allocator_or_default(NULL);
    profile->cloud.bytes = bt_writer_growing(&profile->cloud.allocator);
    if (sodium_init() < 0) return BT_FAIL(BATON_ERROR_SYSTEM, "libsodium could not start.");
    BT_TRY(take_places(profile, config));
    BT_TRY(make_worlds(profile, config->schema));
    if (config->no_thread || !config->folder) return BATON_OK;
    BT_TRY(bt_worker_start(&profile->disk.worker, &profile->allocator));
    return config->cloud ? bt_worker_start(&profile->cloud.worker, &profile->allocator) : BATON_OK;
}

baton_result baton_profile_create(const baton_profile_config *config, baton_profile **profile) {
    BT_REQUIRE(profile);
    *profile = NULL;
    baton_profile_config given;
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_profile_config"));
    baton_allocator allocator = bt_allocator_or_default(given.allocator);
    baton_profile *made = bt_allocate(&allocator, 1, sizeof *made);
    if (!made) return BATON_ERROR_MEMORY;
    made->allocator = allocator;
    baton_result result = set_up(made, &given);
    if (result == BATON_OK) {
        *profile = made;
    } else {
        baton_profile_destroy(made);
    }
    return result;
}

void baton_profile_destroy(baton_profile *profile) {
    if (!profile) return;
    const baton_allocator *allocator = &profile->allocator;
    bt_worker_stop(&profile->cloud.worker, allocator);
    bt_writer_free(&profile->cloud.bytes);
    bt_cloud_copy_free(allocator, &profile->cloud.copy);
    bt_profile_disk_close(profile);
    bt_profile_file_free(allocator, &profile->file);
    bt_stats_free(allocator, &profile->stats);
    baton_world_destroy(profile->view.world);
    baton_world_destroy(profile->view.trial);
    bt_writer_free(&profile->view.bytes);
    bt_free(allocator, profile->reports.items);
    bt_free(allocator, profile);
}

baton_result baton_profile_load(baton_profile *profile) {
    BT_TRY(bt_profile_require(profile, false));
    profile->load_tried = true;
    BT_TRY(bt_profile_disk_load(profile));
    BT_TRY(bt_profile_show(profile, &(bt_sheet){0}));
    bt_profile_cloud_settle(profile);
    BT_TRY(bt_stats_begin(profile));
    profile->loaded = true;
    return BATON_OK;
}

baton_world *baton_profile_world(baton_profile *profile) {
    return profile && profile->loaded ? profile->view.world : NULL;
}

/* A first host hears that its world is new before it is shown the run. */
static bt_whereabouts whereabouts_in(const baton_session *session) {
    const bt_news *news = &session->news;
    bt_whereabouts at = {session->proof.line.session_id, news->run, news->travels};
    if (news->started) return at;
    at.run = bt_record_number(&session->books, BT_RECORD_RUN);
    at.travels = bt_record_number(&session->books, BT_RECORD_TRAVELS);
    return at;
}

static baton_result follow(baton_profile *profile, bt_whereabouts now) {
    bt_whereabouts was = profile->file.at;
    baton_lifetime ended = BATON_LIFETIME_DEFAULT;
    if (now.travels != was.travels) ended = BATON_LIFETIME_SCENE;
    if (now.run != was.run) ended = BATON_LIFETIME_RUN;
    if (now.session_id != was.session_id) ended = BATON_LIFETIME_SESSION;
    if (!ended) return BATON_OK;
    bt_stats_store(profile);
    BT_TRY(bt_profile_clear(profile, ended));
    bt_stats_store(profile);
    profile->file.at = now;
    if (profile->file.own.count) profile->disk.changes++;
    return baton_profile_save(profile);
}

baton_result baton_profile_observe(baton_profile *profile, const baton_session *session,
                                   const baton_event *event) {
    BT_TRY(bt_profile_require(profile, true));
    BT_REQUIRE(session);
    BT_REQUIRE(event);
    if (session->host || session->news.started) BT_TRY(follow(profile, whereabouts_in(session)));
    if (event->kind != BATON_EVENT_TALLY) return BATON_OK;
    baton_result result = baton_profile_record(profile, event->text, (int64_t)event->number);
    return result == BATON_ERROR_NOT_FOUND ? BATON_OK : result;
}

baton_result baton_profile_update(baton_profile *profile, uint64_t now_us) {
    BT_TRY(bt_profile_require(profile, true));
    profile->now_us = now_us;
    BT_TRY(bt_profile_capture(profile));
    bt_profile_cloud_step(profile);
    if (now_us - profile->stats.stored_us >= profile->interval_us) bt_stats_store(profile);
    bt_profile_disk_step(profile);
    return BATON_OK;
}

baton_result baton_profile_save(baton_profile *profile) {
    BT_TRY(bt_profile_require(profile, true));
    BT_TRY(bt_profile_capture(profile));
    profile->disk.urgent = true;
    bt_profile_disk_step(profile);
    return BATON_OK;
}

baton_result baton_profile_flush(baton_profile *profile) {
    BT_TRY(bt_profile_require(profile, true));
    BT_TRY(bt_profile_capture(profile));
    bt_stats_store(profile);
    BT_TRY(bt_profile_disk_flush(profile));
    if (bt_profile_cloud_lacks(profile)) bt_profile_cloud_settle(profile);
    return bt_profile_disk_flush(profile);
}

bool baton_profile_poll(baton_profile *profile, baton_profile_news *news) {
    if (!profile || !profile->loaded || !news) return false;
    *news = (baton_profile_news){.name = "", .text = ""};
    if (profile->reports_taken == profile->reports.count) {
        profile->reports_taken = profile->reports.count = 0;
        return bt_stats_take_news(profile, news);
    }
    const bt_profile_report *report = &profile->reports.items[profile->reports_taken++];
    *news = (baton_profile_news){.kind = report->kind, .name = report->name, .text = report->text};
    return true;
}

baton_result baton_profile_get_status(const baton_profile *profile, baton_profile_status *status) {
    BT_REQUIRE(profile);
    const bt_profile_disk *disk = &profile->disk;
    baton_profile_status ours = {.failure = disk->failure,
                                 .cloud_failure = profile->cloud.failure,
                                 .writes = disk->writes,
                                 .uploads = profile->cloud.uploads,
                                 .saved = disk->folder[0] && disk->written == disk->changes,
                                 .in_cloud =
                                     profile->cloud.in_use && !bt_profile_cloud_lacks(profile),
                                 .uses_cloud = profile->cloud.in_use,
                                 .frozen = disk->frozen};
    return bt_sized_write(status, &ours, sizeof ours, "baton_profile_status");
}
