/* The files of the page, which the build puts into the library. */
#ifndef BT_INSPECT_ASSETS_H
#define BT_INSPECT_ASSETS_H

#include "kit/embedded.h"

extern const bt_embedded_file bt_assets[];

#endif
