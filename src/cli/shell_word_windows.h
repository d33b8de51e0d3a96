/* Windows gives a program one line, which the program splits into its arguments. */
#ifndef BT_CLI_SHELL_WORD_WINDOWS_H
#define BT_CLI_SHELL_WORD_WINDOWS_H

#include "kit/prose.h"

/* Adds the word in the form that splits as that one word. */
void bt_add_argument(bt_prose *line, const char *word);

#endif
