/* baton token: public keys, issuers' keys, and claims. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/data_folder.h"
#include "cli/flags.h"
#include "cli/key_file.h"

#include <baton/identity.h>
#include <baton/udp.h>

#include <string.h>
#include <time.h>

static const char forms[] = "baton token key [--data DIR]\n"
                            "baton token issuer FILE\n"
                            "baton token sign FILE --key KEY --audience NAME --id ID [options]";

static const char example[] = "baton token issuer issuer.key\n"
                              "baton token sign issuer.key --key \"$(baton token key)\" \\\n"
                              "  --audience dash --id user:7 --name Ann > ann.claim\n"
                              "baton run dash --join localhost:7777 --claim ann.claim";

static int print_public_key(const char *path) {
    baton_transport *entropy;
    uint8_t secret[BATON_KEY_BYTES];
    char key[BATON_KEY_TEXT_BYTES];
    if (baton_clock_open(NULL, &entropy) != BATON_OK) return bt_fail("%s", baton_error_text());
    bool loaded = bt_key_file_load(path, entropy, secret);
    baton_transport_close(entropy);
    if (!loaded) return BT_EXIT_FAILURE;
    if (baton_public_key(secret, key) != BATON_OK) return bt_fail("%s", baton_error_text());
    puts(key);
    return bt_finish_report();
}

static int print_player_key(const char *data) {
    bt_data_folder folder;
    bt_path path;
    if (data && !*data) return bt_wrong_call("token", "--data is empty.");
    if (!bt_data_folder_open(&folder, data) || !folder.path.text[0]) return BT_EXIT_FAILURE;
    if (!bt_path_join(&path, folder.path.text, "player.key")) {
        return bt_fail("the data folder's path is too long.");
    }
    return print_public_key(path.text);
}

/* A mistyped path must not make a new issuer, whose claims no one trusts. */
static int print_claim(const char *path, const baton_claim *claim) {
    if (!claim->key || !claim->audience || !claim->id) {
        return bt_wrong_call("token", "`baton token sign` needs --key, --audience and --id.");
    }
    uint8_t secret[BATON_KEY_BYTES];
    char text[BATON_MAX_CLAIM_BYTES + 1];
    char problem[BT_KEY_PROBLEM_BYTES];
    if (!bt_key_file_read(path, secret, problem)) return bt_fail("%s", problem);
    if (baton_sign_claim(claim, secret, text) != BATON_OK) {
        return bt_wrong_call("token", "%s", baton_error_text());
    }
    puts(text);
    return bt_finish_report();
}

int bt_command_token(int argc, char **argv) {
    const char *data = NULL;
    uint64_t seconds = 600;
    baton_claim claim = {.size = sizeof claim};
    const bt_flag flags[] = {
        {"--data", "DIR", "For key: the player's data folder.", .text = &data},
        {"--key", "KEY", "For sign, as are the rest: the player's public key.", .text = &claim.key},
        {"--audience", "NAME", "The game or server that the claim is for.",
         .text = &claim.audience},
        {"--id", "ID", "The account's id.", .text = &claim.id},
        {"--name", "NAME", "The account's name.", .text = &claim.name},
        {"--tier", "WORD", "Such as free or gold.", .text = &claim.tier},
        {"--seconds", "N", "How long it can be used to join; 600.", .whole = &seconds, .min = 1,
         .max = 366 * 86400},
        {0}};
    const char *verb = argc > 1 && argv[1][0] != '-' ? argv[1] : "";
    bool issuing = strcmp(verb, "issuer") == 0;
    bool signing = strcmp(verb, "sign") == 0;
    const bt_usage usage = {
        .name = "token",
        .forms = forms,
        .summary = "key prints this player's public key. issuer prints the public key of the "
                   "secret in FILE, which is made if absent. sign prints a claim, signed with that "
                   "secret, which says whose account a player's key is.",
        .example = example,
        .flags = flags,
        .operand = issuing || signing ? "the issuer's key file" : ""};
    int skipped = *verb != '\0';
    bt_call call;
    if (skipped && !issuing && !signing && strcmp(verb, "key") != 0) {
        return bt_wrong_call("token", "\"%s\" is not key, issuer or sign.", verb);
    }
    if (!bt_flags_parse(&usage, argc - skipped, argv + skipped, &call)) return call.status;
    if (!skipped) return bt_wrong_call("token", "say key, issuer or sign first.");
    claim.expires_unix_s = (uint64_t)time(NULL) + seconds;
    if (signing) return print_claim(call.folder, &claim);
    return issuing ? print_public_key(call.folder) : print_player_key(data);
}
