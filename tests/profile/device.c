#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sky cloud;

static baton_result check_version(const char *version) {
    if (cloud.away) return baton_fail(BATON_ERROR_UNAVAILABLE, "it is away.");
    return (version ? strtoul(version, NULL, 10) : 0) == cloud.version ? BATON_OK
                                                                       : BATON_ERROR_STATE;
}

static baton_result read_sky(void *context, const char *name, baton_cloud_visitor visit,
                             void *visit_context) {
    (void)context;
    char version[16];
    snprintf(version, sizeof version, "%u", cloud.version);
    if (cloud.away) return check_version(NULL);
    if (!cloud.version) return BATON_ERROR_NOT_FOUND;
    return visit(visit_context, &(baton_cloud_file){.name = name,
                                                    .version = version,
                                                    .data = cloud.bytes,
                                                    .length = cloud.length});
}

static baton_result write_sky(void *context, const baton_cloud_file *file) {
    (void)context;
    void (*before)(void) = cloud.before_write;
    cloud.before_write = NULL;
    if (before) before();
    baton_result result = check_version(file->version);
    if (result != BATON_OK) return result;
    assert_true(file->length <= sizeof cloud.bytes);
    memcpy(cloud.bytes, file->data, file->length);
    cloud.length = file->length;
    cloud.version = ++cloud.versions;
    return cloud.loses_answers ? baton_fail(BATON_ERROR_UNAVAILABLE, "no answer.") : BATON_OK;
}

static baton_result remove_from_sky(void *context, const char *name, const char *version) {
    (void)context, (void)name;
    baton_result result = check_version(version);
    if (result == BATON_OK) cloud.version = 0;
    return result;
}

void clear_sky(void) {
    cloud = (sky){
        .provider = {sizeof cloud.provider, NULL, read_sky, write_sky, remove_from_sky, NULL}};
}

device device_at(const char *folder, const baton_cloud_provider *provider) {
    return (device){.config = {.size = sizeof(baton_profile_config),
                               .folder = folder,
                               .cloud = provider,
                               .no_thread = 1}};
}

static baton_schema *declare_variables(baton_kind title_kind) {
    static const baton_value hundred = {BATON_KIND_INT, .as.integer = 100};
    baton_field_config fields[] = {
        {.name = "coins", .default_value = &hundred, .int_max = 1000000},
        {.name = "best"},
        {.name = "hats", .kind = BATON_KIND_LIST, .of = BATON_KIND_INT, .capacity = 6},
        {.name = "times", .kind = BATON_KIND_MAP, .key = BATON_KIND_INT, .of = BATON_KIND_INT},
        {.name = "title", .kind = title_kind},
        {.name = "mood", .lifetime = BATON_LIFETIME_SESSION},
        {.name = "lives", .lifetime = BATON_LIFETIME_RUN},
        {.name = "keys", .lifetime = BATON_LIFETIME_SCENE}};
    baton_schema *schema;
    assert_ok(baton_schema_create(NULL, &schema));
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        fields[i].size = sizeof *fields;
        if (!fields[i].kind) fields[i].kind = BATON_KIND_INT;
        if (!fields[i].lifetime) fields[i].lifetime = BATON_LIFETIME_PERMANENT;
        assert_ok(baton_schema_add_field(schema, BATON_TYPE_SHARED, &fields[i], NULL));
    }
    return schema;
}

static baton_result declare_stats(baton_profile *profile) {
    static const char *const events[] = {"kill", "boss"};
    const baton_stat_config stats[] = {
        {sizeof *stats, "kills", events, 2, BATON_LIFETIME_PERMANENT, 0},
        {sizeof *stats, "streak", events, 1, BATON_LIFETIME_DEFAULT, 0},
        {sizeof *stats, "depth", NULL, 0, BATON_LIFETIME_PERMANENT, 1}};
    const baton_achievement_config achievements[] = {{sizeof *achievements, "slayer", "kills", 10},
                                                     {sizeof *achievements, "spree", "streak", 3}};
    const baton_unlock_config unlocks[] = {
        {sizeof *unlocks, "axe", .achievement = "slayer"},
        {sizeof *unlocks, "lamp", .stat = "depth", .threshold = 50},
        {sizeof *unlocks, "hat", .tag = "wizard"}};
    baton_result result = BATON_OK;
    for (size_t i = 0; i < 3 && !result; i++) result = baton_profile_add_stat(profile, &stats[i]);
    for (size_t i = 0; i < 2 && !result; i++) {
        result = baton_profile_add_achievement(profile, &achievements[i]);
    }
    for (size_t i = 0; i < 3 && !result; i++)
        result = baton_profile_add_unlock(profile, &unlocks[i]);
    return result;
}

void crash(device *self) {
    baton_profile_destroy(self->profile);
    self->profile = NULL;
}

void close_game(device *self) {
    assert_ok(baton_profile_flush(self->profile));
    crash(self);
}

baton_result launch(device *self) {
    crash(self);
    baton_schema *schema = declare_variables(self->title_kind);
    self->config.schema = schema;
    baton_result result = baton_profile_create(&self->config, &self->profile);
    baton_schema_destroy(schema);
    if (result == BATON_OK) result = declare_stats(self->profile);
    if (result != BATON_OK) return result;
    assert_ok(baton_profile_set_merge(self->profile, COINS, BATON_MERGE_SUM));
    assert_ok(baton_profile_set_merge(self->profile, BEST, BATON_MERGE_LARGER));
    assert_ok(baton_profile_set_merge(self->profile, HATS, BATON_MERGE_UNION));
    assert_ok(baton_profile_set_merge(self->profile, TIMES, BATON_MERGE_UNION));
    if (self->platform) assert_ok(baton_profile_set_platform(self->profile, self->platform));
    return baton_profile_load(self->profile);
}

int64_t value_of(const device *self, baton_field field) {
    const baton_world *world = baton_profile_world(self->profile);
    int64_t value;
    size_t length;
    if (baton_length(world, BATON_SHARED, field, &length) == BATON_OK) return (int64_t)length;
    assert_ok(baton_get_int(world, BATON_SHARED, field, &value));
    return value;
}

void set_value(const device *self, baton_field field, int64_t value) {
    assert_ok(baton_set_int(baton_profile_world(self->profile), BATON_SHARED, field, value));
}

void add_hat(const device *self, int64_t hat) {
    assert_ok(baton_list_insert(baton_profile_world(self->profile), BATON_SHARED, HATS, 0,
                                &(baton_value){BATON_KIND_INT, .as.integer = hat}, 1));
}

int64_t stat_of(const device *self, const char *name) {
    int64_t value;
    assert_ok(baton_profile_get_stat(self->profile, name, &value));
    return value;
}

baton_profile_status status_of(const device *self) {
    baton_profile_status status = {.size = sizeof status};
    assert_ok(baton_profile_get_status(self->profile, &status));
    return status;
}

const char *news_of(device *self) {
    size_t length = 0;
    self->heard[0] = '\0';
    for (baton_profile_news news; baton_profile_poll(self->profile, &news);) {
        length += (size_t)snprintf(self->heard + length, sizeof self->heard - length, "%c %s;",
                                   "?aUucqfsFn"[news.kind], news.name);
        assert_true(length < sizeof self->heard);
    }
    return self->heard;
}
