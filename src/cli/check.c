/* baton check: loads a game, starts no session, and reports its schema. The report is built once,
 * as JSON, and the text is a view of that. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/game_folder.h"
#include "cli/schema_report.h"
#include "lua/script.h"

#include <stdlib.h>

/* Standard output is the report's alone, so that its JSON parses. */
static void log_print(void *context, const char *line, size_t length) {
    (void)length;
    bt_log_line(context, BATON_LOG_INFO, "print", line);
}

/* jansson would leave out whatever it could not allocate, and half a report is a wrong one. */
static void *allocate_or_exit(size_t bytes) {
    void *block = malloc(bytes);
    if (!block) exit(bt_fail("there is not enough memory for the report."));
    return block;
}

static int print_report(const baton_session_config *settings, bool as_json) {
    json_set_alloc_funcs(allocate_or_exit, free);
    json_t *report = bt_schema_report(settings);
    json_object_set_new(report, "warnings", bt_schema_warnings(report));
    if (as_json) {
        json_dumpf(report, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
        putchar('\n');
    } else {
        bt_schema_report_print(report);
    }
    json_decref(report);
    return bt_finish_report();
}

static int check_script(const bt_script *script, bool as_json) {
    if (!script) return bt_fail("there is not enough memory to load the script.");
    if (bt_script_state_of(script) == BT_SCRIPT_FAILED) {
        return bt_fail("%s", bt_script_reason(script));
    }
    const baton_session_config *settings = bt_script_settings(script);
    if (!settings->schema) return bt_fail("the script quit before it had declared its schema.");
    if (bt_script_state_of(script) == BT_SCRIPT_QUIT) {
        bt_note(BATON_LOG_WARNING, "the script quit while loading, so it may have more to declare");
    }
    return print_report(settings, as_json);
}

int bt_command_check(int argc, char **argv) {
    bool as_json = false;
    const bt_flag flags[] = {{"--json", NULL, "Prints JSON, for tools.", .given = &as_json}, {0}};
    const bt_usage usage = {
        .name = "check",
        .forms = "baton check DIR [--json] [-- WORD...]",
        .summary = "Runs the top level of the game in DIR, and prints each field's kind, "
                   "precision, audience, writer, lifetime, default and worst-case bytes. It warns "
                   "of anything that is near a limit.",
        .example = "baton check dash --json",
        .flags = flags,
        .takes_words = true};
    bt_call call;
    if (!bt_flags_parse(&usage, argc, argv, &call)) return call.status;
    if (!bt_game_folder_check(call.folder)) return BT_EXIT_FAILURE;

    const baton_logger logger = {.write = bt_log_line};
    const bt_script_config config = {.folder = call.folder,
                                     .args = call.words,
                                     .arg_count = call.word_count,
                                     .hooks.print = log_print,
                                     .session.logger = &logger};
    bt_script *script = bt_script_load(&config);
    int status = check_script(script, as_json);
    bt_script_destroy(script);
    return status;
}
