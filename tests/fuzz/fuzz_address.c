/* Addresses as people type them. A literal must read back the same once it has been formatted. */
#include "driver/address_text.h"
#include "fuzz/target.h"

#include <baton/udp.h>

#include <stdlib.h>
#include <string.h>

void fuzz_prepare(bt_writer *sample) {
    static const char *const texts[] = {"127.0.0.1:7777",      " localhost:1 ", "game.example.:80",
                                        "[2001:db8::1]:65535", "[fe80::1%2]:9", "[fe80::1%eth0]:9",
                                        "[::ffff:192.0.2.1]:9"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        bt_write_bytes(sample, texts[i], strlen(texts[i]));
        keep_sample(sample);
    }
}

bool fuzz_input(bt_span input) {
    char *text = text_from(input);
    bt_parsed_address parsed;
    baton_address_text_is_loopback(text);
    bt_parse_host(text, &parsed);
    bool accepted = bt_parse_address(text, &parsed) == BATON_OK;
    free(text);
    if (!accepted || parsed.kind != BT_HOST_LITERAL) return accepted;

    char formatted[BATON_ADDRESS_TEXT_BYTES];
    bt_parsed_address again;
    baton_address_format(&parsed.address, formatted, sizeof formatted);
    assert_ok(bt_parse_address(formatted, &again));
    assert_memory_equal(&again.address, &parsed.address, sizeof parsed.address);
    return true;
}
