/* A list from a person, read as an allow list and as a server's bans. */
#define _POSIX_C_SOURCE 200809L

#include "cli/ban_file.h"
#include "cli/door_options.h"
#include "fuzz/target.h"

#include <stdlib.h>
#include <unistd.h>

static char path[] = "/tmp/baton-list.XXXXXX";

static void remove_file(void) {
    unlink(path);
}

void fuzz_prepare(bt_writer *sample) {
    static const char plain[] = "\xEF\xBB\xBF# bans\r\nuser:1 spam\r\n\r\nuser:2\t# note\r\n";
    static const char wide[] = "\xFF\xFEx\0\r\0\n\0y\0";
    assert_int_equal(close(mkstemp(path)), 0);
    atexit(remove_file);
    bt_write_bytes(sample, plain, sizeof plain - 1);
    keep_sample(sample);
    bt_write_bytes(sample, wide, sizeof wide - 1);
    keep_sample(sample);
}

bool fuzz_input(bt_span input) {
    FILE *file = fopen(path, "r+b");
    assert_non_null(file);
    assert_int_equal(ftruncate(fileno(file), (off_t)input.length), 0);
    assert_int_equal(fwrite(input.data, 1, input.length, file), input.length);
    assert_int_equal(fclose(file), 0);

    bt_door_lists lists = {0};
    bt_door_lists_load(&lists, &(bt_door_options){.allow = path}, &(baton_session_config){0});
    for (size_t i = 0; i < lists.allow.count; i++) assert_ok(baton_check_id(lists.allow.items[i]));
    bt_door_lists_free(&lists);

    bt_ban_file bans;
    bool sound = bt_ban_file_open(&bans, path);
    bt_ban_file_close(&bans);
    return sound;
}
