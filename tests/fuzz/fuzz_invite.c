/* An invite or a code, then on the next line a list of relays. What is accepted can be written out
 * and read again. */
#include "fuzz/target.h"
#include "relay/invite.h"

#include <stdlib.h>
#include <string.h>

#define KEY "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"

void fuzz_prepare(bt_writer *sample) {
    static const char *const samples[] = {"relay://" KEY "@[::1]:9/EQK7RM/" KEY,
                                          "e qk7-rm\n# Ours\r\nU=us:1, E = " KEY "@eu\nother"};
    for (size_t i = 0; i < sizeof samples / sizeof samples[0]; i++) {
        bt_write_bytes(sample, samples[i], strlen(samples[i]));
        keep_sample(sample);
    }
}

bool fuzz_input(bt_span input) {
    char *text = text_from(input);
    char *list = strchr(text, '\n');
    if (list) *list++ = '\0';
    bt_invite invite;
    bool accepted = bt_parse_invite(text, list, &invite) == BATON_OK;
    if (accepted) {
        char written[2][BT_INVITE_TEXT_BYTES];
        assert_true(bt_is_invite(text));
        assert_ok(bt_parse_invite(bt_format_invite(&invite, written[0]), NULL, &invite));
        assert_string_equal(bt_format_invite(&invite, written[1]), written[0]);
    }
    free(text);
    return accepted;
}
