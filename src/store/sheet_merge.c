/* A rule that cannot be applied, as to values of different kinds, falls back: a sum to the larger,
 * and anything else to the later. */
#include "store/sheet_merge.h"

#include "base/error.h"

#include <math.h>

/* One variable in the three copies. `base` is empty if that copy lacks it. */
typedef struct versions {
    bt_span base, ours, theirs;
} versions;

static baton_value scalar_of(bt_span stored) {
    baton_value value = {0};
    bt_reader reader = bt_reader_over(stored.data, stored.length);
    if (stored.length && !bt_stored_container_is_next(&reader)) bt_scalar_read(&reader, &value);
    return value;
}

static bool is_larger(bt_span first, bt_span second) {
    baton_value a = scalar_of(first);
    baton_value b = scalar_of(second);
    if (a.kind != b.kind) return false;
    if (a.kind == BATON_KIND_FLOAT) return a.as.numbers[0] > b.as.numbers[0];
    return (a.kind == BATON_KIND_INT || a.kind == BATON_KIND_BOOL) && a.as.integer > b.as.integer;
}

static bool add(int64_t *sum, int64_t term) {
    if (term > 0 ? *sum > INT64_MAX - term : *sum < INT64_MIN - term) return false;
    *sum += term;
    return true;
}

static void write_sum(bt_writer *result, const versions *of) {
    baton_value sum = scalar_of(of->ours);
    baton_value theirs = scalar_of(of->theirs);
    baton_value base = of->base.length ? scalar_of(of->base) : (baton_value){.kind = sum.kind};
    if (sum.kind != theirs.kind || sum.kind != base.kind) return;
    if (sum.kind == BATON_KIND_FLOAT) {
        sum.as.numbers[0] += theirs.as.numbers[0] - base.as.numbers[0];
        if (isfinite(sum.as.numbers[0])) bt_scalar_write(result, &sum);
    } else if (sum.kind == BATON_KIND_INT && base.as.integer != INT64_MIN &&
               add(&sum.as.integer, -base.as.integer) && add(&sum.as.integer, theirs.as.integer)) {
        bt_scalar_write(result, &sum);
    }
}

/* A stored list or map, part read. */
typedef struct elements {
    bt_stored_container head;
    bt_reader reader;
} elements;

typedef struct element {
    bt_span key; /* Of a list's element, all of it. */
    bt_span whole;
} element;

static elements elements_of(bt_span stored) {
    elements all = {.reader = bt_reader_over(stored.data, stored.length)};
    if (bt_stored_container_is_next(&all.reader)) bt_stored_container_read(&all.reader, &all.head);
    return all;
}

static bool are_alike(const bt_stored_container *a, const bt_stored_container *b) {
    bool alike = a->kind && a->kind == b->kind && a->member_count == b->member_count;
    for (size_t i = 0; alike && i < a->member_count; i++) {
        alike = bt_spans_equal(a->members[i], b->members[i]);
    }
    return alike;
}

static bool take_element(bt_reader *reader, const bt_stored_container *head, element *taken) {
    if (!head->kind || !reader->left) return false;
    const uint8_t *start = reader->at;
    bool map = head->kind == BATON_KIND_MAP;
    if (map) taken->key = bt_stored_value_take(reader);
    for (size_t i = 0; i < head->member_count; i++) bt_stored_value_take(reader);
    taken->whole = (bt_span){start, (size_t)(reader->at - start)};
    if (!map) taken->key = taken->whole;
    return !reader->failed;
}

/* Empty for none. */
static bt_span find_element(const elements *all, bt_span key) {
    bt_reader reader = all->reader;
    for (element each; take_element(&reader, &all->head, &each);) {
        if (bt_spans_equal(each.key, key)) return each.whole;
    }
    return (bt_span){0};
}

/* Of a key that both maps have, theirs stands only if ours is unchanged. */
static void write_union(bt_writer *result, const versions *of) {
    elements base = elements_of(of->base);
    elements ours = elements_of(of->ours);
    elements theirs = elements_of(of->theirs);
    if (!are_alike(&ours.head, &theirs.head)) return;
    bt_stored_container head = ours.head;
    bt_reader reader = theirs.reader;
    element each;
    while (take_element(&reader, &head, &each))
        head.length += !find_element(&ours, each.key).length;
    bt_stored_container_write(result, &head);
    for (reader = ours.reader; take_element(&reader, &head, &each);) {
        bt_span other = find_element(&theirs, each.key);
        if (other.length && bt_spans_equal(find_element(&base, each.key), each.whole)) {
            each.whole = other;
        }
        bt_write_bytes(result, each.whole.data, each.whole.length);
    }
    for (reader = theirs.reader; take_element(&reader, &head, &each);) {
        if (find_element(&ours, each.key).length) continue;
        bt_write_bytes(result, each.whole.data, each.whole.length);
    }
}

static baton_result settle(const bt_sheet_merger *merger, bt_sheet *sheet, const bt_variable *ours,
                           const bt_variable *theirs, bt_span base, bt_writer *made) {
    versions of = {base.length ? base : ours->origin, ours->value, theirs->value};
    if (ours->rule == BATON_MERGE_SUM && merger->base) write_sum(made, &of);
    if (ours->rule == BATON_MERGE_UNION) write_union(made, &of);
    if (made->failed) return BATON_ERROR_MEMORY;
    bt_variable result = *ours;
    result.value = (bt_span){made->data, made->length};
    baton_result fit = made->length ? merger->fits(merger->context, &result) : BATON_ERROR_SCHEMA;
    if (fit == BATON_ERROR_MEMORY) return fit;
    if (fit != BATON_OK) {
        bool by_size = ours->rule == BATON_MERGE_LARGER || ours->rule == BATON_MERGE_SUM;
        result.value = by_size && is_larger(of.theirs, of.ours) ? of.theirs : of.ours;
    }
    const bt_variable *other = bt_spans_equal(result.value, of.theirs) ? ours : theirs;
    if (!bt_spans_equal(result.value, other->value)) {
        BT_TRY(merger->on_conflict(merger->context, &result, other));
    }
    return bt_sheet_put(merger->allocator, sheet, &result);
}

static baton_result merge_variable(const bt_sheet_merger *merger, bt_sheet *sheet,
                                   const bt_variable *theirs) {
    const bt_variable *ours = bt_sheet_find(sheet, theirs->name);
    const bt_variable *common = merger->base ? bt_sheet_find(merger->base, theirs->name) : NULL;
    bt_span base = common ? common->value : (bt_span){0};
    if (ours && ours->lifetime != BATON_LIFETIME_PERMANENT) return BATON_OK;
    if (!ours || bt_spans_equal(ours->value, base)) {
        return bt_sheet_put(merger->allocator, sheet, theirs);
    }
    if (bt_spans_equal(theirs->value, base)) return BATON_OK;
    bt_writer made = bt_writer_growing(merger->allocator);
    baton_result result = settle(merger, sheet, ours, theirs, base, &made);
    bt_writer_free(&made);
    return result;
}

baton_result bt_sheet_merge(const bt_sheet_merger *merger, bt_sheet *ours, const bt_sheet *theirs) {
    for (size_t i = 0; i < theirs->count; i++) {
        BT_TRY(merge_variable(merger, ours, &theirs->items[i]));
    }
    return BATON_OK;
}
