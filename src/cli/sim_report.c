/* The two ways in which a run of seeds can end. */
#include "cli/sim_report.h"

#include <inttypes.h>
#include <string.h>

/* As one word of a POSIX shell. */
static void print_quoted(const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+./:,@%";
    if (word[0] && word[strspn(word, plain)] == '\0') {
        printf(" %s", word);
        return;
    }
    printf(" '");
    for (; *word; word++) {
        if (*word == '\'') fputs("'\\'", stdout);
        putchar(*word);
    }
    putchar('\'');
}

static void print_replay(const bt_sim_options *options, uint64_t seed) {
    printf("    baton sim");
    print_quoted(options->folder);
    printf(" --players %" PRIu64, options->players);
    if (options->server) printf(" --server");
    if (options->seconds != BT_SIM_DEFAULT_SECONDS) printf(" --seconds %" PRIu64, options->seconds);
    if (options->impair) {
        printf(" --impair");
        print_quoted(options->impair);
    }
    printf(" --seed %" PRIu64, seed);
    if (options->word_count) printf(" --");
    for (size_t i = 0; i < options->word_count; i++) print_quoted(options->words[i]);
    putchar('\n');
}

static void print_indented(const char *text) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        printf("    ");
        bt_write_inert(stdout, text, length);
        putchar('\n');
        text += length + (text[length] == '\n');
    }
}

void bt_sim_report_failure(const bt_party *party, uint64_t seed) {
    if (party->timeline.live) putchar('\n');
    printf("FAILED: seed %" PRIu64 "\n\n", seed);
    print_indented(party->failure);
    printf("\nWhat led to it:\n\n");
    bt_timeline_print(&party->timeline);
    printf("\nTo replay it, with all that the scripts print:\n\n");
    print_replay(party->options, seed);
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

void bt_sim_report_success(const bt_sim_options *options, const bt_sim_totals *totals) {
    printf("Passed: %" PRIu64 " seed%s of %" PRIu64 " player%s%s. ", totals->seeds,
           plural(totals->seeds), options->players, plural(options->players),
           options->server ? " and a server" : "");
    printf("%" PRIu64 " simulated seconds, %" PRIu64 " fault%s, %" PRIu64 " takeover%s, %" PRIu64
           " view%s compared.\n",
           totals->simulated_us / BT_SIM_SECOND_US, totals->faults, plural(totals->faults),
           totals->takeovers, plural(totals->takeovers), totals->views, plural(totals->views));
    if (!totals->lonely) return;
    printf("In %" PRIu64 " seed%s no host had a member at the end, so no views were compared.\n",
           totals->lonely, plural(totals->lonely));
}
