/* A list has one id on each line. */
#define _POSIX_C_SOURCE 200809L

#include "cli/door_options.h"

#include <stdlib.h>
#include <string.h>

#define CLAIM_START "YmF0b24tY2xhaW0g" /* "baton-claim " in base64. */

typedef baton_result (*word_check)(const char *word);

void bt_door_options_flags(bt_door_options *options, bt_flag table[BT_DOOR_FLAGS + 1]) {
    const bt_flag flags[BT_DOOR_FLAGS + 1] = {
        {"--password", "TEXT", "What a host demands, or a joiner offers. Also BATON_PASSWORD.",
         .text = &options->password},
        {"--claim", "FILE", "This player's claim, or a file that holds it.",
         .text = &options->claim},
        {"--issuers", "KEY,...", "The public keys whose claims a host trusts.",
         .text = &options->issuers},
        {"--audiences", "NAME,...", "What claims call this game or server.",
         .text = &options->audiences},
        {"--require-identity", NULL, "A host refuses anyone with no good claim.",
         .given = &options->require_identity},
        {"--allow", "FILE", "The only ids that a host lets in, one a line.",
         .text = &options->allow},
        {"--deny", "FILE", "Ids that it never does.", .text = &options->deny},
        {0}};
    memcpy(table, flags, sizeof flags);
}

static bool make_room(bt_word_list *list, size_t most) {
    list->items = calloc(most + 1, sizeof *list->items);
    if (!list->items) bt_fail("there is not enough memory for a list.");
    return list->items != NULL;
}

static bool split(bt_word_list *list, const char *flag, const char *text, word_check check,
                  size_t most) {
    if (!text) return true;
    list->lines.text = strdup(text);
    if (!list->lines.text || !make_room(list, most)) return false;
    for (char *word = list->lines.text, *comma; word; word = comma ? comma + 1 : NULL) {
        word += strspn(word, " ");
        if ((comma = strchr(word, ','))) *comma = '\0';
        if (list->count == most) return !bt_fail("%s takes up to %zu.", flag, most);
        if (check(word) != BATON_OK) return !bt_fail("%s: %s", flag, baton_error_text());
        list->items[list->count++] = word;
    }
    return true;
}

/* `check` may be NULL. */
static bool read_list(bt_word_list *list, const char *path, word_check check, size_t most) {
    if (!path) return true;
    if (!make_room(list, most)) return false;
    bt_lines *lines = &list->lines;
    bt_lines_open(lines, path);
    for (char *line; (line = bt_lines_next(lines));) {
        const char *word = bt_take_word(&line);
        if (bt_take_word(&line)) {
            bt_lines_reject(lines, "there is more than one word here. Put # before a comment.");
        } else if (list->count == most) {
            bt_lines_reject(lines, "this is one too many; the limit is %zu.", most);
        } else if (check && check(word) != BATON_OK) {
            bt_lines_reject(lines, "%s", baton_error_text());
        } else {
            list->items[list->count++] = word;
        }
    }
    return !lines->problem[0] || !bt_fail("%s", lines->problem);
}

static bool load_claim(bt_word_list *list, const char *given, const char **claim) {
    *claim = given;
    if (given && strncmp(given, CLAIM_START, strlen(CLAIM_START)) != 0) {
        if (!read_list(list, given, NULL, 1)) return false;
        if (!list->count) return !bt_fail("there is no claim in \"%s\".", given);
        *claim = list->items[0];
    }
    return !*claim || strlen(*claim) <= BATON_MAX_CLAIM_BYTES ||
           !bt_fail("a claim may be up to %d bytes.", BATON_MAX_CLAIM_BYTES);
}

/* An unset shell variable must not open a private session to everyone. */
static bool load_password(const char *given, const char **password) {
    *password = given ? given : getenv("BATON_PASSWORD");
    return !*password || (**password && strlen(*password) <= BATON_MAX_PASSWORD_BYTES) ||
           !bt_fail("%s takes 1 to %d bytes.", given ? "--password" : "BATON_PASSWORD",
                    BATON_MAX_PASSWORD_BYTES);
}

bool bt_door_lists_load(bt_door_lists *lists, const bt_door_options *options,
                        baton_session_config *config) {
    bool loaded =
        load_password(options->password, &config->password) &&
        load_claim(&lists->claim, options->claim, &config->claim) &&
        split(&lists->issuers, "--issuers", options->issuers, baton_check_key, BATON_MAX_ISSUERS) &&
        split(&lists->audiences, "--audiences", options->audiences, baton_check_id,
              BATON_MAX_AUDIENCES) &&
        read_list(&lists->allow, options->allow, baton_check_id, BATON_MAX_LISTED) &&
        read_list(&lists->deny, options->deny, baton_check_id, BATON_MAX_LISTED);
    lists->config = (baton_door_config){.size = sizeof lists->config,
                                        .issuers = lists->issuers.items,
                                        .issuer_count = lists->issuers.count,
                                        .audiences = lists->audiences.items,
                                        .audience_count = lists->audiences.count,
                                        .allow = lists->allow.items,
                                        .allow_count = lists->allow.count,
                                        .deny = lists->deny.items,
                                        .deny_count = lists->deny.count,
                                        .require_identity = options->require_identity};
    config->door = &lists->config;
    return loaded;
}

void bt_door_lists_free(bt_door_lists *lists) {
    bt_word_list *const all[] = {&lists->issuers, &lists->audiences, &lists->allow, &lists->deny,
                                 &lists->claim};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) {
        bt_lines_close(&all[i]->lines);
        free((void *)all[i]->items);
    }
}
