/* Raft: one to four friends build a raft and ride it down a river. */
#include <stdlib.h>

#include "raft/game/choice.h"
#include "raft/window/hud.h"
#include "raft/window/menu.h"
#include "raft/window/options.h"
#include "raft/window/scene.h"
#include "raft/window/scenery.h"

typedef struct app {
    options options;
    catalogue parts;
    schema ids;
    wardrobe hats;
    canvas view;
    menu menu;
    hud hud;
    baton_transport *transport;
    game *play; /* NULL in the menu. */
} app;

/* After a join that failed, the player is back where they typed the code. */
static void end_game(app *self, const char *reason) {
    char kept[SAYING_BYTES];
    (void)snprintf(kept, sizeof kept, "%s", reason);
    menu_turn_page(&self->menu, self->menu.way == JOINING && !(self->play && self->play->joined));
    (void)snprintf(self->menu.message, sizeof self->menu.message, "%s", kept);
    game_close(self->play);
    baton_transport_close(self->transport);
    self->play = NULL;
    self->transport = NULL;
}

static void start_game(app *self) {
    baton_session *session;
    self->menu.chosen = false;
    if (connect_session(&self->options.network, &self->ids, self->menu.way, self->menu.address,
                        &self->transport, &session) != BATON_OK) {
        end_game(self, baton_error_text());
        return;
    }
    menu_stop_browsing(&self->menu);
    self->play = game_open(session, &self->parts, &self->ids, &self->hats);
    self->hud = (hud){0};
}

/* A host that leaves hands the game on first, so the frames go on until that is done. */
static void handle_in_game(app *self, const SDL_Event *event) {
    SDL_Scancode key = event->type == SDL_KEYDOWN && !event->key.repeat ? event->key.keysym.scancode
                                                                        : SDL_SCANCODE_UNKNOWN;
    if (key == SDL_SCANCODE_E) choice_use(self->play);
    if (key == SDL_SCANCODE_Q) choice_undo(self->play);
    if (key == SDL_SCANCODE_H) hats_wear_next(&self->hats);
    if (key == SDL_SCANCODE_ESCAPE || event->type == SDL_QUIT) baton_leave(self->play->session);
}

static void run_game(app *self, double elapsed_s) {
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    game *play = self->play;
    play->stick = cpv((down[SDL_SCANCODE_D] || down[SDL_SCANCODE_RIGHT]) -
                          (down[SDL_SCANCODE_A] || down[SDL_SCANCODE_LEFT]),
                      (down[SDL_SCANCODE_S] || down[SDL_SCANCODE_DOWN]) -
                          (down[SDL_SCANCODE_W] || down[SDL_SCANCODE_UP]));
    play->rowing = down[SDL_SCANCODE_SPACE];
    game_frame(play);
    if (play->joined) draw_scene(&self->view, play, elapsed_s);
    if (!play->joined) draw_backdrop(&self->view);
    draw_hud(&self->hud, &self->view, play);
    if (*play->over) end_game(self, play->over);
}

static void run_frame(app *self) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) self->menu.quit = true;
        if (self->play) handle_in_game(self, &event);
        if (!self->play) menu_handle(&self->menu, &event);
    }
    if (self->menu.chosen) start_game(self);
    double last_s = self->view.time_s;
    canvas_begin(&self->view, GRASS);
    if (self->play) run_game(self, self->view.time_s - last_s);
    if (!self->play) menu_draw(&self->menu, &self->view);
    SDL_RenderPresent(self->view.renderer);
    /* Not every display paces the frames. */
    double spent_ms = (double)SDL_GetTicks64() - (1000 * self->view.time_s);
    if (spent_ms < 6) SDL_Delay((Uint32)(7 - spent_ms));
}

static void run(app *self) {
    const options *given = &self->options;
    char *usual = given->data ? NULL : SDL_GetPrefPath("baton", "raft");
    self->hats = hats_open(given->data ? given->data : usual);
    SDL_free(usual);
    self->ids = schema_declare(&self->parts);
    self->menu =
        (menu){&given->network, &self->ids, .chosen = given->alone || given->host || given->join,
               .way = given->host ? HOSTING : ALONE};
    if (given->join) {
        self->menu.way = JOINING;
        (void)snprintf(self->menu.address, sizeof self->menu.address, "%s", given->join);
    }
    while (self->play || !self->menu.quit) run_frame(self);
    menu_stop_browsing(&self->menu);
    hats_close(&self->hats);
    baton_schema_destroy(self->ids.all);
}

int main(int argc, char **argv) {
    static app self;
    self.options = options_read(argc, argv);
    problem why;
    if (!catalogue_read(self.options.catalogue, &self.parts, &why)) {
        problem_print(&why, self.options.catalogue, stderr);
        return 2;
    }
    bool opened = canvas_open(&self.view);
    if (opened) run(&self);
    if (!opened) fprintf(stderr, "raft: cannot open a window: %s\n", SDL_GetError());
    canvas_close(&self.view);
    return opened ? EXIT_SUCCESS : EXIT_FAILURE;
}
