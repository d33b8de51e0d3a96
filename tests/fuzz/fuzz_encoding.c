/* A whole world's encoding. What is accepted must encode to something that decodes to the same
 * world, and what is refused must change nothing.
 *
 * The input is the encoding without its hash, which a fuzzer could not work out. */
#include "fuzz/target.h"
#include "world/game.h"

#include <xxhash.h>

enum {
    HASH_BYTES = 8
};

void fuzz_prepare(bt_writer *sample) {
    game play;
    game_start(&play, 0);
    for (size_t i = 0; i < 3; i++) {
        size_t length;
        uint8_t *bytes = encode(&play, &length);
        bt_write_bytes(sample, bytes, length - HASH_BYTES);
        keep_sample(sample);
        test_free(bytes);
        furnish(&play);
    }
    game_end(&play);
}

static baton_result decode_sealed(game *play, bt_span input) {
    size_t length = input.length + HASH_BYTES;
    bt_writer sealed = bt_writer_over(test_malloc(length), length);
    bt_write_bytes(&sealed, input.data, input.length);
    bt_write_u64(&sealed, XXH64(input.data, input.length, 0));
    baton_result result = baton_world_decode(play->world, sealed.data, length);
    test_free(sealed.data);
    return result;
}

bool fuzz_input(bt_span input) {
    game play;
    game_start(&play, 0);
    add_crate(&play, add_player(&play));
    uint64_t checksum = baton_world_checksum(play.world);
    bool accepted = decode_sealed(&play, input) == BATON_OK;
    if (accepted) {
        size_t length;
        uint8_t *bytes = encode(&play, &length);
        checksum = baton_world_checksum(play.world);
        assert_ok(baton_world_decode(play.world, bytes, length));
        test_free(bytes);
    }
    assert_int_equal(baton_world_checksum(play.world), checksum);
    game_end(&play);
    return accepted;
}
