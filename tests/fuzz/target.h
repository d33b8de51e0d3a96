/* A fuzz target is a file fuzz_NAME.c that defines the first two functions here. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include "base/reader.h"
#include "base/writer.h"
#include "support/check.h"

/* Runs once, before any input. It writes valid inputs to `sample`, with keep_sample after each. */
void fuzz_prepare(bt_writer *sample);
/* Returns whether the input was accepted, which every sample must be. Nothing may carry over from
 * one input to the next, or a crash could not be replayed. */
bool fuzz_input(bt_span input);

/* Adds the sample to the corpus, and empties the writer. */
void keep_sample(bt_writer *sample);

/* Where a decoder has state, an input is a series of steps:
 *
 *     control 1, length 2, data
 *
 * The target gives `control` its meaning. */
typedef struct step {
    unsigned control;
    bt_span data;
} step;

void write_step(bt_writer *sample, unsigned control, const void *data, size_t length);
/* Start with `next` all zero, and go on until this is false. The data has a block to itself, so
 * that the address sanitizer sees a read past its end. */
bool read_step(bt_reader *input, step *next);

/* The input, up to its first zero. The caller frees it. */
char *text_from(bt_span input);
/* The path of a file that has these contents. It is the same file each time, until the exit. */
const char *file_from(bt_span contents);

#endif
