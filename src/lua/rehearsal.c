/* The patterns of section 6.4.1 of Lua's manual. A function named match_ returns where the whole
 * match ends, or NULL. One named pass_ takes one item, moves `*item` past it, and returns how far
 * the text has got, or NULL. */
#include "lua/rehearsal.h"

#include <ctype.h>
#include <string.h>

#include "lua/guard.h"

/* Past these, Lua raises. */
enum {
    MAX_DEPTH = 200,
    MAX_CAPTURES = 32
};

typedef struct capture {
    const char *start, *end; /* `end` is NULL while it is open. */
    bool is_position;
} capture;

typedef struct matcher {
    lua_State *lua;
    const bt_pattern_search *search;
    capture captures[MAX_CAPTURES];
    int capture_count, depth;
    bool malformed;
} matcher;

/* Lua raises here, so this poses as a match in order to end the rehearsal. */
static const char *give_up(matcher *self) {
    self->malformed = true;
    return self->search->text_end;
}

static bool is_in_class(unsigned char byte, unsigned char name) {
    bool in = false;
    switch (tolower(name)) {
    case 'a': in = isalpha(byte); break;
    case 'c': in = iscntrl(byte); break;
    case 'd': in = isdigit(byte); break;
    case 'g': in = isgraph(byte); break;
    case 'l': in = islower(byte); break;
    case 'p': in = ispunct(byte); break;
    case 's': in = isspace(byte); break;
    case 'u': in = isupper(byte); break;
    case 'w': in = isalnum(byte); break;
    case 'x': in = isxdigit(byte); break;
    case 'z': in = byte == 0; break;
    default: return byte == name;
    }
    return in != (isupper(name) != 0);
}

/* From `open` to `close`, which are its brackets. */
static bool is_in_set(unsigned char byte, const char *open, const char *close) {
    bool negated = open[1] == '^';
    for (const char *at = open + 1 + negated; at < close; at++) {
        unsigned char first = (unsigned char)*at;
        bool in = byte == first;
        if (first == '%') {
            in = is_in_class(byte, (unsigned char)*++at);
        } else if (at[1] == '-' && at + 2 < close) {
            at += 2;
            in = first <= byte && byte <= (unsigned char)*at;
        }
        if (in) return !negated;
    }
    return negated;
}

/* The end of the character, class or set at `item`, or NULL if it is cut short. */
static const char *end_of_item(const matcher *self, const char *item) {
    const char *end = self->search->pattern_end;
    if (*item == '%') return item + 1 < end ? item + 2 : NULL;
    if (*item != '[') return item + 1;
    const char *first = item + 1 + (item[1] == '^');
    for (const char *at = first; at < end; at++) {
        if (*at == ']' && at > first) return at + 1;
        if (*at == '%' && at + 1 < end) at++;
    }
    return NULL;
}

static bool accepts(const matcher *self, const char *at, const char *item, const char *item_end) {
    bt_lua_charge(self->lua, 1 + (item_end - item) / 4);
    if (at == self->search->text_end) return false;
    if (*item == '%') return is_in_class((unsigned char)*at, (unsigned char)item[1]);
    if (*item == '[') return is_in_set((unsigned char)*at, item, item_end - 1);
    return *item == '.' || *item == *at;
}

static const char *pass_balanced(matcher *self, const char *at, const char **item) {
    const char *pair = *item + 2;
    if (self->search->pattern_end - pair < 2) return give_up(self);
    *item = pair + 2;
    if (*at != pair[0]) return NULL;
    for (ptrdiff_t open = 1; ++at < self->search->text_end;) {
        bt_lua_charge(self->lua, 1);
        open += *at == pair[1] ? -1 : *at == pair[0];
        if (open == 0) return at + 1;
    }
    return NULL;
}

static const char *pass_frontier(matcher *self, const char *at, const char **item) {
    const char *set = *item + 2;
    const char *end = *set == '[' ? end_of_item(self, set) : NULL;
    if (!end) return give_up(self);
    *item = end;
    bt_lua_charge(self->lua, end - set);
    unsigned char before = at == self->search->text ? 0 : (unsigned char)at[-1];
    bool enters = !is_in_set(before, set, end - 1) && is_in_set((unsigned char)*at, set, end - 1);
    return enters ? at : NULL;
}

