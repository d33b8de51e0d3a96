#include "assembly/canon.h"

#include "base/numbers.h"
#include "world/ids.h"

#include <stdlib.h>

#define UNNUMBERED UINT32_MAX

enum {
    /* How far a part's colour looks. Only that tells apart two that lie in the very same place. */
    ROUNDS = 16
};

/* One way along a link. */
typedef struct way {
    uint64_t order[2];
    uint32_t to, label;
    bool hinge;
} way;

typedef struct place {
    uint64_t colour, next_colour;
    size_t first_way; /* The next place's is where they end. */
    uint32_t number;
    uint32_t like; /* One that a symmetry takes it to: a forest of such. */
    bool tried;
} place;

typedef struct canon {
    const uint32_t *kinds;
    uint32_t count;
    place *places;
    way *ways, *sorted;
    uint32_t *walk, *best_walk;
    bt_writer bytes, best;
} canon;

static int by_order(const void *a, const void *b) {
    const way *one = a;
    const way *other = b;
    int order = bt_by_id(&one->order[0], &other->order[0]);
    if (!order) order = bt_by_id(&one->order[1], &other->order[1]);
    return order ? order : (one->to > other->to) - (one->to < other->to);
}

static way *ways_from(const canon *self, uint32_t node) {
    return self->ways + self->places[node].first_way;
}

static void list_ways(canon *self, const bt_graph *graph, const uint32_t *labels) {
    size_t count = 0;
    for (uint32_t node = 0; node < self->count; node++) {
        self->places[node] =
            (place){.colour = bt_mix(self->kinds[node] + 1), .first_way = count, .like = node};
        for (const bt_link *link = NULL; (link = bt_next_link(graph, node, link));) {
            size_t label = (2 * (size_t)(link - graph->links.items)) + (link->ends[0] == node);
            self->ways[count++] =
                (way){.to = bt_other_end(link, node), .label = labels[label], .hinge = link->hinge};
        }
    }
    self->places[self->count].first_way = count;
}

static void colour(canon *self) {
    place *places = self->places;
    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t node = 0; node < self->count; node++) {
            uint64_t sum = places[node].colour;
            for (const way *next = ways_from(self, node); next < ways_from(self, node + 1);
                 next++) {
                sum += bt_mix(places[next->to].colour + bt_mix(next->label + 1));
            }
            places[node].next_colour = bt_mix(sum);
        }
        for (uint32_t node = 0; node < self->count; node++)
            places[node].colour = places[node].next_colour;
    }
    for (uint32_t node = 0; node < self->count; node++) {
        way *first = ways_from(self, node);
        size_t count = (size_t)(ways_from(self, node + 1) - first);
        for (size_t i = 0; i < count; i++) {
            first[i].order[0] = first[i].label;
            first[i].order[1] = places[first[i].to].colour;
        }
        qsort(first, count, sizeof *first, by_order);
    }
}

static uint64_t rarest_colour(const canon *self) {
    way *all = self->sorted;
    for (uint32_t node = 0; node < self->count; node++)
        all[node] = (way){.order = {self->places[node].colour}};
    qsort(all, self->count, sizeof *all, by_order);
    uint64_t rarest = 0;
    uint32_t fewest = UINT32_MAX;
    for (uint32_t start = 0, end = 0; start < self->count; start = end) {
        while (end < self->count && all[end].order[0] == all[start].order[0]) end++;
        if (end - start >= fewest) continue;
        fewest = end - start;
        rarest = all[start].order[0];
    }
    return rarest;
}

static void reach(canon *self, uint32_t node, uint32_t *count) {
    if (self->places[node].number != UNNUMBERED) return;
    self->places[node].number = *count;
    self->walk[(*count)++] = node;
}

/* Each island is finished before a hinge is crossed, so that a rebuilt one is placed by its welds.
 */
static void walk_from(canon *self, uint32_t start) {
    for (uint32_t node = 0; node < self->count; node++) self->places[node].number = UNNUMBERED;
    uint32_t count = 0;
    uint32_t welded = 0;
    reach(self, start, &count);
    for (uint32_t hinged = 0; hinged < count; hinged++) {
        uint32_t node = self->walk[hinged];
        for (const way *hinge = ways_from(self, node);; hinge++) {
            for (; welded < count; welded++) {
                uint32_t from = self->walk[welded];
                for (const way *next = ways_from(self, from); next < ways_from(self, from + 1);
                     next++) {
                    if (!next->hinge) reach(self, next->to, &count);
                }
            }
            if (hinge == ways_from(self, node + 1)) break;
            reach(self, hinge->to, &count);
        }
    }
}

