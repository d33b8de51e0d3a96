#include "support/check.h"

#include <string.h>

void check_contains(const char *text, const char *words, const char *file, int line) {
    if (strstr(text, words)) return;
    print_error("\"%s\" does not contain \"%s\"\n", text, words);
    _fail(file, line);
}

void check_result(baton_result got, baton_result wanted, const char *words, const char *call,
                  const char *file, int line) {
    if (got != wanted) {
        print_error("%s gave %d, not %d: %s\n", call, got, wanted, baton_error_text());
        _fail(file, line);
    }
    check_contains(baton_error_text(), words, file, line);
}

size_t occurrences(const char *text, const char *words) {
    size_t count = 0;
    for (; (text = strstr(text, words)); text += strlen(words)) count++;
    return count;
}
