/* A subcommand's words, read from a table that also makes its --help.
 *
 *     uint64_t players = 4;
 *     const bt_flag flags[] = {
 *         {"--players", "N", "How many play.", .whole = &players, .min = 1, .max = 64},
 *         {0}};
 *     const bt_usage usage = {.name = "sim", .forms = "baton sim DIR [options]", ...};
 *     bt_call call;
 *     if (!bt_flags_parse(&usage, argc, argv, &call)) return call.status;
 */
#ifndef BT_CLI_FLAGS_H
#define BT_CLI_FLAGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Takes `--flag value` or `--flag=value`. Set one of `text`, `whole` and `real`, or none for a
 * switch. What they point to is left alone unless the flag is given; the last one given wins. */
typedef struct bt_flag {
    const char *name;       /* With its dashes. NULL ends a table. */
    const char *value_name; /* For the help, such as "N". NULL makes it a switch. */
    const char *help;       /* Wrapped to fit. NULL means that this version lacks the feature. */
    bool *given;            /* Set to true if it is given. May be NULL. */
    const char **text;      /* Points into argv. */
    uint64_t *whole;        /* In decimal, from `min` to `max`. */
    double *real;           /* From `min_real` to `max_real`. */
    uint64_t min, max;
    double min_real, max_real;
    bool value_is_optional; /* It has none when it is last, or another flag follows. */
} bt_flag;

typedef struct bt_usage {
    const char *name;    /* Such as "run". */
    const char *forms;   /* The ways to call it, one a line. */
    const char *summary; /* A paragraph, wrapped to fit. */
    const char *example; /* One or more lines. */
    const bt_flag *flags;
    const bt_flag *more_flags, *last_flags; /* Further tables, or NULL. */
    const char *operand; /* What its one word is, if not DIR; "" if it takes none. */
    bool operand_is_optional;
    bool takes_second; /* Whether another word may follow the operand. */
    bool takes_words;  /* Whether `-- WORD...` is allowed. */
} bt_usage;

typedef struct bt_call {
    const char *folder;       /* DIR, or the usage's operand. */
    const char *second;       /* Or NULL. */
    const char *const *words; /* Those after `--`. */
    size_t word_count;
    int status; /* To exit with, when parsing returns false. */
} bt_call;

/* Returns false once it has printed the help, or what was wrong. argv[0] is skipped. */
bool bt_flags_parse(const bt_usage *usage, int argc, char **argv, bt_call *call);

#endif
