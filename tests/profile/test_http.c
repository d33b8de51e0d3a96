/* Cloud copies on real web servers, and a Lua game that keeps one. */
#define _POSIX_C_SOURCE 200809L

#include "cli/process.h"
#include "device.h"
#include "support/daemon.h"

#include <stdlib.h>

static daemon_process web;
static char url[64];

static int set_up(void **state) {
    daemon_prepare(&web);
    snprintf(url, sizeof url, "http://127.0.0.1:%d/ann", web.port);
    return setenv("no_proxy", "*", 1) || enter_scratch(state);
}

static int tear_down(void **state) {
    daemon_remove(&web, SIGTERM);
    return leave_scratch(state);
}

static void start_lighttpd_with(const char *settings) {
    char script[1024];
    snprintf(script, sizeof script,
             "mkdir -p files/ann; cat > conf <<END\n"
             "server.modules = (\"mod_webdav\")\n"
             "server.bind = \"127.0.0.1\"\n"
             "server.port = $PORT\n"
             "server.document-root = \"$PWD/files\"\n"
             "server.upload-dirs = (\"$PWD\")\n"
             "mimetype.assign = (\"\" => \"application/octet-stream\")\n"
             "webdav.activate = \"enable\"\n"
             "%sEND\n"
             "exec lighttpd -D -f conf",
             settings);
    daemon_start(&web, script);
}

static void start_lighttpd(void) {
    start_lighttpd_with("");
}

static baton_cloud_provider *provider_at(const char *address) {
    baton_cloud_provider *provider;
    baton_http_cloud_config config = {.size = sizeof config, .url = address};
    assert_ok(baton_http_cloud_create(&config, &provider));
    return provider;
}

static baton_result keep_version(void *context, const baton_cloud_file *file) {
    snprintf(context, BATON_MAX_CLOUD_VERSION_BYTES, "%s", file->version);
    return BATON_OK;
}

TEST(lighttpd_writes_only_over_the_version_that_was_read) {
    start_lighttpd();
    baton_cloud_provider *http = provider_at(url);
    char version[BATON_MAX_CLOUD_VERSION_BYTES];
    baton_cloud_file file = {.name = "a b#%.profile", .data = "one", .length = 3};
    assert_int_equal(http->read(http->context, file.name, keep_version, version),
                     BATON_ERROR_NOT_FOUND);
    assert_ok(http->write(http->context, &file));
    assert_int_equal(http->write(http->context, &file), BATON_ERROR_STATE);
    file.version = version;
    for (int round = 0; round < 50; round++) {
        assert_ok(http->read(http->context, file.name, keep_version, version));
        assert_ok(http->write(http->context, &file));
        assert_int_equal(http->write(http->context, &file), BATON_ERROR_STATE);
        assert_int_equal(http->remove(http->context, file.name, version), BATON_ERROR_STATE);
    }
    assert_ok(http->read(http->context, file.name, keep_version, version));
    assert_ok(http->remove(http->context, file.name, version));
    assert_int_equal(http->write(http->context, &file), BATON_ERROR_STATE);
    daemon_stop(&web, SIGTERM);
    assert_int_equal(http->read(http->context, file.name, keep_version, version),
                     BATON_ERROR_UNAVAILABLE);
    baton_cloud_provider_destroy(http);
}

TEST(two_machines_that_upload_at_once_lose_nothing) {
    start_lighttpd();
    baton_cloud_provider *providers[] = {provider_at(url), provider_at(url)};
    device both[] = {device_at("pc", providers[0]), device_at("deck", providers[1])};
    for (size_t i = 0; i < 2; i++) {
        both[i].config.no_thread = 0;
        assert_ok(launch(&both[i]));
    }
    int64_t earned = 0;
    while (status_of(&both[0]).uploads < 10 || status_of(&both[1]).uploads < 10) {
        const device *each = &both[earned++ % 2];
        assert_ok(baton_profile_record(each->profile, "boss", 1));
        assert_ok(baton_profile_update(each->profile, (uint64_t)earned * 30000000));
    }
    for (size_t i = 0; i < 2; i++) close_game(&both[i]);
    assert_ok(launch(both));
    assert_int_equal(stat_of(both, "kills"), earned);
    crash(both);
    for (size_t i = 0; i < 2; i++) baton_cloud_provider_destroy(providers[i]);
}

#define GAME                                                                                       \
    "net.unlocks { cape = { achievement = 'regular' } }\n"                                         \
    "net.achievements { regular = { stat = 'visits', threshold = 2 } }\n"                          \
    "net.stats { visits = { lifetime = 'permanent' } }\n"                                          \
    "net.profile { xp = { 'int', lifetime = 'permanent', merge = 'sum' }, lives = 'int',\n"        \
    "  seen = { 'list', of = 'string', lifetime = 'permanent', merge = 'union' } }\n"              \
    "print('read', net.profile.xp, #net.profile.seen)\n"                                           \
    "net.on('created', function()\n"                                                               \
    "  net.profile.xp, net.profile.lives = net.profile.xp + 5, net.profile.lives + 1\n"            \
    "  table.insert(net.profile.seen, net.args[1])\n"                                              \
    "end)\n"                                                                                       \
    "net.on('joined', function() net.tally('visits') end)\n"                                       \
    "net.on('unlocked', function(name) print('unlocked', name, net.stat('visits')) end)\n"         \
    "net.on('profileNews', function(kind, text) print(kind, text) end)\n"                          \
    "local calm = 0\n"                                                                             \
    "net.on('tick', function()\n"                                                                  \
    "  calm = net.profileStatus().saved and calm + 1 or 0\n"                                       \
    "  net.saveProfile()\n"                                                                        \
    "  if calm == 2 then net.quit(net.profile.lives - 1) end\n"                                    \
    "end)\n"

