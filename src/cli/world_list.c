/* The name is the last column, since it may be of any width. */
#include "cli/world_list.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/system.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef char stored_name[BATON_MAX_STORED_NAME_BYTES + 1];

typedef struct names {
    stored_name *items;
    size_t count, capacity;
} names;

static baton_result collect(void *context, const char *name) {
    names *all = context;
    if (all->count == all->capacity) {
        stored_name *grown = realloc(all->items, (2 * all->capacity + 16) * sizeof *grown);
        if (!grown) return baton_fail(BATON_ERROR_MEMORY, "out of memory.");
        all->items = grown;
        all->capacity = 2 * all->capacity + 16;
    }
    snprintf(all->items[all->count++], sizeof(stored_name), "%s", name);
    return BATON_OK;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

static const char *state_of(baton_result result) {
    switch (result) {
    case BATON_ERROR_NOT_FOUND: return "never saved";
    case BATON_ERROR_DATA: return "damaged";
    case BATON_ERROR_TOO_NEW: return "too new";
    case BATON_ERROR_ARGUMENT: return "badly named";
    default: return "unavailable";
    }
}

static void print_row(const baton_store_provider *worlds, const char *name) {
    baton_world_stamp stamp = {.size = sizeof stamp};
    baton_result result = baton_describe_saved_world(worlds, name, &stamp);
    if (result == BATON_OK) {
        char date[32] = "";
        struct tm local;
        if (bt_local_time((time_t)stamp.saved_unix_s, &local)) {
            strftime(date, sizeof date, "%Y-%m-%d %H:%M", &local);
        }
        uint64_t played_s = stamp.clock_us / 1000000;
        printf("%-16s  %5" PRIu64 ":%02u:%02u  %8" PRIu64 "  %7" PRIu32 "  ", date, played_s / 3600,
               (unsigned)(played_s / 60 % 60), (unsigned)(played_s % 60), stamp.records,
               stamp.version);
    } else {
        printf("%-50s", state_of(result));
    }
    bt_write_inert(stdout, name, strlen(name));
    putchar('\n');
}

int bt_world_list(const baton_store_provider *worlds) {
    names all = {0};
    baton_result result = worlds->list(worlds->context, collect, &all);
    if (result == BATON_OK && all.count) {
        qsort(all.items, all.count, sizeof *all.items, compare_names);
        printf("%-16s  %11s  %8s  %7s  %s\n", "saved", "played", "records", "version", "name");
        for (size_t i = 0; i < all.count; i++) print_row(worlds, all.items[i]);
    }
    free(all.items);
    if (result != BATON_OK) return bt_fail("%s", baton_error_text());
    if (!all.count) fputs("There are no worlds.\n", stderr);
    return bt_finish_report();
}
