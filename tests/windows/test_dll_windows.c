/* The DLL's files, in a process whose code page is not UTF-8, as a game's may not be. */
#include "cli/scratch.h"

#include <baton/baton.h>
#include <baton/logbook.h>
#include <baton/steam.h>

#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

static baton_result make_world(const char *folder, const char *name) {
    baton_store_provider *worlds;
    void *world;
    assert_ok(baton_sqlite_provider_create(folder, &worlds));
    baton_result result = worlds->open(worlds->context, name, BATON_STORE_CREATE, 0, &world);
    if (result == BATON_OK) worlds->close(world);
    baton_store_provider_destroy(worlds);
    return result;
}

static baton_result note_name(void *context, const char *name) {
    snprintf(context, 64, "%s", name);
    return BATON_OK;
}

static void check_folder(const char *folder) {
    baton_store_provider *worlds;
    char listed[64] = "";
    assert_ok(make_world(folder, "мир"));
    assert_ok(baton_sqlite_provider_create(folder, &worlds));
    assert_ok(worlds->rename(worlds->context, "мир", "世界"));
    assert_ok(worlds->list(worlds->context, note_name, listed));
    assert_string_equal(listed, "世界");
    assert_ok(worlds->remove(worlds->context, "世界"));
    baton_store_provider_destroy(worlds);
}

TEST(names_are_utf8_whatever_the_code_page) {
    assert_ok(make_world("Zoë\\😀", "мир"));
    assert_true(DeleteFileW(L"Zoë\\😀\\мир.db"));
    check_folder("Zoë/😀");
    assert_true(RemoveDirectoryW(L"Zoë\\😀") && RemoveDirectoryW(L"Zoë"));
    assert_fails(make_world("Zo\xEB", "w"), BATON_ERROR_UNAVAILABLE, "cannot use");
}

TEST(a_path_may_be_longer_than_259_characters) {
    char folder[256] = "";
    memset(folder, 'a', 240);
    check_folder(folder);
    wchar_t full[1024] = L"\\\\?\\";
    wchar_t name[256] = L"";
    wmemset(name, L'a', 240);
    assert_true(GetFullPathNameW(name, 1000, full + 4, NULL) > MAX_PATH);
    assert_true(RemoveDirectoryW(full));
}

TEST(a_device_is_never_taken_for_a_world) {
    assert_fails(make_world("w", "nul"), BATON_ERROR_UNAVAILABLE, "for a device");
}

static baton_result look_in(const char *folder) {
    baton_store_provider *worlds;
    assert_ok(baton_sqlite_provider_create(folder, &worlds));
    baton_result result = baton_check_saved_world(worlds, "w");
    baton_store_provider_destroy(worlds);
    return result;
}

TEST(a_drive_that_is_away_is_not_a_missing_world) {
    assert_false(GetLogicalDrives() & 1U << ('Q' - 'A'));
    assert_fails(look_in("Q:\\saves"), BATON_ERROR_UNAVAILABLE, "is unavailable");
    put_file("file", "w", "");
    assert_fails(look_in("file\\saves"), BATON_ERROR_UNAVAILABLE, "is unavailable");
    assert_fails(look_in("no\\saves"), BATON_ERROR_NOT_FOUND, "is missing");
    assert_fails(look_in("C:\\baton-has-no\\saves"), BATON_ERROR_NOT_FOUND, "is missing");
}

TEST(a_log_is_added_to_and_rotated) {
    baton_logbook_config config = {
        .size = sizeof config, .path = "журнал.jsonl", .max_file_bytes = 65536, .max_files = 2};
    for (int launch = 0; launch < 2; launch++) {
        baton_logbook *logbook;
        assert_ok(baton_logbook_open(&config, &logbook));
        for (int i = 0; i < 1500; i++) {
            char line[32];
            snprintf(line, sizeof line, "line %d of launch %d", i, launch);
            assert_ok(baton_logbook_write(logbook, BATON_LOG_INFO, "test", line));
        }
        assert_int_equal(baton_logbook_lost(logbook), 0);
        baton_logbook_close(logbook);
    }
    assert_true(MoveFileW(L"журнал.jsonl", L"newest") && DeleteFileW(L"журнал.1.jsonl"));
    assert_contains(read_file("newest"), "line 1499 of launch 1");
    assert_in_range(strlen(read_file("newest")), 1, 65536);
}

/* It is only ever later on a busy machine, so the least time can be asked for. */
TEST(a_file_that_a_scanner_holds_is_waited_for_and_not_lost) {
    baton_store_provider *worlds;
    assert_ok(make_world("d", "w"));
    assert_ok(baton_sqlite_provider_create("d", &worlds));
    HANDLE scanner =
        CreateFileW(L"d/w.db", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    assert_true(scanner != INVALID_HANDLE_VALUE);
    ULONGLONG began_ms = GetTickCount64();
    assert_fails(worlds->rename(worlds->context, "w", "v"), BATON_ERROR_SYSTEM, "cannot write");
    assert_true(GetTickCount64() - began_ms >= 200);
    assert_fails(worlds->remove(worlds->context, "w"), BATON_ERROR_SYSTEM, "Permission denied");
    assert_true(CloseHandle(scanner));
    assert_ok(worlds->rename(worlds->context, "w", "v"));
    assert_true(exists("d/v.db"));
    baton_store_provider_destroy(worlds);
}

TEST(a_log_may_go_to_a_pipe) {
    char name[64];
    snprintf(name, sizeof name, "//./pipe/baton-test-%lu", GetCurrentProcessId());
    HANDLE pipe = CreateNamedPipeA(name, PIPE_ACCESS_INBOUND, PIPE_NOWAIT, 1, 0, 65536, 0, NULL);
    assert_true(pipe != INVALID_HANDLE_VALUE);
    baton_logbook *logbook;
    baton_logbook_config config = {.size = sizeof config, .path = name};
    assert_ok(baton_logbook_open(&config, &logbook));
    assert_ok(baton_logbook_write(logbook, BATON_LOG_INFO, "test", "down the pipe"));
    baton_logbook_close(logbook);
    char text[8192] = "";
    DWORD length;
    assert_true(ReadFile(pipe, text, sizeof text - 1, &length, NULL));
    assert_contains(text, "down the pipe");
    assert_true(CloseHandle(pipe));
}

TEST(a_game_without_steam_is_told_so) {
    baton_steam *steam;
    baton_steam_config config = {.size = sizeof config};
    assert_fails(baton_steam_open(&config, &steam), BATON_ERROR_UNAVAILABLE, "steam_api64.dll");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(names_are_utf8_whatever_the_code_page),
        scratch_test(a_path_may_be_longer_than_259_characters),
        scratch_test(a_device_is_never_taken_for_a_world),
        scratch_test(a_drive_that_is_away_is_not_a_missing_world),
        scratch_test(a_log_is_added_to_and_rotated),
        scratch_test(a_file_that_a_scanner_holds_is_waited_for_and_not_lost),
        scratch_test(a_log_may_go_to_a_pipe),
        scratch_test(a_game_without_steam_is_told_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
