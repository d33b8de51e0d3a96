/* Takeovers among real processes: the demo's story, in which two hosts in turn get SIGKILL, on
 * loopback with the trials' delay and loss. */
#ifndef BENCH_TAKEOVER_PROCESSES_H
#define BENCH_TAKEOVER_PROCESSES_H

/* The longest pause of any survivor. Gives up if the story breaks any other of its promises. */
double processes_longest_pause_ms(void);

#endif
