/* Double quotes are what the C library, cmd and PowerShell share. Between them, backslashes are
 * doubled only where a quote follows. */
#include "cli/shell_word.h"

#include "cli/shell_word_windows.h"

#include <stdlib.h>
#include <string.h>

void bt_add_argument(bt_prose *line, const char *word) {
    if (word[0] && !word[strcspn(word, " \t\"#$&'(),;<=>^`{|}")]) {
        bt_prose_print(line, "%s", word);
        return;
    }
    bt_prose_print(line, "\"");
    for (const char *at = word; *at; at++) {
        char after_backslashes = at[strspn(at, "\\")];
        bool escaped = after_backslashes == '"' || after_backslashes == '\0';
        bt_prose_print(line, "%s%c", escaped ? "\\" : "", *at);
    }
    bt_prose_print(line, "\"");
}

void bt_write_shell_word(FILE *stream, const char *word) {
    bt_prose quoted = {0};
    bt_add_argument(&quoted, word);
    fputs(quoted.failed ? word : quoted.data, stream);
    bt_prose_free(&quoted);
}
