/* Reading a recording from rows of tick,id,x,y,z. */
#ifndef TRACE_CSV_H
#define TRACE_CSV_H

#include "trace/trace.h"

/* On success the recording is finished, and the caller frees it. */
bool trace_read_csv(const char *path, trace *recording, problem *why);

#endif
