/* baton new: writes the template game. It writes all of its files or none. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/files.h"
#include "cli/flags.h"
#include "cli/shell_word.h"
#include "cli/template.h"

#include <errno.h>
#include <string.h>

/* The build embeds each. */
static const struct {
    const char *name;
    const char *purpose;
} files[] = {
    {"main.lua", "the game"},
    {"net.d.lua", "what editors need to complete `net`"},
    {".luarc.json", "settings for the Lua language server"},
};

enum {
    FILE_COUNT = sizeof files / sizeof *files
};

/* Fails if anything is at `path`. Sets errno before it returns false. */
static bool create_file(const char *path, const bt_embedded_file *contents) {
    FILE *file = fopen(path, "wbx");
    if (!file) return false;
    bool written = fwrite(contents->bytes, 1, contents->length, file) == contents->length;
    if (fclose(file) == 0 && written) return true;
    int failure = errno;
    remove(path);
    errno = failure;
    return false;
}

static int write_game(const char *folder) {
    if (!bt_make_folder(folder, 0777)) {
        return bt_fail("cannot make the folder \"%s\": %s.", folder, strerror(errno));
    }
    bt_path paths[FILE_COUNT] = {0};
    for (size_t i = 0; i < FILE_COUNT; i++) {
        if (bt_path_join(&paths[i], folder, files[i].name) &&
            create_file(paths[i].text, bt_find_embedded(bt_template_files, files[i].name))) {
            continue;
        }
        int failure = errno;
        for (size_t made = 0; made < i; made++) remove(paths[made].text);
        if (failure != EEXIST) {
            return bt_fail("cannot write \"%s\": %s.", paths[i].text, strerror(failure));
        }
        return bt_fail("\"%s\" already exists, so nothing was written. Name another folder.",
                       paths[i].text);
    }
    return BT_EXIT_SUCCESS;
}

static void suggest(const char *command, const char *folder, const char *rest) {
    printf("  baton %s ", command);
    bt_write_shell_word(stdout, folder);
    printf("%s\n", rest);
}

int bt_command_new(int argc, char **argv) {
    const bt_usage usage = {
        .name = "new",
        .forms = "baton new DIR",
        .summary = "Writes a small working game in DIR, which is made if absent, with the "
                   "annotations that editors need. It never overwrites a file.",
        .example = "baton new dash\n"
                   "baton run dash"};
    bt_call call;
    if (!bt_flags_parse(&usage, argc, argv, &call)) return call.status;
    int status = write_game(call.folder);
    if (status != BT_EXIT_SUCCESS) return status;

    puts("Wrote a new game:");
    for (size_t i = 0; i < FILE_COUNT; i++) printf("  %-13s%s\n", files[i].name, files[i].purpose);
    puts("\nHost it, and join from another terminal:");
    suggest("run", call.folder, " --host --name Ann");
    suggest("run", call.folder, " --join localhost:7777 --name Bob");
    puts("\nHunt for its network bugs:");
    suggest("sim", call.folder, "");
    return BT_EXIT_SUCCESS;
}
