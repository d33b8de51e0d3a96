/* Laying out a subcommand's tables for a terminal of 80 columns. */
#include "cli/help.h"

#include <stdio.h>
#include <string.h>

enum {
    WIDTH = 80,
    HELP_COLUMN = 24
};

/* The cursor is at column `margin`. */
static void print_wrapped(const char *text, int margin) {
    int column = margin;
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > margin && column + 1 + length >= WIDTH) {
            printf("\n%*s", margin, "");
            column = margin;
        }
        column += printf("%s%.*s", column > margin ? " " : "", length, text);
        text += length;
        text += strspn(text, " ");
    }
    putchar('\n');
}

static void print_lines(const char *lines, const char *first_margin, const char *margin) {
    for (const char *line = lines; *line;) {
        int length = (int)strcspn(line, "\n");
        printf("%s%.*s\n", line == lines ? first_margin : margin, length, line);
        line += length + (line[length] == '\n');
    }
}

static void print_option(const char *name, const char *value_name, const char *help) {
    int column = printf("  %s %s", name, value_name ? value_name : "");
    if (column >= HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    print_wrapped(help, HELP_COLUMN);
}

static void print_table(const bt_flag *table) {
    for (const bt_flag *flag = table; flag && flag->name; flag++) {
        if (flag->help) print_option(flag->name, flag->value_name, flag->help);
    }
}

void bt_print_help(const bt_usage *usage) {
    print_lines(usage->forms, "usage: ", "       ");
    putchar('\n');
    print_wrapped(usage->summary, 0);
    puts("\noptions:");
    print_table(usage->flags);
    print_table(usage->more_flags);
    print_table(usage->last_flags);
    print_option("--help", NULL, "Prints this page.");
    if (usage->takes_words) print_option("--", "WORD...", "The rest becomes net.args.");
    puts("\nexample:");
    print_lines(usage->example, "  ", "  ");
}
