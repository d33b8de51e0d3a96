#include "raft/window/paint.h"

enum {
    MAX_CORNERS = 32,
    METRES_DOWN = 26
};

bool canvas_open(canvas *self) {
    static const int points[TEXT_SIZES] = {15, 22, 84};
    *self = (canvas){0};
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || TTF_Init() != 0) return false;
    /* With no display, SDL would draw where no one can see. */
    if (!SDL_GetHint(SDL_HINT_VIDEODRIVER) &&
        SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0) {
        SDL_SetError("there is no display");
        return false;
    }
    for (int samples = 4; samples >= 0 && !self->window; samples -= 4) {
        SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
        self->window =
            SDL_CreateWindow("Raft", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, 1280, 720,
                             SDL_WINDOW_RESIZABLE | (samples ? SDL_WINDOW_OPENGL : 0));
    }
    if (self->window)
        self->renderer = SDL_CreateRenderer(self->window, -1, SDL_RENDERER_PRESENTVSYNC);
    for (size_t i = 0; self->renderer && i < TEXT_SIZES; i++) {
        self->fonts[i] = TTF_OpenFont(RAFT_FONT, points[i]);
        if (!self->fonts[i]) return false;
    }
    return self->renderer && SDL_SetRenderDrawBlendMode(self->renderer, SDL_BLENDMODE_BLEND) == 0;
}

void canvas_close(canvas *self) {
    for (size_t i = 0; i < TEXT_SIZES; i++) TTF_CloseFont(self->fonts[i]);
    if (self->renderer) SDL_DestroyRenderer(self->renderer);
    if (self->window) SDL_DestroyWindow(self->window);
    TTF_Quit();
    SDL_Quit();
}

static SDL_Color unpack(uint32_t colour) {
    return (SDL_Color){(Uint8)(colour >> 24), (Uint8)(colour >> 16), (Uint8)(colour >> 8),
                       (Uint8)colour};
}

static void use(const canvas *self, uint32_t colour) {
    SDL_Color parts = unpack(colour);
    SDL_SetRenderDrawColor(self->renderer, parts.r, parts.g, parts.b, parts.a);
}

void canvas_begin(canvas *self, uint32_t ground) {
    SDL_GetRendererOutputSize(self->renderer, &self->width, &self->height);
    self->scale = fmax((double)self->height / METRES_DOWN, self->width / (2.2 * METRES_DOWN));
    self->time_s = (double)SDL_GetTicks64() / 1000;
    use(self, ground);
    SDL_RenderClear(self->renderer);
}

uint32_t blend(uint32_t from, uint32_t to, double share) {
    uint32_t mixed = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        mixed |= (uint32_t)cpflerp((from >> shift) & 0xFF, (to >> shift) & 0xFF, cpfclamp01(share))
                 << shift;
    }
    return mixed;
}

uint32_t shade(uint32_t colour, double light) {
    return blend(colour, (light > 0 ? 0xFFFFFF00 : 0) | (colour & 0xFF), fabs(light));
}

cpVect to_screen(const canvas *self, cpVect point) {
    return cpvadd(cpvmult(cpvsub(point, self->camera), self->scale),
                  cpv(self->width / 2.0, self->height / 2.0));
}

void paint_fade(const canvas *self, const cpVect *corners, int count, uint32_t from, uint32_t to) {
    SDL_Vertex vertices[MAX_CORNERS];
    int fan[3 * MAX_CORNERS];
    int *next = fan;
    for (int i = 0; i < count; i++) {
        cpVect at = to_screen(self, corners[i]);
        vertices[i] =
            (SDL_Vertex){{(float)at.x, (float)at.y}, .color = unpack(2 * i < count ? from : to)};
        if (i < 2) continue;
        *next++ = 0;
        *next++ = i - 1;
        *next++ = i;
    }
    SDL_RenderGeometry(self->renderer, NULL, vertices, count, fan, (int)(next - fan));
}

void paint_polygon(const canvas *self, const cpVect *corners, int count, uint32_t colour) {
    paint_fade(self, corners, count, colour, colour);
}

void paint_disc(const canvas *self, cpVect at, double radius, uint32_t colour) {
    cpVect corners[MAX_CORNERS];
    int count = (int)fmin(MAX_CORNERS, 10 + (16 * radius));
    for (int i = 0; i < count; i++)
        corners[i] = cpvadd(at, cpvmult(cpvforangle(2 * CP_PI * i / count), radius));
    paint_polygon(self, corners, count, colour);
}

void paint_box(const canvas *self, place frame, cpVect centre, cpVect size, uint32_t colour) {
    cpVect half = cpvmult(size, 0.5);
    cpVect corners[] = {half, {-half.x, half.y}, cpvneg(half), {half.x, -half.y}};
    for (size_t i = 0; i < 4; i++) corners[i] = out_of(frame, cpvadd(centre, corners[i]));
    paint_polygon(self, corners, 4, colour);
}

void paint_line(const canvas *self, cpVect from, cpVect to, double width, uint32_t colour) {
    place middle = {cpvlerp(from, to, 0.5), cpvtoangle(cpvsub(to, from))};
    paint_box(self, middle, cpvzero, cpv(cpvdist(from, to), width), colour);
}

void paint_text(const canvas *self, text_size size, cpVect at, double anchor, uint32_t colour,
                uint32_t behind, const char *text) {
    SDL_Surface *drawn = TTF_RenderUTF8_Blended_Wrapped(self->fonts[size], text, unpack(colour),
                                                        (Uint32)fmax(100, self->width - 60));
    if (!drawn) return;
    SDL_Rect box = {(int)(at.x - (anchor * drawn->w)), (int)at.y, drawn->w, drawn->h};
    use(self, behind);
    SDL_Rect panel = {box.x - 8, box.y - 4, box.w + 16, box.h + 8};
    SDL_RenderFillRect(self->renderer, &panel);
    SDL_Texture *texture = SDL_CreateTextureFromSurface(self->renderer, drawn);
    SDL_RenderCopy(self->renderer, texture, NULL, &box);
    SDL_DestroyTexture(texture);
    SDL_FreeSurface(drawn);
}
