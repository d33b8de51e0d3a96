/* baton world: looking after saved worlds, with no need of the game. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/world_json.h"
#include "cli/world_list.h"
#include "cli/worlds.h"

#include <errno.h>
#include <string.h>

typedef struct errand {
    const baton_store_provider *worlds;
    const char *name, *second;
    bool yes;
} errand;

static int conclude(baton_result result) {
    return result == BATON_OK ? bt_finish_report() : bt_fail("%s", baton_error_text());
}

static int list_worlds(const errand *self) {
    return bt_world_list(self->worlds);
}

static int create_world(const errand *self) {
    return conclude(baton_make_saved_world(self->worlds, self->name));
}

static int rename_world(const errand *self) {
    return conclude(baton_rename_saved_world(self->worlds, self->name, self->second));
}

static bool is_agreed(const char *name) {
    char answer[16] = "";
    fputs("Delete the world \"", stderr);
    bt_write_inert(stderr, name, strlen(name));
    fputs("\" for good? [y/N] ", stderr);
    fflush(stderr);
    if (!fgets(answer, sizeof answer, stdin)) fputc('\n', stderr);
    answer[strcspn(answer, "\r\n")] = '\0';
    static const char *const agreements[] = {"y", "Y", "yes", "Yes", "YES"};
    for (size_t i = 0; i < sizeof agreements / sizeof *agreements; i++) {
        if (strcmp(answer, agreements[i]) == 0) return true;
    }
    return false;
}

static int delete_world(const errand *self) {
    void *world = NULL;
    baton_result found =
        self->worlds->open(self->worlds->context, self->name, BATON_STORE_READ, 0, &world);
    if (found == BATON_OK) self->worlds->close(world);
    bool is_there = found != BATON_ERROR_NOT_FOUND && found != BATON_ERROR_ARGUMENT;
    if (is_there && !self->yes && !is_agreed(self->name)) {
        return bt_fail("nothing was deleted. Answer y, or pass --yes.");
    }
    return conclude(baton_delete_saved_world(self->worlds, self->name));
}

static int check_world(const errand *self) {
    baton_result result = baton_check_saved_world(self->worlds, self->name);
    if (result == BATON_OK) printf("\"%s\" is whole.\n", self->name);
    return conclude(result);
}

static int back_up_world(const errand *self) {
    baton_archive *archive = NULL;
    baton_result result = baton_archive_load(NULL, self->worlds, self->name, &archive);
    if (result == BATON_OK) result = baton_archive_save_file(archive, self->second);
    int status = conclude(result);
    baton_archive_destroy(archive);
    return status;
}

static int install(const errand *self, const baton_archive *archive) {
    char replaced[BATON_MAX_STORED_NAME_BYTES + 1] = "";
    baton_result result = baton_archive_save(archive, self->worlds, self->name, replaced);
    if (result == BATON_OK && replaced[0]) {
        printf("The \"%s\" that was here is kept as \"%s\".\n", self->name, replaced);
    }
    return conclude(result);
}

static int restore_world(const errand *self) {
    baton_archive *archive = NULL;
    baton_result result = baton_archive_load_file(NULL, self->second, &archive);
    int status = result == BATON_OK ? install(self, archive) : conclude(result);
    baton_archive_destroy(archive);
    return status;
}

static int export_to_file(baton_archive *archive, const char *path) {
    FILE *file = fopen(path, "wbx");
    if (!file) return bt_fail("cannot make \"%s\": %s.", path, strerror(errno));
    int status = bt_world_export(archive, file);
    bool failed = ferror(file);
    if ((fclose(file) != 0 || failed) && !status) {
        status = bt_fail("cannot write \"%s\": %s.", path, strerror(errno));
    }
    if (status) remove(path);
    return status;
}

static int export_world(const errand *self) {
    baton_archive *archive = NULL;
    int status = conclude(baton_archive_load(NULL, self->worlds, self->name, &archive));
    if (status) return status;
    status =
        self->second ? export_to_file(archive, self->second) : bt_world_export(archive, stdout);
    baton_archive_destroy(archive);
    return status ? status : bt_finish_report();
}

static int import_world(const errand *self) {
    baton_archive *archive = NULL;
    int status = bt_world_import(self->second, &archive);
    if (!status) status = install(self, archive);
    baton_archive_destroy(archive);
    return status;
}

typedef struct verb {
    const char *name;
    int (*run)(const errand *self);
    const char *second; /* What must follow the world's name; "" if a file may; or NULL. */
} verb;

static const verb verbs[] = {{"list", list_worlds, NULL},
                             {"create", create_world, NULL},
                             {"rename", rename_world, "the new name"},
                             {"delete", delete_world, NULL},
                             {"backup", back_up_world, "the file to write"},
                             {"restore", restore_world, "the backup's file"},
                             {"check", check_world, NULL},
                             {"export", export_world, ""},
                             {"import", import_world, "the JSON file"},
                             {0}};

static int run_verb(const verb *chosen, errand *task, const char *data, const char *database) {
    if (data && !*data) return bt_wrong_call("world", "--data is empty.");
    if (chosen->second && chosen->second[0] && !task->second) {
        return bt_wrong_call("world", "`baton world %s` needs %s, after the world's name.",
                             chosen->name, chosen->second);
    }
    bt_data_folder folder;
    baton_store_provider *worlds = NULL;
    int status = BT_EXIT_FAILURE;
    if (bt_data_folder_open(&folder, data) && bt_worlds_open(&folder, database, &worlds)) {
        task->worlds = worlds;
        status = worlds ? chosen->run(task) : bt_fail("there is no folder. Give one with --data.");
    }
    baton_store_provider_destroy(worlds);
    bt_data_folder_close(&folder);
    return status;
}

int bt_command_world(int argc, char **argv) {
    const char *data = NULL;
    const char *database = NULL;
    errand task = {0};
    const bt_flag flags[] = {
        {"--data", "DIR", "The data folder. By default ~/.local/share/baton.", .text = &data},
        {"--database", "ADDRESS", BT_DATABASE_HELP, .text = &database},
        {"--yes", NULL, "For delete: does not ask.", .given = &task.yes},
        {0}};
    int skipped = argc > 1 && argv[1][0] != '-';
    const verb *chosen = verbs;
    while (chosen->name && !(skipped && strcmp(chosen->name, argv[1]) == 0)) chosen++;
    const bt_usage usage = {
        .name = "world",
        .forms = "baton world list\n"
                 "baton world create|delete|check NAME\n"
                 "baton world rename NAME NEW_NAME\n"
                 "baton world backup|restore NAME FILE\n"
                 "baton world export NAME [FILE]\n"
                 "baton world import NAME FILE",
        .summary = "Looks after saved worlds. list, check, backup and export work while a server "
                   "has the world open. A backup is one SQLite file, and an export is JSON that "
                   "can be edited. restore and import keep the world that they replace, under "
                   "another name.",
        .example = "baton world backup home monday.db\n"
                   "baton world restore home monday.db",
        .flags = flags,
        .operand = chosen->run == list_worlds ? "" : "a world's name",
        .operand_is_optional = !chosen->name,
        .takes_second = chosen->second || !chosen->name};
    bt_call call;
    if (!bt_flags_parse(&usage, argc - skipped, argv + skipped, &call)) return call.status;
    if (!chosen->name) {
        return bt_wrong_call("world", "say list, create, rename, delete, backup, restore, check, "
                                      "export or import first.");
    }
    task.name = call.folder;
    task.second = call.second;
    return run_verb(chosen, &task, data, database);
}
