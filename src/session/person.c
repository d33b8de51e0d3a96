/* Ids are ASCII, so that none can pass for another in a list that a person reads. */
#include "session/person.h"

#include "base/error.h"
#include "base/sized.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

void bt_key_to_text(const bt_key *key, bt_id_text text) {
    sodium_bin2hex(text, sizeof(bt_id_text), key->bytes, sizeof key->bytes);
}

bool bt_key_from_text(const char *text, bt_key *key) {
    size_t digits = strlen(text);
    return digits == 2 * sizeof key->bytes &&
           sodium_hex2bin(key->bytes, sizeof key->bytes, text, digits, NULL, NULL, NULL) == 0;
}

baton_result bt_copy_id(bt_id_text to, const char *id, const char *what) {
    if (!id) return BT_FAIL(BATON_ERROR_ARGUMENT, "%s is NULL.", what);
    size_t length = 0;
    while (id[length] > ' ' && id[length] <= '~') length++;
    if (id[length] || length == 0 || length > BATON_MAX_ID_BYTES || id[0] == '#') {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "%s must be 1 to %d ASCII characters, with no spaces and no # first: "
                       "\"%.80s\".",
                       what, BATON_MAX_ID_BYTES, id);
    }
    bt_key key;
    if (bt_key_from_text(id, &key)) {
        bt_key_to_text(&key, to);
    } else {
        memcpy(to, id, length + 1);
    }
    return BATON_OK;
}

bool bt_person_has_id(const bt_person *person, const char *id) {
    bt_id_text key;
    bt_key_to_text(&person->key, key);
    return strcmp(id, key) == 0 || strcmp(id, person->account) == 0;
}

baton_result bt_person_describe(const bt_person *person, bool present, baton_player_info *info) {
    baton_player_info ours = {
        .present = present, .kind = person->kind, .verified = person->account[0] != '\0'};
    bt_key_to_text(&person->key, ours.key);
    (void)snprintf(ours.name, sizeof ours.name, "%s", person->name);
    (void)snprintf(ours.identity, sizeof ours.identity, "%s",
                   ours.verified ? person->account : ours.key);
    (void)snprintf(ours.identity_name, sizeof ours.identity_name, "%s",
                   person->account_name[0] ? person->account_name : person->name);
    (void)snprintf(ours.tier, sizeof ours.tier, "%s", person->tier[0] ? person->tier : "unknown");
    return bt_sized_write(info, &ours, sizeof ours, "baton_player_info");
}

/* The text is not repeated, since a secret is the likeliest thing to be given by mistake. */
baton_result baton_check_key(const char *text) {
    if (text && bt_key_from_text(text, &(bt_key){0})) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT, "a public key must be 64 hexadecimal digits.");
}

baton_result baton_check_id(const char *text) {
    bt_id_text id;
    return bt_copy_id(id, text, "an id");
}

baton_result baton_public_key(const uint8_t *secret, char *text) {
    BT_REQUIRE(secret);
    BT_REQUIRE(text);
    bt_identity identity;
    BT_TRY(bt_identity_from_seed(&identity, secret));
    bt_key_to_text(&identity.key, text);
    bt_identity_wipe(&identity);
    return BATON_OK;
}
