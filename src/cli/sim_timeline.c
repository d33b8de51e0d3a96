/* Each line is a simulated time, who it concerns, and what happened. */
#include "cli/sim_timeline.h"

#include <inttypes.h>
#include <string.h>

static void print_line(uint64_t at_us, const char *who, const char *mark, const char *text,
                       size_t length) {
    printf("%5" PRIu64 ".%03" PRIu64 " s  %-10s %s", at_us / 1000000, at_us / 1000 % 1000, who,
           mark);
    bt_write_inert(stdout, text, length);
    putchar('\n');
    fflush(stdout);
}

static void print_entry(const bt_timeline_entry *entry) {
    print_line(entry->at_us, entry->who, "", entry->text, strlen(entry->text));
}

void bt_timeline_add(bt_timeline *timeline, uint64_t at_us, const char *who, const char *text) {
    bt_timeline_entry *entry = &timeline->newest[timeline->count++ % BT_TIMELINE_KEPT];
    entry->at_us = at_us;
    snprintf(entry->who, sizeof entry->who, "%s", who);
    snprintf(entry->text, sizeof entry->text, "%s", text);
    if (timeline->live) print_entry(entry);
}

void bt_timeline_quote(const bt_timeline *timeline, uint64_t at_us, const char *who,
                       const char *text, size_t length) {
    if (timeline->live) print_line(at_us, who, "| ", text, length);
}

void bt_timeline_print(const bt_timeline *timeline) {
    uint64_t first = timeline->count > BT_TIMELINE_KEPT ? timeline->count - BT_TIMELINE_KEPT : 0;
    if (first) printf("    (%" PRIu64 " earlier; the replay shows all)\n", first);
    for (uint64_t i = first; i < timeline->count; i++) {
        print_entry(&timeline->newest[i % BT_TIMELINE_KEPT]);
    }
}