static const char *play(const char *data) {
    if (!exists("game")) write_game("game", GAME);
    return said(run(0, "baton run game --data %s --cloud %s -- %s", data, url, data), OUT);
}

TEST(a_lua_games_progress_follows_the_player) {
    start_lighttpd();
    assert_string_equal(play("pc"), "read\t0\t0\n");
    assert_string_equal(play("deck"), "read\t5\t1\nunlocked\tcape\t2\n");
    daemon_stop(&web, SIGTERM);
    assert_contains(play("deck"), "read\t10\t2\nnoCloud\tthe cloud is not used");
    start_lighttpd();
    assert_string_equal(play("pc"), "read\t10\t2\n");
    assert_contains(play("deck"), "read\t20\t");
    daemon_run(&web, ": > files/ann/player.profile");
    daemon_stop(&web, SIGTERM);
    start_lighttpd();
    assert_contains(play("deck"), "quarantined");
    assert_contains(play("phone"), "read\t30\t");
}

TEST(nginx_is_found_out_and_named) {
    daemon_start(&web,
                 "mkdir -p files/ann; cat > conf <<END\n"
                 "daemon off; master_process off; pid pid; events {}\n"
                 "http { access_log off; client_body_temp_path body; proxy_temp_path t;\n"
                 "  fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;\n"
                 "  server { listen 127.0.0.1:$PORT; root files; dav_methods PUT DELETE; } }\n"
                 "END\n"
                 "exec nginx -p $PWD -c conf -e stderr");
    assert_contains(play("pc"), "ignores If-Match");
    daemon_run(&web, "test ! -e files/ann/player.profile");
    assert_contains(play("pc"), "read\t5");
}

static const char *play_with_token(const char *token, const char *data) {
    return said(run(0, "export BATON_CLOUD_TOKEN=%s; baton run game --data %s --cloud %s -- x",
                    token, data, url),
                OUT);
}

static void start_guarded_lighttpd(void) {
    start_lighttpd_with("server.modules += (\"mod_access\")\n"
                        "\\$REQUEST_HEADER[\"Authorization\"] != \"Bearer sesame\" {\n"
                        "  url.access-deny = (\"\") }\n");
}

TEST(a_bearer_token_opens_a_guarded_folder_and_cannot_add_a_header) {
    start_guarded_lighttpd();
    write_game("game", GAME);
    assert_contains(play_with_token("wrong", "pc"), "noCloud");
    assert_lacks(play_with_token("sesame", "pc"), "noCloud");
    assert_contains(play_with_token("sesame", "deck"), "read\t10\t");

    baton_cloud_provider *provider;
    baton_http_cloud_config config = {.size = sizeof config, .url = url, .token = "a\r\nX: y"};
    assert_fails(baton_http_cloud_create(&config, &provider), BATON_ERROR_ARGUMENT, "line ends");
}

TEST(a_script_names_its_profile_and_takes_back_the_value_that_a_conflict_kept) {
    start_lighttpd();
    write_game("game",
               "net.profileOptions { name = 'dash', intervalMs = 10, cloudIntervalMs = 10 }\n"
               "net.unlocks { hat = { tag = 'wizard' } }\n"
               "net.profile { motto = { 'string', lifetime = 'permanent' },\n"
               "  miles = { 'float', lifetime = 'permanent', merge = 'sum' } }\n"
               "net.on('tick', function()\n"
               "  if net.args[1] then net.tag('wizard')\n"
               "    net.profile.motto, net.profile.miles = net.args[1], tonumber(net.args[2])\n"
               "  else print(net.profile.miles, net.hasUnlocked('hat'), net.profile.motto,\n"
               "    net.swapKept('motto'), net.profile.motto) end\n"
               "  net.quit() end)\n");
    run(0, "baton run game --data pc --cloud %s -- onward 1.5", url);
    run(0, "baton run game --data deck -- upward 0.25");
    const process *merged = run(0, "baton run game --data deck --cloud %s", url);
    assert_contains(said(merged, OUT), "1.75\ttrue\tupward\ttrue\tonward\n");
    assert_contains(said(merged, LOG), "It is now \"upward\", and the other value, \"onward\",");
    assert_contains(said(merged, LOG), "It is now 1.75, and the other value, ");
    assert_true(exists("deck/profiles/dash.profile"));
    assert_string_equal(said(run(0, "baton run game --data phone --cloud %s", url), OUT),
                        "1.75\ttrue\tonward\tfalse\tonward\n");
}

#define web_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        web_test(lighttpd_writes_only_over_the_version_that_was_read),
        web_test(two_machines_that_upload_at_once_lose_nothing),
        web_test(a_lua_games_progress_follows_the_player),
        web_test(nginx_is_found_out_and_named),
        web_test(a_bearer_token_opens_a_guarded_folder_and_cannot_add_a_header),
        web_test(a_script_names_its_profile_and_takes_back_the_value_that_a_conflict_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
