#include "assembly/plan.h"

#include "assembly/joint.h"
#include "base/error.h"
#include "base/numbers.h"

#include <inttypes.h>

static uint32_t read_below(bt_reader *reader, uint64_t bound) {
    if (bound == 0) bt_reader_fail(reader);
    return (uint32_t)bt_read_at_most(reader, bound - 1);
}

bt_plan_part bt_plan_read_part(const bt_plan *plan, bt_reader *reader, uint32_t index) {
    bt_plan_part part = {.kind = read_below(reader, plan->kind_count)};
    if (index > 0) part.joint_count = 1 + read_below(reader, index);
    return part;
}

bt_plan_joint bt_plan_read_joint(const bt_plan *plan, bt_reader *reader, uint32_t after) {
    uint32_t passed = read_below(reader, after);
    uint32_t label = read_below(reader, 2 * (uint64_t)plan->label_count);
    return (bt_plan_joint){reader->failed ? 0 : after - 1 - passed, label / 2, label % 2};
}

static void check_kinds(bt_plan *plan, bt_reader *reader) {
    char names[2][BATON_MAX_NAME_BYTES + 1] = {""};
    plan->kind_count = 1 + read_below(reader, BATON_MAX_BLUEPRINT_KINDS);
    plan->kinds = *reader;
    for (uint32_t i = 0; i < plan->kind_count; i++) {
        char *name = names[(i + 1) % 2];
        bt_read_text(reader, name, sizeof names[0]);
        if (strcmp(names[i % 2], name) >= 0) bt_reader_fail(reader);
    }
}

static void check_labels(bt_plan *plan, bt_reader *reader) {
    plan->label_count = read_below(reader, BT_MIN(reader->left, INT32_MAX));
    plan->labels = *reader;
    for (uint32_t i = 0; i < plan->label_count && !reader->failed; i++) bt_label_read(reader);
}

static baton_result check_parts(bt_plan *plan, bt_reader *reader) {
    plan->part_count = 1 + read_below(reader, BATON_MAX_BLUEPRINT_PARTS);
    plan->parts = *reader;
    for (uint32_t index = 0; index < plan->part_count; index++) {
        bt_plan_part part = bt_plan_read_part(plan, reader, index);
        plan->uses[part.kind]++;
        for (uint32_t i = 0, after = index; i < part.joint_count && !reader->failed; i++) {
            after = bt_plan_read_joint(plan, reader, after).other;
        }
        if (!reader->failed) continue;
        return BT_FAIL(BATON_ERROR_DATA,
                       "the blueprint is damaged: part %" PRIu32 " is cut short, or names a kind, "
                       "a joint or an earlier part that is not there.",
                       index + 1);
    }
    if (bt_reader_done(reader)) return BATON_OK;
    return BT_FAIL(BATON_ERROR_DATA, "the blueprint is damaged: %zu bytes follow its last part.",
                   reader->left);
}

baton_result bt_plan_open(const void *bytes, size_t length, bt_plan *plan) {
    *plan = (bt_plan){0};
    bt_reader reader = bt_reader_over(bytes, bytes ? length : 0);
    bt_span magic = bt_read_span(&reader, strlen(BT_BLUEPRINT_MAGIC));
    unsigned version = bt_read_u8(&reader);
    if (version == 0 || memcmp(magic.data, BT_BLUEPRINT_MAGIC, magic.length) != 0) {
        return BT_FAIL(BATON_ERROR_DATA, "these %zu bytes are not a blueprint.", length);
    }
    if (version > BT_BLUEPRINT_VERSION) {
        return BT_FAIL(BATON_ERROR_TOO_NEW,
                       "the blueprint is of version %u, and this build reads up to %d. Update it.",
                       version, BT_BLUEPRINT_VERSION);
    }
    check_kinds(plan, &reader);
    check_labels(plan, &reader);
    if (reader.failed) {
        return BT_FAIL(BATON_ERROR_DATA, "the blueprint is damaged in its kinds or its joints.");
    }
    return check_parts(plan, &reader);
}

static size_t list_needs(const bt_plan *plan, const baton_part_count *stock, size_t stock_count,
                         baton_part_count *needs) {
    bt_reader kinds = plan->kinds;
    size_t count = 0;
    for (uint32_t kind = 0; kind < plan->kind_count; kind++) {
        baton_part_count need = {.count = plan->uses[kind]};
        bt_read_text(&kinds, need.kind, sizeof need.kind);
        for (size_t i = 0; i < stock_count; i++) {
            if (strncmp(stock[i].kind, need.kind, sizeof need.kind) != 0) continue;
            need.count -= BT_MIN(need.count, stock[i].count);
        }
        if (need.count && needs) needs[count] = need;
        count += need.count > 0;
    }
    return count;
}

baton_result baton_blueprint_needs(const void *bytes, size_t length, const baton_part_count *stock,
                                   size_t stock_count, baton_part_count *needs, size_t capacity,
                                   size_t *count) {
    BT_REQUIRE(count);
    *count = 0;
    if (stock_count) BT_REQUIRE(stock);
    if (capacity) BT_REQUIRE(needs);
    bt_plan plan;
    BT_TRY(bt_plan_open(bytes, length, &plan));
    *count = list_needs(&plan, stock, stock_count, NULL);
    if (*count > capacity) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "the blueprint needs %zu kinds, and there is room for %zu.", *count,
                       capacity);
    }
    list_needs(&plan, stock, stock_count, needs);
    return BATON_OK;
}
