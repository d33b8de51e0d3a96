/* Impairments as text. Numbers are read and written by hand, as whole millionths, because strtod
 * and printf take their decimal point from the game's locale.
 *
 * A part is a number, a unit and, before or after them, an optional label. Commas or spaces
 * separate parts. Each reader returns what is wrong, in words, or NULL. */
#include <baton/impair.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "driver/ascii.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MILLION = 1000000,
    NUMBER_BYTES = 24
};

typedef enum part_kind {
    DELAY,
    JITTER,
    LOSS,
    PART_KINDS
} part_kind;

typedef struct unit {
    const char *name;
    uint32_t us; /* 0 for a loss. */
} unit;

static void skip(const char **at, const char *also) {
    while (bt_is_space(**at) || (**at && strchr(also, **at))) ++*at;
}

static bool take_word(const char **at, const char *word) {
    size_t length = bt_match_word(*at, word);
    if (length == 0 || bt_is_letter((*at)[length])) return false;
    *at += length;
    skip(at, "");
    return true;
}

/* PART_KINDS if there is no label. */
static part_kind take_label(const char **at) {
    if (take_word(at, "delay")) return DELAY;
    if (take_word(at, "jitter")) return JITTER;
    return take_word(at, "loss") ? LOSS : PART_KINDS;
}

static const unit *take_unit(const char **at) {
    static const unit units[] = {{"%", 0}, {"us", 1}, {"ms", 1000}, {"s", MILLION}};
    for (size_t i = 0; i < BT_COUNT_OF(units); i++) {
        if (take_word(at, units[i].name)) return &units[i];
    }
    return NULL;
}

/* A number too large for any unit is cut down to one that is still too large. */
static bool take_number(const char **at, uint64_t *millionths) {
    if (!bt_is_digit((*at)[**at == '.'])) return false;
    uint64_t whole = 0;
    for (; bt_is_digit(**at); ++*at) {
        whole = BT_MIN(whole * 10 + (uint64_t)(**at - '0'), BATON_MAX_IMPAIRMENT_US + 1U);
    }
    *millionths = whole * MILLION;
    if (**at == '.') ++*at;
    for (uint64_t place = MILLION / 10; bt_is_digit(**at); ++*at, place /= 10) {
        *millionths += place * (uint64_t)(**at - '0');
    }
    skip(at, "");
    return true;
}

static const char *store(baton_impairment *impairment, part_kind kind, const unit *in,
                         uint64_t millionths) {
    if ((kind == LOSS) != (in->us == 0)) return "a loss is in %, and a delay or jitter in ms or s";
    if (kind == LOSS) {
        impairment->loss = (double)millionths / (100.0 * MILLION);
        return impairment->loss > 1 ? "a loss is at most 100%" : NULL;
    }
    uint64_t us = millionths / (MILLION / in->us);
    *(kind == DELAY ? &impairment->delay_us : &impairment->jitter_us) = (uint32_t)us;
    return us > BATON_MAX_IMPAIRMENT_US ? "a delay or jitter is at most 60 s" : NULL;
}

/* Without commas, "50ms jitter 10ms" could be read two ways. A label after a unit belongs to what
 * follows it if that is a number which has no label of its own. */
static part_kind take_trailing_label(const char **at) {
    const char *after = *at;
    part_kind kind = take_label(&after);
    const char *ahead = after;
    uint64_t unused;
    skip(&ahead, "=:");
    const unit *next = take_number(&ahead, &unused) ? take_unit(&ahead) : NULL;
    if (next && (kind == LOSS) == (next->us == 0) && take_label(&ahead) == PART_KINDS) {
        return PART_KINDS;
    }
    *at = after;
    return kind;
}

static const char *take_part(const char **at, baton_impairment *impairment, bool *seen) {
    part_kind kind = take_label(at);
    if (kind != PART_KINDS) skip(at, "=:");
    uint64_t millionths;
    if (**at == '-') return "a number cannot be negative";
    if (!take_number(at, &millionths)) return "each part needs a number";
    const unit *in = take_unit(at);
    if (!in) return "each number needs a unit, which is ms, s, us or %";
    if (kind == PART_KINDS) kind = take_trailing_label(at);
    if (kind == PART_KINDS) kind = in->us ? DELAY : LOSS;
    if (seen[kind]) return "it gives the delay, the jitter or the loss twice";
    seen[kind] = true;
    return store(impairment, kind, in, millionths);
}

baton_result baton_impairment_parse(const char *text, baton_impairment *impairment) {
    BT_REQUIRE(text);
    baton_impairment parsed = {0};
    bool seen[PART_KINDS] = {false};
    const char *at = text;
    skip(&at, ",");
    const char *fault = *at ? NULL : "it is empty";
    while (*at && !fault) {
        fault = take_part(&at, &parsed, seen);
        skip(&at, ",");
    }
    if (fault) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "cannot read the impairment \"%.100s\": %s. Write it like 50ms,5%% or "
                       "\"50ms, 2.5%%, 10ms jitter\".",
                       text, fault);
    }
    return bt_sized_write(impairment, &parsed, sizeof parsed, "baton_impairment");
}

static const char *format_number(uint64_t millionths, char text[NUMBER_BYTES]) {
    int length = snprintf(text, NUMBER_BYTES, "%lu.%06lu", (unsigned long)(millionths / MILLION),
                          (unsigned long)(millionths % MILLION));
    while (text[length - 1] == '0') length--;
    text[text[length - 1] == '.' ? length - 1 : length] = '\0';
    return text;
}

const char *baton_impairment_format(const baton_impairment *impairment, char *text,
                                    size_t capacity) {
    if (!text || capacity == 0) return "";
    baton_impairment given = {0};
    if (impairment) (void)bt_sized_read(&given, sizeof given, impairment, "baton_impairment");
    double loss = given.loss > 0 ? BT_MIN(given.loss, 1) : 0;
    char delay_ms[NUMBER_BYTES];
    char jitter_ms[NUMBER_BYTES];
    char percent[NUMBER_BYTES];
    format_number((uint64_t)given.delay_us * 1000, delay_ms);
    format_number((uint64_t)given.jitter_us * 1000, jitter_ms);
    format_number((uint64_t)round(loss * 100 * MILLION), percent);
    if (given.jitter_us) {
        (void)snprintf(text, capacity, "%s ms delay, %s ms jitter, %s%% loss", delay_ms, jitter_ms,
                       percent);
    } else {
        (void)snprintf(text, capacity, "%s ms delay, %s%% loss", delay_ms, percent);
    }
    return text;
}
