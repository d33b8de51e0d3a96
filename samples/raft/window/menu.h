/* Playing alone, hosting, and joining by a code, an address or the LAN's list. */
#ifndef RAFT_MENU_H
#define RAFT_MENU_H

#include "raft/game/connection.h"
#include "raft/window/paint.h"

typedef struct menu {
    const network_options *options;
    const schema *ids;
    bool joining; /* The second page. */
    size_t line;
    char typed[432];
    char message[SAYING_BYTES];
    baton_transport *lan;
    baton_browser *browser;
    /* What the player has chosen. */
    bool chosen, quit;
    opening way;
    char address[432];
} menu;

void menu_handle(menu *self, const SDL_Event *event);
void menu_turn_page(menu *self, bool joining);
void menu_draw(menu *self, canvas *view);
void menu_stop_browsing(menu *self);

#endif
