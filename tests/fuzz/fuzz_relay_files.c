/* The contents of a relay's file of game keys, and of its file of reserved codes. Nothing is woken.
 */
#include "cli/relay_files.h"
#include "cli/relay_waking.h"
#include "fuzz/target.h"
#include "relay/plaza.h"

#include <stdio.h>
#include <string.h>

#define KEY "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"

void fuzz_prepare(bt_writer *sample) {
    static const char *const samples[] = {
        "\xEF\xBB\xBF# Ours\r\ndash k1 players=10 lobbies=2\nold k2 revoked # gone",
        "world " KEY " \"my program\" start # a note\n"};
    for (size_t i = 0; i < sizeof samples / sizeof samples[0]; i++) {
        bt_write_bytes(sample, samples[i], strlen(samples[i]));
        keep_sample(sample);
    }
}

bool fuzz_input(bt_span input) {
    const char *path = file_from(input);
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    (void)baton_relay_set_game_keys(p->relay, (const char *)input.data, input.length);
    bool are_keys = bt_relay_load_game_keys(p->relay, path);
    bt_wakers wakers = {0};
    bool are_codes = bt_relay_load_reserved(p->relay, &wakers, path);
    bt_wakers_free(&wakers);
    plaza_close(p);
    return are_keys || are_codes;
}
