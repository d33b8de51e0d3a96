/* A 5 MB image each way: how long it takes, and the longest frame
 * beside the time to compress it whole. */
#include <stdlib.h>
#include <string.h>

#include <zstd.h>

#include "benchmarks.h"
#include "measure.h"
#include "must.h"
#include "party.h"
#include "results.h"

enum {
    IMAGE_BYTES = 5000000,
    ROUND_TRIP_MS = 100,
    SEEDS = 5
};

typedef struct delivery {
    const uint8_t *image;
    bool done;
} delivery;

static void on_event(void *context, baton_session *session, const baton_event *event) {
    delivery *self = context;
    if (event->kind == BATON_EVENT_TRANSFER_OFFERED) {
        must(baton_accept_transfer(session, event->request));
    }
    if (event->kind != BATON_EVENT_TRANSFER_ENDED) return;
    if (event->number != BATON_TRANSFER_DONE) give_up(event->text);
    if (!event->data) return;
    if (event->length != IMAGE_BYTES || memcmp(event->data, self->image, IMAGE_BYTES) != 0) {
        give_up("the image that arrived is not the one that was sent");
    }
    self->done = true;
}

typedef struct timing {
    double seconds, longest_step_us;
} timing;

static timing send_image(const uint8_t *image, bool upward, double loss, uint64_t seed) {
    baton_schema *schema;
    must(baton_schema_create(NULL, &schema));
    baton_session_config config = {.size = sizeof config, .schema = schema};
    party group =
        party_gather(&config, 2, BATON_MEMBER_GUEST, &(party_network){ROUND_TRIP_MS, loss}, seed);
    baton_transfer_config transfer = {.size = sizeof transfer,
                                      .to = upward ? 0 : baton_me(group.members[1].session),
                                      .name = "image",
                                      .data = image,
                                      .length = IMAGE_BYTES,
                                      .borrow = 1};
    must(baton_send_transfer(group.members[upward].session, &transfer, NULL));
    timing taken = {0};
    uint64_t start_at_us = baton_sim_now_us(group.sim);
    for (delivery coming = {image, false}; !coming.done;) {
        double start_us = thread_cpu_us();
        party_step(&group, on_event, &coming);
        double step_us = thread_cpu_us() - start_us;
        if (!coming.done && step_us > taken.longest_step_us) taken.longest_step_us = step_us;
    }
    taken.seconds = (double)(baton_sim_now_us(group.sim) - start_at_us) / 1e6;
    party_disband(&group);
    baton_schema_destroy(schema);
    return taken;
}

static timing median_timing(const uint8_t *image, bool upward, double loss) {
    double seconds[SEEDS];
    double steps_us[SEEDS];
    for (size_t seed = 0; seed < SEEDS; seed++) {
        timing taken = send_image(image, upward, loss, seed);
        seconds[seed] = taken.seconds;
        steps_us[seed] = taken.longest_step_us;
    }
    return (timing){quantile(seconds, SEEDS, 0.5), quantile(steps_us, SEEDS, 0.5)};
}

/* Each byte has `bits` of noise. */
static uint8_t *make_image(unsigned bits) {
    uint8_t *image = must_allocate(IMAGE_BYTES, 1);
    baton_random random;
    baton_random_seed(&random, bits);
    for (size_t i = 0; i < IMAGE_BYTES; i++) {
        image[i] = (uint8_t)baton_random_below(&random, 1U << bits);
    }
    return image;
}

static double time_whole_compression_us(const uint8_t *image) {
    uint8_t *compressed = must_allocate(IMAGE_BYTES, 1);
    double start_us = thread_cpu_us();
    if (ZSTD_isError(ZSTD_compress(compressed, IMAGE_BYTES, image, IMAGE_BYTES, 1))) {
        give_up("the image did not compress");
    }
    double taken_us = thread_cpu_us() - start_us;
    free(compressed);
    return taken_us;
}

bool bench_transfer(void) {
    uint8_t *noise = make_image(8);
    uint8_t *drawing = make_image(3);
    results_print_heading();
    for (int i = 0; i < 4; i++) {
        bool upward = i % 2;
        bool lossy = i >= 2;
        result row = {upward ? "upload" : "download",
                      lossy ? "5% loss, in seconds" : "no loss, in seconds",
                      median_timing(noise, upward, lossy ? 0.05 : 0).seconds, .at_most = NO_TARGET};
        results_print(&row);
    }
    timing drawn = median_timing(drawing, false, 0.05);
    results_print(&(result){"drawing", "5% loss, in seconds", drawn.seconds, .at_most = NO_TARGET});
    double share = drawn.longest_step_us / time_whole_compression_us(drawing);
    results_print(&(result){"drawing", "longest frame over zstd", share, .at_most = NO_TARGET});
    free(noise);
    free(drawing);
    return true;
}
