/* A link's figures, as the public API gives them. */
#ifndef BT_LINK_FIGURES_H
#define BT_LINK_FIGURES_H

#include "link/endpoint.h"

#include <baton/link.h>

/* `now_us` is on the clock of `info`. `waiting_bytes` are those that the room above has yet to give
 * to the link. Errors: ARGUMENT. */
baton_result bt_write_link_figures(baton_link_figures *figures, const bt_link_info *info,
                                   uint64_t now_us, size_t waiting_bytes);

#endif
