/* The contents of the command's key file. */
#define _POSIX_C_SOURCE 200809L

#include "cli/key_file.h"
#include "fuzz/target.h"

#include <baton/sim.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void make_file(const char *path) {
    baton_sim *sim;
    baton_machine machine;
    baton_transport *entropy;
    uint8_t key[BATON_KEY_BYTES];
    assert_ok(baton_sim_create(&(baton_sim_config){.size = sizeof(baton_sim_config)}, &sim));
    assert_ok(baton_sim_add_machine(sim, &machine));
    assert_ok(baton_sim_open(sim, machine, 0, &entropy));
    unlink(path);
    assert_true(bt_key_file_load(path, entropy, key));
    baton_transport_close(entropy);
    baton_sim_destroy(sim);
}

void fuzz_prepare(bt_writer *sample) {
    const char *path = file_from((bt_span){(const uint8_t *)"", 0});
    make_file(path);
    char line[256];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    bt_write_bytes(sample, line, fread(line, 1, sizeof line, file));
    fclose(file);
    keep_sample(sample);
}

bool fuzz_input(bt_span input) {
    const char *path = file_from(input);
    uint8_t key[BATON_KEY_BYTES];
    return bt_key_file_load(path, NULL, key);
}
