/* Impairments as people type them. What is accepted is in range, and reads back once formatted. */
#include "fuzz/target.h"

#include <baton/impair.h>

#include <stdlib.h>
#include <string.h>

void fuzz_prepare(bt_writer *sample) {
    static const char *const texts[] = {"50ms,5%", "0.1 s", "2% loss, 80ms delay, 10ms jitter"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        bt_write_bytes(sample, texts[i], strlen(texts[i]));
        keep_sample(sample);
    }
}

bool fuzz_input(bt_span input) {
    char *text = text_from(input);
    baton_impairment parsed = {.size = sizeof parsed};
    bool accepted = baton_impairment_parse(text, &parsed) == BATON_OK;
    free(text);
    if (!accepted) return false;
    assert_in_range(parsed.delay_us, 0, BATON_MAX_IMPAIRMENT_US);
    assert_in_range(parsed.jitter_us, 0, BATON_MAX_IMPAIRMENT_US);
    assert_true(parsed.loss >= 0 && parsed.loss <= 1);

    char formatted[BATON_IMPAIRMENT_TEXT_BYTES];
    baton_impairment again = {.size = sizeof again};
    baton_impairment_format(&parsed, formatted, sizeof formatted);
    assert_ok(baton_impairment_parse(formatted, &again));
    assert_int_equal(again.delay_us, parsed.delay_us);
    assert_int_equal(again.jitter_us, parsed.jitter_us);
    return true;
}
