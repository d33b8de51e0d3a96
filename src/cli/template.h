/* The files of a new game. The build makes their definitions from the files themselves. */
#ifndef BT_CLI_TEMPLATE_H
#define BT_CLI_TEMPLATE_H

#include "kit/embedded.h"

extern const bt_embedded_file bt_template_files[];

#endif
