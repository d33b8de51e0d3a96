/* A claim: as it comes from a stranger, and as the body of one that an issuer has signed. */
#include "fuzz/target.h"
#include "session/claim.h"

#include "base/text.h"

#include <sodium.h>
#include <string.h>

enum {
    BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING,
    MAX_BODY_BYTES = 1600
};

static const uint8_t seed[BT_KEY_BYTES] = {1};
static bt_identity issuer;

void fuzz_prepare(bt_writer *sample) {
    char key[BATON_KEY_TEXT_BYTES];
    char text[BATON_MAX_CLAIM_BYTES + 1];
    assert_ok(bt_identity_from_seed(&issuer, seed));
    assert_ok(baton_public_key(seed, key));
    baton_claim claim = {sizeof claim, key, "dash", "user:7", "Zoë", "gold", 1800000000};
    assert_ok(baton_sign_claim(&claim, seed, text));
    bt_write_bytes(sample, text, strlen(text));
    keep_sample(sample);

    uint8_t body[MAX_BODY_BYTES];
    size_t length;
    assert_int_equal(
        sodium_base642bin(body, sizeof body, text, strcspn(text, "."), NULL, &length, NULL, BASE64),
        0);
    bt_write_bytes(sample, body, length);
    keep_sample(sample);
}

static bool is_read(bt_span text) {
    bt_account_claim claim;
    if (bt_account_claim_read(text, (bt_span){issuer.key.bytes, BT_KEY_BYTES}, &claim))
        return false;
    assert_ok(baton_check_id(claim.id));
    assert_int_not_equal(baton_check_key(claim.id), BATON_OK);
    assert_true(bt_is_printable(claim.name, strlen(claim.name)));
    assert_true(bt_is_printable(claim.tier, strlen(claim.tier)));
    return true;
}

bool fuzz_input(bt_span input) {
    if (is_read(input)) return true;
    if (input.length > MAX_BODY_BYTES) return false;
    char text[2 * MAX_BODY_BYTES];
    uint8_t signature[BT_SIGNATURE_BYTES];
    crypto_sign_detached(signature, NULL, input.data, input.length, issuer.secret);
    sodium_bin2base64(text, sizeof text, input.data, input.length, BASE64);
    size_t at = strlen(text);
    text[at++] = '.';
    sodium_bin2base64(text + at, sizeof text - at, signature, sizeof signature, BASE64);
    return is_read((bt_span){(const uint8_t *)text, strlen(text)});
}