static const char *pass_repeat(matcher *self, const char *at, const char **item) {
    int number = (*item)[1] - '1';
    *item += 2;
    if (number < 0 || number >= self->capture_count) return give_up(self);
    const capture *earlier = &self->captures[number];
    if (!earlier->end) return give_up(self);
    ptrdiff_t length = earlier->end - earlier->start;
    if (earlier->is_position || length > self->search->text_end - at) return NULL;
    bt_lua_charge(self->lua, 1 + length / 64);
    return memcmp(earlier->start, at, (size_t)length) == 0 ? at + length : NULL;
}

static const char *pass_special(matcher *self, const char *at, const char **item) {
    if ((*item)[1] == 'b') return pass_balanced(self, at, item);
    return (*item)[1] == 'f' ? pass_frontier(self, at, item) : pass_repeat(self, at, item);
}

/* NOLINTBEGIN(misc-no-recursion): it backtracks as Lua does, to at most MAX_DEPTH. */
static const char *match(matcher *self, const char *at, const char *item);

static const char *open_capture(matcher *self, const char *at, const char *item) {
    if (self->capture_count == MAX_CAPTURES) return give_up(self);
    bool is_position = item[1] == ')';
    self->captures[self->capture_count++] = (capture){at, is_position ? at : NULL, is_position};
    const char *end = match(self, at, item + 1 + is_position);
    self->capture_count--;
    return end;
}

static const char *close_capture(matcher *self, const char *at, const char *item) {
    int number = self->capture_count - 1;
    while (number >= 0 && self->captures[number].end) number--;
    if (number < 0) return give_up(self);
    self->captures[number].end = at;
    const char *end = match(self, at, item + 1);
    self->captures[number].end = NULL;
    return end;
}

/* For an item that accepts the byte at `at`, and has one of + * - after it. */
static const char *match_run(matcher *self, const char *at, const char *item, const char *suffix) {
    if (*suffix == '-') {
        const char *end = match(self, at, suffix + 1);
        while (!end && accepts(self, at, item, suffix)) end = match(self, ++at, suffix + 1);
        return end;
    }
    const char *shortest = at + (*suffix == '+');
    while (accepts(self, at, item, suffix)) at++;
    const char *end = match(self, at, suffix + 1);
    while (!end && at > shortest) end = match(self, --at, suffix + 1);
    return end;
}

static bool is_one_of(char byte, const char *bytes) {
    return byte && strchr(bytes, byte);
}

/* A character, class or set. One whose suffix gives it a choice passes the rest of the pattern too.
 */
static const char *pass_single(matcher *self, const char *at, const char **item) {
    const char *single = *item;
    const char *suffix = end_of_item(self, single);
    if (!suffix) return give_up(self);
    bool optional = is_one_of(*suffix, "?*-");
    *item = suffix + optional;
    if (!accepts(self, at, single, suffix)) return optional ? at : NULL;
    if (!is_one_of(*suffix, "?*-+")) return at + 1;
    const char *end =
        *suffix == '?' ? match(self, at + 1, suffix + 1) : match_run(self, at, single, suffix);
    if (!end && *suffix == '?') return at;
    *item = self->search->pattern_end;
    return end;
}

static const char *match_items(matcher *self, const char *at, const char *item) {
    const bt_pattern_search *search = self->search;
    while (at && item < search->pattern_end && !self->malformed) {
        if (*item == '(') return open_capture(self, at, item);
        if (*item == ')') return close_capture(self, at, item);
        if (*item == '$' && item + 1 == search->pattern_end) {
            return at == search->text_end ? at : NULL;
        }
        bool is_special = *item == '%' && is_one_of(item[1], "bf0123456789");
        at = is_special ? pass_special(self, at, &item) : pass_single(self, at, &item);
    }
    return at;
}

static const char *match(matcher *self, const char *at, const char *item) {
    if (self->depth > MAX_DEPTH) return give_up(self);
    bt_lua_charge(self->lua, 1);
    self->depth++;
    const char *end = match_items(self, at, item);
    self->depth--;
    return end;
}
/* NOLINTEND(misc-no-recursion) */

void bt_lua_rehearse(lua_State *lua, const bt_pattern_search *search) {
    matcher self = {.lua = lua, .search = search};
    const char *at = search->start;
    const char *last_end = NULL; /* No match may end where the last one did. */
    for (lua_Integer found = 0; found < search->matches && !self.malformed;) {
        const char *end = match(&self, at, search->pattern);
        if (search->anchored) return;
        if (end && end != last_end) {
            at = last_end = end;
            found++;
        } else if (at++ == search->text_end) {
            return;
        }
    }
}
