/* A claim is BODY.SIGNATURE, each in base64url. The body is lines of text:
 *
 *     baton-claim 1
 *     key=...
 *     audience=...
 *
 * The signature is plain Ed25519, which every language has. A body is longer than the digests that
 * bt_sign signs, so neither kind of signature can pass for the other. */
#include "session/claim.h"

#include "base/error.h"
#include "base/sized.h"
#include "session/names.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEADING "baton-claim 1\n"

enum {
    BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING,
    MAX_BODY_BYTES = BATON_MAX_CLAIM_BYTES * 3 / 4,
    MAX_DATE_DIGITS = 11 /* A date in milliseconds, which would never come, has 13. */
};

typedef enum part {
    KEY,
    AUDIENCE,
    ID,
    EXPIRES, /* Those up to here are required. */
    NAME,
    TIER,
    PART_COUNT
} part;

static const char *const labels[PART_COUNT] = {"key", "audience", "id", "expires", "name", "tier"};

static baton_result take_values(const char *const values[PART_COUNT], bt_account_claim *claim) {
    for (part each = KEY; each <= EXPIRES; each++) {
        if (!values[each]) {
            return BT_FAIL(BATON_ERROR_ARGUMENT, "the claim has no \"%s\".", labels[each]);
        }
    }
    if (!bt_key_from_text(values[KEY], &claim->key)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "a claim's key must be 64 hexadecimal digits: \"%.80s\".", values[KEY]);
    }
    BT_TRY(bt_copy_id(claim->audience, values[AUDIENCE], "a claim's audience"));
    BT_TRY(bt_copy_id(claim->id, values[ID], "a claim's id"));
    if (bt_key_from_text(claim->id, &(bt_key){0})) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a claim's id may not be 64 hexadecimal digits, since "
                                             "it would pass for a key. Give it a prefix.");
    }
    size_t digits = strspn(values[EXPIRES], "0123456789");
    if (values[EXPIRES][digits] || digits == 0 || digits > MAX_DATE_DIGITS) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "a claim's expiry must be whole seconds since 1970: \"%.40s\".",
                       values[EXPIRES]);
    }
    claim->expires_unix_s = strtoull(values[EXPIRES], NULL, 10);
    BT_TRY(bt_copy_name(claim->name, sizeof claim->name, values[NAME] ? values[NAME] : "",
                        "a claim's name"));
    return bt_copy_name(claim->tier, sizeof claim->tier, values[TIER] ? values[TIER] : "",
                        "a claim's tier");
}

/* A label that comes twice is refused: a backend that let a line end into a name must not have
 * signed a second id. One that is not known is passed over. */
static baton_result find_values(char *body, const char *values[PART_COUNT]) {
    if (strncmp(body, HEADING, strlen(HEADING)) != 0) {
        return BT_FAIL(BATON_ERROR_DATA, "the claim does not start with \"baton-claim 1\".");
    }
    for (char *line = body + strlen(HEADING), *end; *line; line = end + 1) {
        end = strchr(line, '\n');
        char *equals = strchr(line, '=');
        if (!end || !equals || equals > end) {
            return BT_FAIL(BATON_ERROR_DATA,
                           "each line of a claim must be LABEL=VALUE and a line feed.");
        }
        *equals = *end = '\0';
        for (part each = KEY; each < PART_COUNT; each++) {
            if (strcmp(line, labels[each]) != 0) continue;
            if (values[each]) return BT_FAIL(BATON_ERROR_DATA, "the claim has \"%s\" twice.", line);
            values[each] = equals + 1;
        }
    }
    return BATON_OK;
}

static bool decode(bt_span text, void *bytes, size_t capacity, size_t *length) {
    while (text.length && text.data[text.length - 1] == '=') text.length--;
    return sodium_base642bin(bytes, capacity, (const char *)text.data, text.length, NULL, length,
                             NULL, BASE64) == 0;
}

static bool is_signed(const char *body, size_t length, const bt_signature *signature,
                      bt_span issuers) {
    for (size_t at = 0; at + BT_KEY_BYTES <= issuers.length; at += BT_KEY_BYTES) {
        if (crypto_sign_verify_detached(signature->bytes, (const uint8_t *)body, length,
                                        issuers.data + at) == 0) {
            return true;
        }
    }
    return false;
}

baton_result bt_account_claim_read(bt_span text, bt_span issuers, bt_account_claim *claim) {
    const uint8_t *dot = text.length ? memchr(text.data, '.', text.length) : NULL;
    size_t before = dot ? (size_t)(dot - text.data) : 0;
    char body[MAX_BODY_BYTES + 1] = {0};
    bt_signature signature;
    size_t length = 0;
    size_t signature_length = 0;
    if (!dot || !decode((bt_span){text.data, before}, body, MAX_BODY_BYTES, &length) ||
        !decode((bt_span){dot + 1, text.length - before - 1}, &signature, sizeof signature,
                &signature_length) ||
        signature_length != sizeof signature || strlen(body) != length) {
        return BT_FAIL(BATON_ERROR_DATA,
                       "the claim is damaged: it must be BODY.SIGNATURE, each in base64url.");
    }
    if (!is_signed(body, length, &signature, issuers)) {
        return BT_FAIL(BATON_ERROR_DENIED,
                       "the claim is not signed by an issuer that this session trusts.");
    }
    const char *values[PART_COUNT] = {0};
    BT_TRY(find_values(body, values));
    return take_values(values, claim);
}

static size_t write_body(const char *const values[PART_COUNT], char body[MAX_BODY_BYTES]) {
    size_t length = (size_t)snprintf(body, MAX_BODY_BYTES, HEADING);
    for (part each = KEY; each < PART_COUNT; each++) {
        length += (size_t)snprintf(body + length, MAX_BODY_BYTES - length, "%s=%s\n", labels[each],
                                   values[each] ? values[each] : "");
    }
    return length;
}

baton_result baton_sign_claim(const baton_claim *claim, const uint8_t *issuer_secret, char *text) {
    BT_REQUIRE(issuer_secret);
    BT_REQUIRE(text);
    baton_claim ours;
    BT_TRY(bt_sized_read(&ours, sizeof ours, claim, "baton_claim"));
    char expires[24];
    (void)snprintf(expires, sizeof expires, "%" PRIu64, ours.expires_unix_s);
    const char *values[PART_COUNT] = {ours.key,  ours.audience,
                                      ours.id,   ours.expires_unix_s ? expires : NULL,
                                      ours.name, ours.tier};
    BT_TRY(take_values(values, &(bt_account_claim){0}));

    char body[MAX_BODY_BYTES];
    size_t length = write_body(values, body);
    bt_identity issuer;
    bt_signature signature;
    BT_TRY(bt_identity_from_seed(&issuer, issuer_secret));
    crypto_sign_detached(signature.bytes, NULL, (const uint8_t *)body, length, issuer.secret);
    bt_identity_wipe(&issuer);

    sodium_bin2base64(text, BATON_MAX_CLAIM_BYTES, (const uint8_t *)body, length, BASE64);
    size_t at = strlen(text);
    text[at++] = '.';
    sodium_bin2base64(text + at, BATON_MAX_CLAIM_BYTES - at, signature.bytes, sizeof signature,
                      BASE64);
    return BATON_OK;
}
