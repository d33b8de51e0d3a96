/* The contents of a relay's file of game keys, and of its file of reserved codes. Nothing is woken.
 */
#define _POSIX_C_SOURCE 200809L

#include "cli/relay_files.h"
#include "cli/relay_waking.h"
#include "fuzz/target.h"
#include "relay/plaza.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KEY "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"

static char path[] = "/tmp/baton-relay.XXXXXX";

static void remove_file(void) {
    unlink(path);
}

void fuzz_prepare(bt_writer *sample) {
    static const char *const samples[] = {
        "\xEF\xBB\xBF# Ours\r\ndash k1 players=10 lobbies=2\nold k2 revoked # gone",
        "world " KEY " \"my program\" start # a note\n"};
    assert_int_equal(close(mkstemp(path)), 0);
    atexit(remove_file);
    for (size_t i = 0; i < sizeof samples / sizeof samples[0]; i++) {
        bt_write_bytes(sample, samples[i], strlen(samples[i]));
        keep_sample(sample);
    }
}

bool fuzz_input(bt_span input) {
    FILE *file = fopen(path, "r+b");
    assert_non_null(file);
    assert_int_equal(ftruncate(fileno(file), (off_t)input.length), 0);
    assert_int_equal(fwrite(input.data, 1, input.length, file), input.length);
    assert_int_equal(fclose(file), 0);

    plaza *p = plaza_open((baton_relay_config){0}, 0);
    (void)baton_relay_set_game_keys(p->relay, (const char *)input.data, input.length);
    bool are_keys = bt_relay_load_game_keys(p->relay, path);
    bt_wakers wakers = {0};
    bool are_codes = bt_relay_load_reserved(p->relay, &wakers, path);
    bt_wakers_free(&wakers);
    plaza_close(p);
    return are_keys || are_codes;
}
