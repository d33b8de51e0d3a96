#include "duo.h"

#include "must.h"

enum {
    DELAY_US = 50000,
    BANDWIDTH_BYTES_PER_S = 50000000 / 8,
    LONGEST_DIAL_US = 30000000
};

baton_machine duo_add_station(const duo *self, station *made, const stack *kind) {
    baton_machine machine;
    must(baton_sim_add_machine(self->sim, &machine));
    must(baton_sim_open(self->sim, machine, 0, &made->simulated));
    if (!made->max_links) made->max_links = 1;
    station_open(made, kind);
    return machine;
}

void duo_open(duo *self, const stack *kind, double loss, uint64_t seed) {
    baton_conditions conditions = {.size = sizeof conditions,
                                   .delay_us = DELAY_US,
                                   .loss = loss,
                                   .bandwidth_bytes_per_s = BANDWIDTH_BYTES_PER_S};
    baton_sim_config config = {.size = sizeof config, .conditions = &conditions, .seed = seed};
    must(baton_sim_create(&config, &self->sim));
    duo_add_station(self, &self->sender, kind);
    duo_add_station(self, &self->receiver, kind);
    kind->dial(&self->sender, &self->receiver.address);
    while (!self->sender.opened || !self->receiver.opened) {
        if (baton_sim_now_us(self->sim) > LONGEST_DIAL_US) give_up("a link did not open");
        duo_step(self);
    }
}

void duo_remove_station(station *self) {
    self->stack->close(self);
    baton_transport_close(self->simulated);
}

void duo_close(duo *self) {
    duo_remove_station(&self->sender);
    duo_remove_station(&self->receiver);
    baton_sim_destroy(self->sim);
}

void duo_step(duo *self) {
    station_frame(&self->sender);
    station_frame(&self->receiver);
    baton_sim_advance(self->sim, 1000);
}

uint64_t duo_bytes_sent(const duo *self) {
    baton_sim_counters counters = {.size = sizeof counters};
    must(baton_sim_get_counters(self->sim, &counters));
    return counters.bytes_sent;
}
