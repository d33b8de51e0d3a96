#include "demo/options.h"

#include <stdlib.h>
#include <string.h>

/* Below the lowest, the wait for a tick would be much of the pause that is being measured. */
enum {
    MIN_RATE_HZ = 10,
    MAX_RATE_HZ = 1000
};

void options_print_usage(FILE *out) {
    fputs("usage: demo [--trace FILE] [--rate HZ] [--impair DELAY,LOSS] [--check]\n"
          "\n"
          "Four processes share a crowd and trade coins, while two hosts in turn are killed.\n"
          "\n"
          "  --trace FILE         Play this recording in place of a generated crowd. Its rows\n"
          "                       are tick,id,x,y,z, in metres.\n"
          "  --rate HZ            Ticks a second, from 10 to 1000. By default, whatever makes\n"
          "                       the recording last about 12 s.\n"
          "  --impair DELAY,LOSS  Delay and drop what each process sends: 50ms,5% makes a round\n"
          "                       trip of 100 ms.\n"
          "  --check              Only read the recording, and say what is in it.\n"
          "\n"
          "The exit status is 1 if a figure is outside its limit, and 2 for bad input.\n",
          out);
}

static bool read_trace(const char *text, options *chosen, problem *why) {
    chosen->trace_path = text;
    return *text || FAIL(why, "--trace is empty; give it a file's path");
}

static bool read_rate(const char *text, options *chosen, problem *why) {
    char *end;
    long rate_hz = strtol(text, &end, 10);
    if (*end || rate_hz < MIN_RATE_HZ || rate_hz > MAX_RATE_HZ) {
        return FAIL(why, "--rate is \"%s\"; give it a whole number from %d to %d", text,
                    MIN_RATE_HZ, MAX_RATE_HZ);
    }
    chosen->rate_hz = (uint32_t)rate_hz;
    return true;
}

static bool read_impairment(const char *text, options *chosen, problem *why) {
    chosen->impaired = true;
    chosen->impairment.size = sizeof chosen->impairment;
    return baton_impairment_parse(text, &chosen->impairment) == BATON_OK ||
           FAIL(why, "--impair: %s", baton_error_text());
}

/* Reads "--name value" or "--name=value", and leaves `at` on the last argument that it took. */
static bool read_with_value(char *const **at, options *chosen, problem *why) {
    static const struct {
        const char *name;
        bool (*read)(const char *text, options *chosen, problem *why);
    } known[] = {{"--trace", read_trace}, {"--rate", read_rate}, {"--impair", read_impairment}};

    const char *argument = **at;
    size_t length = strcspn(argument, "=");
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strlen(known[i].name) != length || memcmp(argument, known[i].name, length) != 0)
            continue;
        const char *value = argument[length] ? argument + length + 1 : *++*at;
        return value ? known[i].read(value, chosen, why) : FAIL(why, "%s needs a value", argument);
    }
    return FAIL(why, "\"%s\" is not an option; --help lists them", argument);
}

bool options_read(char *const *arguments, options *chosen, problem *why) {
    *chosen = (options){0};
    for (char *const *at = arguments; *at; at++) {
        if (strcmp(*at, "--help") == 0 || strcmp(*at, "-h") == 0) {
            chosen->help = true;
        } else if (strcmp(*at, "--check") == 0) {
            chosen->check = true;
        } else if (!read_with_value(&at, chosen, why)) {
            return false;
        }
    }
    return true;
}
