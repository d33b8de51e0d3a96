/* Flat shapes and text. Shapes are in metres about the camera, with y down; text is in pixels. */
#ifndef RAFT_PAINT_H
#define RAFT_PAINT_H

#include <SDL.h>
#include <SDL_ttf.h>

#include "raft/game/plane.h"

typedef enum text_size {
    SMALL,
    LARGE,
    HUGE_TITLE,
    TEXT_SIZES
} text_size;

typedef struct canvas {
    SDL_Window *window;
    SDL_Renderer *renderer;
    TTF_Font *fonts[TEXT_SIZES];
    int width, height;
    cpVect camera;
    double scale; /* Pixels in a metre. */
    double time_s;
} canvas;

/* Colours are 0xRRGGBBAA. */
#define WHITE 0xFFFFFFFF
#define GOLD 0xFFD75EFF
#define PANEL 0x10242ED0

/* False with SDL's error set. Close it either way. */
bool canvas_open(canvas *self);
void canvas_close(canvas *self);
void canvas_begin(canvas *self, uint32_t ground);

uint32_t shade(uint32_t colour, double light);
uint32_t blend(uint32_t from, uint32_t to, double share);
cpVect to_screen(const canvas *self, cpVect point);

/* A convex shape of up to 32 corners. */
void paint_polygon(const canvas *self, const cpVect *corners, int count, uint32_t colour);
/* The same, with one colour at the first half of its corners and another at the rest. */
void paint_fade(const canvas *self, const cpVect *corners, int count, uint32_t from, uint32_t to);
void paint_disc(const canvas *self, cpVect at, double radius, uint32_t colour);
/* A rectangle at `centre` in that frame. */
void paint_box(const canvas *self, place frame, cpVect centre, cpVect size, uint32_t colour);
void paint_line(const canvas *self, cpVect from, cpVect to, double width, uint32_t colour);

/* `anchor` is 0 for text that starts at `at`, 0.5 for centred and 1 for text that ends there. */
void paint_text(const canvas *self, text_size size, cpVect at, double anchor, uint32_t colour,
                uint32_t behind, const char *text);

#endif
