/* A list from a person, read as an allow list and as a server's bans. */
#include "cli/ban_file.h"
#include "cli/door_options.h"
#include "fuzz/target.h"

void fuzz_prepare(bt_writer *sample) {
    static const char plain[] = "\xEF\xBB\xBF# bans\r\nuser:1 spam\r\n\r\nuser:2\t# note\r\n";
    static const char wide[] = "\xFF\xFEx\0\r\0\n\0y\0";
    bt_write_bytes(sample, plain, sizeof plain - 1);
    keep_sample(sample);
    bt_write_bytes(sample, wide, sizeof wide - 1);
    keep_sample(sample);
}

bool fuzz_input(bt_span input) {
    const char *path = file_from(input);
    bt_door_lists lists = {0};
    bt_door_lists_load(&lists, &(bt_door_options){.allow = path}, &(baton_session_config){0});
    for (size_t i = 0; i < lists.allow.count; i++) assert_ok(baton_check_id(lists.allow.items[i]));
    bt_door_lists_free(&lists);

    bt_ban_file bans;
    bool sound = bt_ban_file_open(&bans, path);
    bt_ban_file_close(&bans);
    return sound;
}
