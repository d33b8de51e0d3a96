/* What idle links cost a server: memory, and time in the frames of a link that is busy. */
#include "link.h"
#include "measure.h"
#include "must.h"
#include "results.h"
#include "stack.h"

#include <baton/link.h>
#include <baton/sim.h>

#include <stdio.h>

enum {
    LINKS = 1000,
    CARRIED_BYTES = 32 * 1024, /* By each link, each way, before it falls idle. */
    FRAME_US = 50000,
    IDLE_FRAMES = 15000000 / FRAME_US,
    SAMPLES = 101,
    FRAMES_PER_SAMPLE = 100
};

typedef struct scene {
    baton_sim *sim;
    baton_transport *transports[2];
    baton_endpoint *server, *clients;
    baton_link busy; /* At the clients' end. */
    size_t server_bytes, opened, echoes;
} scene;

static baton_endpoint *open_endpoint(scene *self, size_t index, const baton_allocator *allocator) {
    baton_machine machine;
    must(baton_sim_add_machine(self->sim, &machine));
    must(baton_sim_open(self->sim, machine, 1, &self->transports[index]));
    baton_endpoint_config config = {sizeof config, self->transports[index], allocator, .listen = 1};
    baton_endpoint *endpoint;
    must(baton_endpoint_create(&config, &endpoint));
    return endpoint;
}

static void run_frames(scene *self, uint64_t elapsed_us) {
    baton_link_event event;
    baton_endpoint_flush(self->clients);
    baton_sim_advance(self->sim, elapsed_us);
    baton_endpoint_receive(self->server);
    while (baton_endpoint_poll(self->server, &event)) {
        if (event.kind == BATON_LINK_CLOSED) give_up(event.reason);
        if (event.kind == BATON_LINK_OPENED) {
            self->opened++;
            must(baton_link_set_limits(self->server, event.link, 0, 0));
        } else {
            must(baton_link_send(self->server, event.link, 0, event.data, event.length));
        }
    }
    baton_endpoint_flush(self->server);
    baton_sim_advance(self->sim, 0);
    baton_endpoint_receive(self->clients);
    while (baton_endpoint_poll(self->clients, &event)) {
        if (event.kind == BATON_LINK_CLOSED) give_up(event.reason);
        self->echoes += event.kind == BATON_LINK_MESSAGE;
    }
}

/* Returns what the server holds for each link. */
static double set_up(scene *self, size_t links) {
    static const uint8_t carried[CARRIED_BYTES];
    must(baton_sim_create(&(baton_sim_config){.size = sizeof(baton_sim_config)}, &self->sim));
    baton_allocator allocator = weighing_allocator(&self->server_bytes);
    self->server = open_endpoint(self, 0, &allocator);
    self->clients = open_endpoint(self, 1, NULL);
    size_t empty_bytes = self->server_bytes;
    char address[BATON_ADDRESS_TEXT_BYTES];
    baton_sim_address_text(self->sim, 1, 1, address, sizeof address);
    for (size_t i = 0; i < links; i++) {
        must(baton_link_dial(self->clients, address, NULL, &self->busy));
        must(baton_link_send(self->clients, self->busy, 0, carried, sizeof carried));
        run_frames(self, 5000);
    }
    for (size_t i = 0; i < IDLE_FRAMES; i++) run_frames(self, FRAME_US);
    if (self->opened != links || self->echoes != links) give_up("a link carried nothing");
    return (double)(self->server_bytes - empty_bytes) / (double)links;
}

static void tear_down(scene *self) {
    baton_endpoint_destroy(self->server);
    baton_endpoint_destroy(self->clients);
    baton_transport_close(self->transports[0]);
    baton_transport_close(self->transports[1]);
    baton_sim_destroy(self->sim);
}

/* The clock stands still, so no idle link has a keep-alive to send. */
static double time_busy_frames_us(scene *self) {
    size_t wanted = self->echoes + FRAMES_PER_SAMPLE;
    double began_us = thread_cpu_us();
    for (size_t i = 0; i < FRAMES_PER_SAMPLE; i++) {
        must(baton_link_send(self->clients, self->busy, 0, "busy", 4));
        run_frames(self, 0);
    }
    if (self->echoes != wanted) give_up("an echo was lost on a perfect network");
    return thread_cpu_us() - began_us;
}

bool bench_link_idle(void) {
    scene alone = {0};
    scene crowded = {0};
    set_up(&alone, 1);
    double link_bytes = set_up(&crowded, LINKS);
    double ratios[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        double alone_us = time_busy_frames_us(&alone);
        ratios[i] = time_busy_frames_us(&crowded) / alone_us;
    }
    tear_down(&alone);
    tear_down(&crowded);

    char peers[32];
    (void)snprintf(peers, sizeof peers, "ENet %.2f", (double)enet_idle_link_bytes() / 1024);
    bool met = results_print(
        &(result){"idle", "KiB a link", link_bytes / 1024, 16, enet_stack() ? peers : NULL});
    return results_print(&(result){"idle", "a frame among 1,000, or alone",
                                   quantile(ratios, SAMPLES, 0.5), 1.25, NULL}) &&
           met;
}
