/* Telling the story as it happens, one line for each thing worth telling. */
#ifndef DEMO_NARRATION_H
#define DEMO_NARRATION_H

#include "demo/director.h"

/* Call it after the report has been added to the director's tally. */
void narrate_report(FILE *out, uint64_t now_us, const director *show, const report *news);
void narrate_cue(FILE *out, uint64_t now_us, const director *show, cue done, long process);

#endif
