/* Words for a command that the user is to paste. */
#ifndef BT_CLI_SHELL_WORD_H
#define BT_CLI_SHELL_WORD_H

#include <stdio.h>

/* Quotes it for a POSIX shell, if it needs that. */
void bt_write_shell_word(FILE *stream, const char *word);

#endif
