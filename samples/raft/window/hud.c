#include "raft/window/hud.h"

#include "raft/game/choice.h"
#include "raft/game/connection.h"

static void draw_keys(const canvas *view, const game *play) {
    choice now = choice_now(play);
    const char *use = now.loose ? "E: pick up     " : "";
    if (now.spot.part)
        use = kind_of(play, now.held)->category == PADDLE ? "E: hinge     " : "E: weld     ";
    if (now.held && !now.spot.part) use = "Carry it to another part     ";
    if (now.lever != LEVERS) use = "E: pull the lever     ";
    const char *undo = now.fixed ? "Q: detach     " : "";
    if (now.held) undo = "Q: drop     ";
    bool aboard = baton_parent_of(play->world, walker_of(play, baton_me(play->session))) != 0;
    char keys[160];
    (void)snprintf(keys, sizeof keys, "%s%s%sWASD: walk     Esc: leave", use, undo,
                   aboard ? "Space + WASD: row     " : "");
    paint_text(view, SMALL, cpv(view->width / 2.0, view->height - 34), 0.5, WHITE, PANEL, keys);
}

void draw_hud(hud *self, const canvas *view, const game *play) {
    static const char hearts[] = "♥♥♥";
    char words[2 * SAYING_BYTES];
    double middle = view->width / 2.0;
    describe_connection(play, words, sizeof words);
    if (!play->joined) {
        paint_text(view, LARGE, cpv(middle, view->height / 2.0), 0.5, WHITE, PANEL, words);
        return;
    }
    paint_text(view, SMALL, cpv(view->width - 20, 16), 1, WHITE, PANEL, words);
    (void)snprintf(words, sizeof words, "%.*s   $%lld   %lld m",
                   (int)team_int(play, play->ids->lives) * (int)(sizeof "♥" - 1), hearts,
                   (long long)team_int(play, play->ids->money),
                   (long long)team_int(play, play->ids->metres));
    paint_text(view, LARGE, cpv(20, 16), 0, GOLD, PANEL, words);
    draw_keys(view, play);

    if (self->notices != play->notices) *self = (hud){play->notices, view->time_s + 4};
    const char *notice = view->time_s < self->notice_until_s ? play->notice : NULL;
    if (play->holding) notice = "The host has fallen silent. One moment";
    if (notice) paint_text(view, LARGE, cpv(middle, view->height - 84), 0.5, WHITE, PANEL, notice);
}
