/* What happened in one seed: the faults, and what the session did about them. */
#ifndef BT_CLI_SIM_TIMELINE_H
#define BT_CLI_SIM_TIMELINE_H

#include "cli/console.h"

enum {
    BT_TIMELINE_KEPT = 24,
    BT_TIMELINE_TEXT_BYTES = 384 /* Holds a few words and the longest reason. */
};

typedef struct bt_timeline_entry {
    uint64_t at_us;
    char who[24];
    char text[BT_TIMELINE_TEXT_BYTES];
} bt_timeline_entry;

typedef struct bt_timeline {
    bool live;      /* Everything goes to standard output as it happens. */
    uint64_t count; /* Ever added. */
    bt_timeline_entry newest[BT_TIMELINE_KEPT]; /* A ring. */
} bt_timeline;

void bt_timeline_add(bt_timeline *timeline, uint64_t at_us, const char *who, const char *text);
/* A machine's own output, which is shown if the timeline is live, and never kept. */
void bt_timeline_quote(const bt_timeline *timeline, uint64_t at_us, const char *who,
                       const char *text, size_t length);
/* Writes the newest entries to standard output. */
void bt_timeline_print(const bt_timeline *timeline);

#endif
