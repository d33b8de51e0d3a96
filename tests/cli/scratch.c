/* A test's folder and environment. */
#define _XOPEN_SOURCE 700

#include "cli/scratch.h"

#include "cli/process.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct kept_text {
    struct kept_text *next;
    char text[];
} kept_text;

static char folder_path[4096];
static kept_text *kept;

int enter_scratch(void **state) {
    (void)state;
    const char *temporary = getenv("TMPDIR");
    snprintf(folder_path, sizeof folder_path, "%s/baton-test-XXXXXX",
             temporary ? temporary : "/tmp");
    if (!mkdtemp(folder_path) || chdir(folder_path) != 0) return -1;
    /* A sanitizer's own status would be 1, which many tests expect for other reasons. */
    return setenv("HOME", folder_path, 1) || unsetenv("XDG_DATA_HOME") ||
           unsetenv("BATON_IMPAIR") || unsetenv("BATON_DATABASE") || unsetenv("BATON_CLOUD") ||
           setenv("BATON", BATON_COMMAND, 1) || setenv("SOURCE", SOURCE_DIRECTORY, 1) ||
           setenv("ASAN_OPTIONS", "exitcode=99", 1) || setenv("UBSAN_OPTIONS", "exitcode=99", 1) ||
           symlink(SOURCE_DIRECTORY "/tests/cli/games", "games");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

int leave_scratch(void **state) {
    (void)state;
    end_processes();
    while (kept) {
        kept_text *next = kept->next;
        free(kept);
        kept = next;
    }
    return chdir("/") || nftw(folder_path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void put_file(const char *path, const char *mode, const char *text) {
    FILE *file = fopen(path, mode);
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

void write_game(const char *folder, const char *script) {
    char path[256];
    snprintf(path, sizeof path, "%s/main.lua", folder);
    assert_int_equal(mkdir(folder, 0700), 0);
    put_file(path, "w", script);
}

char *read_file(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    size_t length = (size_t)status.st_size;
    kept_text *made = calloc(1, sizeof *made + length + 1);
    assert_non_null(made);
    made->next = kept;
    kept = made;
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(made->text, 1, length, file), length);
    fclose(file);
    return made->text;
}

bool exists(const char *path) {
    return access(path, F_OK) == 0;
}
