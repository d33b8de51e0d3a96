/* The table of figures with which the demo ends. */
#ifndef DEMO_SUMMARY_H
#define DEMO_SUMMARY_H

#include "demo/verdict.h"

void summary_print(FILE *out, const tally *run, const verdict *judged);

#endif
