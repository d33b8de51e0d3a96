/* A JOIN with credentials in it, whose answer's share also serves as a false host's challenge. */
#include "fuzz/target.h"
#include "session/messages.h"

#include <string.h>

static bt_identity host, joiner;
static bt_password password, other_password;

void fuzz_prepare(bt_writer *sample) {
    assert_ok(bt_identity_from_seed(&host, (uint8_t[BT_KEY_BYTES]){1}));
    assert_ok(bt_identity_from_seed(&joiner, (uint8_t[BT_KEY_BYTES]){2}));
    assert_ok(bt_password_from_text(&password, "sesame"));
    assert_ok(bt_password_from_text(&other_password, "barley"));
    bt_challenge challenge = bt_password_challenge(&password, &host, &joiner.key);
    bt_join join = {
        .name = "Ann", .claim = {(const uint8_t *)"a.b", 3}, .password = BT_PASSWORD_ANSWERED};
    assert_true(bt_password_answer(&password, &joiner, &host.key, &challenge, &join.answer));
    bt_write_join(sample, &join);
    keep_sample(sample);
}

bool fuzz_input(bt_span input) {
    bt_reader reader = bt_reader_over(input.data, input.length);
    bt_join join = bt_read_join(&reader);
    if (!bt_reader_done(&reader) || join.password != BT_PASSWORD_ANSWERED) return false;
    bt_challenge challenge;
    memcpy(&challenge, join.answer.share, sizeof challenge);
    (void)bt_password_answer(&password, &joiner, &host.key, &challenge, &(bt_answer){0});
    assert_false(bt_password_check(&other_password, &host, &joiner.key, &join.answer));
    return bt_password_check(&password, &host, &joiner.key, &join.answer);
}
