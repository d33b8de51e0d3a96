/* The Noise handshake, against the public vectors and by itself; and signatures. */
#include "link/identity.h"
#include "link/noise.h"
#include "support/check.h"

#include <jansson.h>
#include <sodium.h>
#include <string.h>

typedef struct bytes {
    uint8_t data[256];
    size_t length;
} bytes;

static bytes bytes_at(const json_t *object, const char *name) {
    const char *hex = json_string_value(json_object_get(object, name));
    bytes read = {0};
    assert_non_null(hex);
    assert_int_equal(
        sodium_hex2bin(read.data, sizeof read.data, hex, strlen(hex), NULL, &read.length, NULL), 0);
    return read;
}

static bt_span span_of(const bytes *held) {
    return (bt_span){held->data, held->length};
}

static bt_key_pair pair_of(bytes secret) {
    bt_key_pair pair;
    memcpy(pair.secret, secret.data, sizeof pair.secret);
    bt_key_pair_derive(&pair);
    return pair;
}

static bt_noise side_of(bool initiator, bytes prologue, bytes own_static, bytes own_ephemeral) {
    bt_key_pair pairs[] = {pair_of(own_static), pair_of(own_ephemeral)};
    bt_noise noise;
    bt_noise_start(&noise, initiator, span_of(&prologue), &pairs[0], &pairs[1]);
    return noise;
}

static bytes write_message(bt_noise *from, const bytes *payload) {
    bytes message;
    bt_writer writer = bt_writer_over(message.data, sizeof message.data);
    assert_true(bt_noise_write(from, span_of(payload), &writer));
    message.length = writer.length;
    return message;
}

/* Messages alternate, the initiator's first. Those after the third use the split keys. */
static bytes pass_message(bt_noise sides[2], size_t index, const bytes *payload) {
    bytes message = {.length = payload->length + BT_TAG_BYTES};
    bytes read;
    bt_noise *from = &sides[index % 2];
    bt_noise *to = &sides[1 - index % 2];
    if (index < 3) {
        message = write_message(from, payload);
        assert_true(bt_noise_read(to, span_of(&message), read.data, payload->length));
    } else {
        bt_cipher keys[4];
        bt_noise_split(from, &keys[0], &keys[1]);
        bt_noise_split(to, &keys[2], &keys[3]);
        uint64_t counter = (index - 3) / 2;
        bt_encrypt(&keys[0], counter, (bt_span){0}, span_of(payload), message.data);
        assert_true(bt_decrypt(&keys[3], counter, (bt_span){0}, span_of(&message), read.data));
        assert_memory_not_equal(&keys[0], &keys[1], sizeof keys[0]);
    }
    assert_memory_equal(read.data, payload->data, payload->length);
    return message;
}

static void check_vector(const json_t *vector) {
    bt_noise sides[] = {
        side_of(true, bytes_at(vector, "init_prologue"), bytes_at(vector, "init_static"),
                bytes_at(vector, "init_ephemeral")),
        side_of(false, bytes_at(vector, "resp_prologue"), bytes_at(vector, "resp_static"),
                bytes_at(vector, "resp_ephemeral"))};
    const json_t *messages = json_object_get(vector, "messages");
    assert_true(json_array_size(messages) > 3);
    for (size_t i = 0; i < json_array_size(messages); i++) {
        bytes payload = bytes_at(json_array_get(messages, i), "payload");
        bytes wanted = bytes_at(json_array_get(messages, i), "ciphertext");
        bytes message = pass_message(sides, i, &payload);
        assert_int_equal(message.length, wanted.length);
        assert_memory_equal(message.data, wanted.data, wanted.length);
    }
    bytes hash = bytes_at(vector, "handshake_hash");
    assert_memory_equal(sides[0].hash, hash.data, BT_NOISE_HASH_BYTES);
    assert_memory_equal(sides[1].hash, hash.data, BT_NOISE_HASH_BYTES);
}

/* The vectors are from haskell-cryptography/cacophony, and are in the public domain. */
TEST(the_public_vector_for_xx_is_met) {
    json_t *file = json_load_file(SHARED_DIRECTORY "/noise/vectors.json", 0, NULL);
    if (!file) {
        print_message("This test needs " SHARED_DIRECTORY "/noise/vectors.json.\n");
        skip();
    }
    const json_t *vectors = json_object_get(file, "vectors");
    size_t checked = 0;
    for (size_t i = 0; i < json_array_size(vectors); i++) {
        const json_t *vector = json_array_get(vectors, i);
        const char *name = json_string_value(json_object_get(vector, "protocol_name"));
        if (strcmp(name, "Noise_XX_25519_ChaChaPoly_SHA256") != 0) continue;
        check_vector(vector);
        checked++;
    }
    json_decref(file);
    assert_true(checked > 0);
}

static void start_sides(bt_noise sides[2]) {
    bytes prologue = {"test", 4};
    sides[0] = side_of(true, prologue, (bytes){"one", 32}, (bytes){"two", 32});
    sides[1] = side_of(false, prologue, (bytes){"three", 32}, (bytes){"four", 32});
}

TEST(both_sides_learn_each_others_static_key_and_agree_on_the_rest) {
    bt_noise sides[2];
    start_sides(sides);
    for (size_t i = 0; i < 6; i++) pass_message(sides, i, &(bytes){"payload", 7});
    assert_memory_equal(sides[0].peer_static, sides[1].own_static.public_key, BT_NOISE_KEY_BYTES);
    assert_memory_equal(sides[1].peer_static, sides[0].own_static.public_key, BT_NOISE_KEY_BYTES);
}

TEST(an_ephemeral_key_of_low_order_is_refused) {
    bt_noise sides[2];
    start_sides(sides);
    bytes zero = {.length = BT_NOISE_KEY_BYTES};
    bytes out;
    assert_true(bt_noise_read(&sides[1], span_of(&zero), out.data, 0));
    bt_writer writer = bt_writer_over(out.data, sizeof out.data);
    assert_false(bt_noise_write(&sides[1], span_of(&zero), &writer));
}

TEST(a_signature_holds_only_for_its_key_purpose_and_data) {
    bt_identity signer;
    bt_identity other;
    assert_ok(bt_identity_from_seed(&signer, (uint8_t[BT_KEY_BYTES]){1}));
    assert_ok(bt_identity_from_seed(&other, (uint8_t[BT_KEY_BYTES]){2}));
    bt_signature signature = bt_sign(&signer, "vote", "yes", 3);
    assert_true(bt_verify(&signer.key, &signature, "vote", "yes", 3));
    assert_false(bt_verify(&other.key, &signature, "vote", "yes", 3));
    assert_false(bt_verify(&signer.key, &signature, "line", "yes", 3));
    assert_false(bt_verify(&signer.key, &signature, "vote", "yet", 3));
    assert_false(bt_verify(&signer.key, &signature, "votey", "es", 2));
}

int main(void) {
    if (sodium_init() < 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_public_vector_for_xx_is_met),
        cmocka_unit_test(both_sides_learn_each_others_static_key_and_agree_on_the_rest),
        cmocka_unit_test(an_ephemeral_key_of_low_order_is_refused),
        cmocka_unit_test(a_signature_holds_only_for_its_key_purpose_and_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
