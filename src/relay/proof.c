/* Chains fork: a host may win an election that no one hears of, and sides go adrift. So an offered
 * chain is checked from the newest deed that both chains share. */
#include "relay/proof.h"

#include "base/numbers.h"

#include <string.h>

void bt_proof_free(const baton_allocator *allocator, bt_proof *proof) {
    bt_free(allocator, proof->deeds.items);
    *proof = (bt_proof){0};
}

const bt_deed *bt_proof_deed_for(const bt_proof *proof, const bt_line *line) {
    for (size_t i = proof->deeds.count; i-- > 0;) {
        if (bt_deed_covers(&proof->deeds.items[i], line)) return &proof->deeds.items[i];
    }
    return NULL;
}

const bt_deed *bt_proof_departure_from(const bt_proof *proof, uint64_t side) {
    for (size_t i = proof->deeds.count; i-- > 0;) {
        const bt_deed *deed = &proof->deeds.items[i];
        if (deed->base.side == side && deed->side != side) return deed;
    }
    return NULL;
}

/* Invites and titles name the first deed's holder. So where that key has hosted again, as a server
 * that comes back does, the chain starts there, as long as half of it is left. */
static void forget_oldest(bt_proof *proof) {
    if (proof->deeds.count <= BT_MAX_DEEDS) return;
    bt_deed *deeds = proof->deeds.items;
    size_t first = proof->deeds.count - BT_MAX_DEEDS;
    for (size_t i = first; i <= proof->deeds.count - BT_MAX_DEEDS / 2; i++) {
        if (!bt_key_equal(&bt_deed_holder(&deeds[i])->key, &bt_deed_holder(deeds)->key)) continue;
        first = i;
        break;
    }
    proof->deeds.count -= first;
    memmove(deeds, deeds + first, proof->deeds.count * sizeof *deeds);
}

bool bt_proof_extend(const baton_allocator *allocator, bt_proof *proof, const bt_deed *deed) {
    if (!BT_RESERVE(allocator, proof->deeds, proof->deeds.count + 1)) return false;
    const bt_deed *parent = bt_proof_deed_for(proof, &deed->base);
    proof->deeds.count = parent ? (size_t)(parent - proof->deeds.items) + 1 : 0;
    proof->deeds.items[proof->deeds.count++] = *deed;
    forget_oldest(proof);
    return true;
}

void bt_write_proof(bt_writer *writer, const bt_proof *proof, size_t deeds) {
    deeds = BT_MIN(deeds, proof->deeds.count);
    bt_write_line(writer, &proof->line);
    bt_write_varint(writer, deeds);
    for (size_t i = proof->deeds.count - deeds; i < proof->deeds.count; i++) {
        bt_write_deed(writer, &proof->deeds.items[i]);
    }
}

void bt_read_proof(bt_reader *reader, const baton_allocator *allocator, bt_proof *offered) {
    bt_read_line(reader, &offered->line);
    offered->deeds.count = 0;
    for (uint64_t left = bt_read_at_most(reader, BT_MAX_DEEDS); left && !reader->failed; left--) {
        bt_deed deed;
        bt_read_deed(reader, &deed);
        if (!BT_PUSH(allocator, offered->deeds, deed)) bt_reader_fail(reader);
    }
}

/* The line that step `i` of the chain rests on; the last step is the proof's own line. */
static const bt_line *line_at(const bt_proof *proof, size_t i) {
    return i < proof->deeds.count ? &proof->deeds.items[i].base : &proof->line;
}

/* Replaces the first `dropped` offered deeds with the first `kept` known ones. */
static bool graft(const baton_allocator *allocator, const bt_proof *known, size_t kept,
                  bt_proof *offered, size_t dropped) {
    size_t tail = offered->deeds.count - dropped;
    if (!BT_RESERVE(allocator, offered->deeds, kept + tail)) return false;
    bt_deed *deeds = offered->deeds.items;
    memmove(deeds + kept, deeds + dropped, tail * sizeof *deeds);
    for (size_t i = 0; i < kept; i++) deeds[i] = known->deeds.items[i];
    offered->deeds.count = kept + tail;
    return true;
}

/* Returns how many deeds, from the first, need no checking; 0 if the chains share nothing. */
static size_t join_chains(const baton_allocator *allocator, const bt_proof *known,
                          bt_proof *offered) {
    if (!known->deeds.items || bt_proof_is_empty(known)) return BT_MIN(offered->deeds.count, 1);
    for (size_t step = offered->deeds.count + 1; step-- > 0;) {
        const bt_deed *shared = bt_proof_deed_for(known, line_at(offered, step));
        if (!shared) continue;
        size_t kept = (size_t)(shared - known->deeds.items) + 1;
        return graft(allocator, known, kept, offered, step) ? kept : 0;
    }
    return 0;
}

bool bt_proof_verify(const baton_allocator *allocator, const bt_proof *known, bt_proof *offered) {
    size_t trusted = join_chains(allocator, known, offered);
    if (trusted == 0) return false;
    const bt_deed *deeds = offered->deeds.items;
    for (size_t step = trusted; step <= offered->deeds.count; step++) {
        const bt_line *line = line_at(offered, step);
        if (!bt_deed_covers(&deeds[step - 1], line) || !bt_line_is_signed(line)) return false;
        if (step < offered->deeds.count && !bt_deed_is_earned(&deeds[step])) return false;
    }
    forget_oldest(offered);
    return true;
}
