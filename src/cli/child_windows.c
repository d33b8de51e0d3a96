/* Child processes on Windows, which keeps no list of them for a process; so this file does. */
#include "cli/child.h"

#include "cli/shell_word_windows.h"
#include "cli/system_windows.h"

#include <errno.h>
#include <stdlib.h>

static struct {
    HANDLE *handles;
    size_t count;
} running;

static bool create(char *line, PROCESS_INFORMATION *made) {
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    STARTUPINFOA start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput =
                              CreateFileA("NUL", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                          &inherited, OPEN_EXISTING, 0, NULL),
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    bool created =
        CreateProcessA(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, made) || bt_set_errno();
    if (start.hStdInput != INVALID_HANDLE_VALUE) CloseHandle(start.hStdInput);
    return created;
}

int64_t bt_child_start(char *const *words) {
    bt_prose line = {0};
    for (size_t i = 0; words[i]; i++) {
        if (i) bt_prose_print(&line, " ");
        bt_add_argument(&line, words[i]);
    }
    HANDLE *grown = realloc((void *)running.handles, (running.count + 1) * sizeof *grown);
    if (grown) running.handles = grown;
    PROCESS_INFORMATION made = {0};
    errno = ENOMEM;
    bool created = grown && !line.failed && create(line.data, &made);
    bt_prose_free(&line);
    if (!created) return 0;
    CloseHandle(made.hThread);
    running.handles[running.count++] = made.hProcess;
    return made.dwProcessId;
}

bool bt_child_reap(bt_child_end *end) {
    for (size_t i = 0; i < running.count; i++) {
        HANDLE child = running.handles[i];
        DWORD status = 0;
        if (WaitForSingleObject(child, 0) != WAIT_OBJECT_0) continue;
        GetExitCodeProcess(child, &status);
        *end = (bt_child_end){.id = GetProcessId(child), .number = status};
        CloseHandle(child);
        running.handles[i] = running.handles[--running.count];
        return true;
    }
    return false;
}
