/* A world as JSON, given to `baton world import`. Whatever is accepted can be exported, and that
 * export comes back from another import as the same text. */
#define _POSIX_C_SOURCE 200809L

#include "cli/world_json.h"
#include "fuzz/target.h"
#include "store/homestead.h"

#include <stdlib.h>

/* Destroys the archive. The caller frees the text. */
static char *exported(baton_archive *archive) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    assert_non_null(stream);
    assert_int_equal(bt_world_export(archive, stream), 0);
    assert_int_equal(fclose(stream), 0);
    baton_archive_destroy(archive);
    return text;
}

/* NULL if it is refused. */
static baton_archive *imported(bt_span input) {
    const char *path = file_from(input);
    baton_archive *archive = NULL;
    if (bt_world_import(path, &archive) == 0) return archive;
    baton_archive_destroy(archive);
    return NULL;
}

void fuzz_prepare(bt_writer *sample) {
    homestead *home = homestead_open(1);
    settle_party(home, 1);
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 12; j++) stir(home->settlers);
        commit(home->settlers);
        baton_archive *archive = NULL;
        assert_ok(baton_archive_load(NULL, &home->settlers->cellar.provider, "home", &archive));
        char *text = exported(archive);
        bt_write_bytes(sample, text, strlen(text));
        keep_sample(sample);
        free(text);
    }
    homestead_close(home);
}

bool fuzz_input(bt_span input) {
    baton_archive *archive = imported(input);
    if (!archive) return false;
    char *first = exported(archive);
    archive = imported((bt_span){(const uint8_t *)first, strlen(first)});
    assert_non_null(archive);
    char *second = exported(archive);
    assert_string_equal(second, first);
    free(second);
    free(first);
    return true;
}