static void write_part(canon *self, uint32_t number) {
    uint32_t node = self->walk[number];
    size_t count = 0;
    for (const way *next = ways_from(self, node); next < ways_from(self, node + 1); next++) {
        uint32_t other = self->places[next->to].number;
        if (other < number)
            self->sorted[count++] = (way){.order = {number - other}, .label = next->label};
    }
    qsort(self->sorted, count, sizeof *self->sorted, by_order);
    bt_write_varint(&self->bytes, self->kinds[node]);
    if (number > 0) bt_write_varint(&self->bytes, count - 1);
    for (size_t i = 0; i < count; i++) {
        bt_write_varint(&self->bytes,
                        self->sorted[i].order[0] - (i ? self->sorted[i - 1].order[0] : 0) - 1);
        bt_write_varint(&self->bytes, self->sorted[i].label);
    }
}

static place *leader_of(const canon *self, uint32_t node) {
    place *places = self->places;
    while (places[node].like != node) node = places[node].like = places[places[node].like].like;
    return &places[node];
}

/* Two walks with the same bytes show a symmetry. Parts that it exchanges need only one walk between
 * them, which keeps a wheel of many spokes cheap. */
static void note_symmetry(const canon *self) {
    for (uint32_t i = 0; i < self->count; i++) {
        place *one = leader_of(self, self->walk[i]);
        place *other = leader_of(self, self->best_walk[i]);
        other->tried = other->tried || one->tried;
        one->like = other->like;
    }
}

static void try_from(canon *self, uint32_t start) {
    leader_of(self, start)->tried = true;
    walk_from(self, start);
    bt_writer_reset(&self->bytes);
    for (uint32_t number = 0; number < self->count; number++) write_part(self, number);
    if (self->bytes.failed) return;
    size_t shorter = BT_MIN(self->bytes.length, self->best.length);
    int order = shorter ? memcmp(self->bytes.data, self->best.data, shorter) : -1;
    if (order == 0) note_symmetry(self);
    if (order >= 0) return;
    bt_writer beaten = self->best;
    self->best = self->bytes;
    self->bytes = beaten;
    memcpy(self->best_walk, self->walk, self->count * sizeof *self->walk);
}

baton_result bt_write_canon(const bt_graph *graph, const uint32_t *kinds, const uint32_t *labels,
                            bt_writer *writer, uint32_t *first) {
    const baton_allocator *allocator = graph->allocator;
    size_t count = graph->nodes.count;
    canon self = {.kinds = kinds,
                  .count = (uint32_t)count,
                  .places = bt_allocate(allocator, count + 1, sizeof(place)),
                  .ways = bt_allocate(allocator, (2 * graph->links.count) + count, sizeof(way)),
                  .walk = bt_allocate(allocator, 2 * count, sizeof(uint32_t)),
                  .bytes = bt_writer_growing(allocator),
                  .best = bt_writer_growing(allocator)};
    bool done = self.places && self.ways && self.walk;
    if (done) {
        self.sorted = self.ways + (2 * graph->links.count);
        self.best_walk = self.walk + count;
        list_ways(&self, graph, labels);
        colour(&self);
        uint64_t rarest = rarest_colour(&self);
        for (uint32_t node = 0; node < count && !self.bytes.failed; node++) {
            if (self.places[node].colour == rarest && !leader_of(&self, node)->tried)
                try_from(&self, node);
        }
        bt_write_varint(writer, count - 1);
        bt_write_bytes(writer, self.best.data, self.best.length);
        *first = self.best_walk[0];
        done = !self.bytes.failed && !writer->failed;
    }
    bt_free(allocator, self.places);
    bt_free(allocator, self.ways);
    bt_free(allocator, self.walk);
    bt_writer_free(&self.bytes);
    bt_writer_free(&self.best);
    return done ? BATON_OK : BATON_ERROR_MEMORY;
}
