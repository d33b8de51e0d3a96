/* Reading a subcommand's words against its tables. */
#include "cli/flags.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/help.h"
#include "lua/nearest.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const bt_flag *find_in(const bt_flag *table, bt_nearest *nearest) {
    for (const bt_flag *flag = table; flag && flag->name; flag++) {
        if (strcmp(flag->name, nearest->word) == 0) return flag;
        bt_nearest_offer(nearest, flag->name);
    }
    return NULL;
}

/* Says what is wrong before it returns NULL. */
static const bt_flag *find_flag(const bt_usage *usage, const char *word) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    bt_nearest nearest = {.word = name};
    const bt_flag *flag = find_in(usage->flags, &nearest);
    if (!flag) flag = find_in(usage->more_flags, &nearest);
    if (!flag) flag = find_in(usage->last_flags, &nearest);
    if (flag && flag->help) return flag;
    if (flag) {
        bt_wrong_call(usage->name, "%s is not in this version.", name);
    } else {
        bt_nearest_offer(&nearest, "--help");
        bt_wrong_call(usage->name, "unknown flag %s. Did you mean %s?", name, nearest.name);
    }
    return NULL;
}

/* strtoull and strtod alone would take spaces, hexadecimal, "nan" and a negative count. */
static bool is_made_of(const char *text, const char *characters) {
    return text[0] && !text[strspn(text, characters)];
}

static int set_whole(const bt_usage *usage, const bt_flag *flag, const char *value) {
    errno = 0;
    uint64_t whole = strtoull(value, NULL, 10);
    if (!is_made_of(value, "0123456789") || errno || whole < flag->min || whole > flag->max) {
        return bt_wrong_call(usage->name,
                             "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\".",
                             flag->name, flag->min, flag->max, value);
    }
    *flag->whole = whole;
    return BT_EXIT_SUCCESS;
}

static int set_real(const bt_usage *usage, const bt_flag *flag, const char *value) {
    char *end = NULL;
    double real = strtod(value, &end);
    if (!is_made_of(value, "0123456789.eE+-") || *end || real < flag->min_real ||
        real > flag->max_real) {
        return bt_wrong_call(usage->name, "%s takes a number from %.15g to %.15g, not \"%s\".",
                             flag->name, flag->min_real, flag->max_real, value);
    }
    *flag->real = real;
    return BT_EXIT_SUCCESS;
}

/* Takes the flag at `*at`, and moves `*at` on to its value if that is the next word. */
static int take_flag(const bt_usage *usage, int argc, char **argv, int *at) {
    const bt_flag *flag = find_flag(usage, argv[*at]);
    if (!flag) return BT_EXIT_WRONG_CALL;
    if (flag->given) *flag->given = true;
    const char *value = strchr(argv[*at], '=');
    if (!flag->value_name) {
        return value ? bt_wrong_call(usage->name, "%s takes no value.", flag->name)
                     : BT_EXIT_SUCCESS;
    }
    if (value) {
        value++;
    } else if (*at + 1 < argc && !starts_with(argv[*at + 1], "--")) {
        value = argv[++*at];
    } else if (flag->value_is_optional) {
        return BT_EXIT_SUCCESS;
    } else {
        return bt_wrong_call(usage->name, "%s needs a value: %s %s.", flag->name, flag->name,
                             flag->value_name);
    }
    if (flag->whole) return set_whole(usage, flag, value);
    if (flag->real) return set_real(usage, flag, value);
    *flag->text = value;
    return BT_EXIT_SUCCESS;
}

static int take_folder(const bt_usage *usage, const char *word, bt_call *call) {
    if (call->folder && usage->takes_second && !call->second) {
        call->second = word;
        return BT_EXIT_SUCCESS;
    }
    if (usage->operand && (call->folder || !usage->operand[0])) {
        return bt_wrong_call(usage->name, "\"%s\" is not an option of `baton %s`.", word,
                             usage->name);
    }
    if (call->folder) {
        return bt_wrong_call(
            usage->name, "there are two folders, \"%s\" and \"%s\". %s", call->folder, word,
            usage->takes_words ? "Quote a name that has spaces; the game's words go after --."
                               : "Quote a name that has spaces.");
    }
    call->folder = word;
    return BT_EXIT_SUCCESS;
}

/* `argc` stops short of any `--`. */
static int take_all(const bt_usage *usage, int argc, char **argv, bt_call *call) {
    for (int at = 1; at < argc; at++) {
        int status = argv[at][0] == '-' ? take_flag(usage, argc, argv, &at)
                                        : take_folder(usage, argv[at], call);
        if (status != BT_EXIT_SUCCESS) return status;
    }
    if (call->word_count && !usage->takes_words) {
        return bt_wrong_call(usage->name, "`baton %s` takes no words after --.", usage->name);
    }
    if (!call->folder && usage->operand_is_optional) return BT_EXIT_SUCCESS;
    if ((call->folder && call->folder[0]) || (usage->operand && !usage->operand[0]))
        return BT_EXIT_SUCCESS;
    if (usage->operand)
        return bt_wrong_call(usage->name, "`baton %s` needs %s.", usage->name, usage->operand);
    return bt_wrong_call(usage->name, "name the game's folder: baton %s DIR.", usage->name);
}

bool bt_flags_parse(const bt_usage *usage, int argc, char **argv, bt_call *call) {
    *call = (bt_call){.status = BT_EXIT_SUCCESS};
    int end = 1;
    for (; end < argc && strcmp(argv[end], "--") != 0; end++) {
        if (strcmp(argv[end], "--help") == 0 || strcmp(argv[end], "-h") == 0) {
            bt_print_help(usage);
            return false;
        }
    }
    if (end < argc) {
        call->words = (const char *const *)argv + end + 1;
        call->word_count = (size_t)(argc - end - 1);
    }
    call->status = take_all(usage, end, argv, call);
    return call->status == BT_EXIT_SUCCESS;
}
