/* Messages that can be checked on arrival: a number, then bytes that follow from it. */
#ifndef BENCH_NUMBERED_H
#define BENCH_NUMBERED_H

#include <stddef.h>
#include <stdint.h>

/* `length` is a multiple of 4, and not 0. */
void numbered_write(uint8_t *data, size_t length, uint32_t number);
/* Ends the program unless the message is that one. */
void numbered_check(const uint8_t *data, size_t length, size_t wanted_length, uint32_t number);

#endif
