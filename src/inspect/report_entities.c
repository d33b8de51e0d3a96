/* The world's types, and a search of its entities for the table and the map. */
#include "inspect/reports.h"
#include "inspect/sweep.h"
#include "inspect/value_text.h"
#include "inspect/viewing.h"
#include "kit/refuse.h"

#include <baton/players.h>
#include <baton/tree.h>

#include <inttypes.h>
#include <string.h>

enum {
    FIELD_TEXT_BYTES = 120, /* Of each value, that the table shows and a search sees. */
    MAX_SEARCH_BYTES = 128,
    TEXT_BYTES_A_STEP = 24,
    STEPS_A_POINT = 3
};

typedef struct search {
    bt_sweep sweep;
    baton_session *session;
    const char *words, *standing; /* Or NULL. */
    baton_player viewer;
    uint64_t rows_wanted;
    json_t *points, *rows;
    baton_type placed_type;
    baton_field_config place; /* Of that type. */
    baton_field place_field;
} search;

/* The field marked as the position; or else the first vector, which it most often is. */
static baton_field find_place(const baton_schema *schema, baton_type type,
                              baton_field_config *place) {
    baton_field found = 0;
    *place = (baton_field_config){0};
    baton_field field;
    for (uint32_t i = 0; (field = baton_schema_field_at(schema, type, i)); i++) {
        baton_field_config config = {.size = sizeof config};
        (void)baton_schema_describe_field(schema, field, &config);
        bool is_vector = config.kind == BATON_KIND_VEC2 || config.kind == BATON_KIND_VEC3;
        if (!is_vector || (found && !config.position)) continue;
        found = field;
        *place = config;
    }
    return found;
}

baton_result bt_report_types(baton_inspector *inspector, const bt_call_in *call, json_t **report) {
    (void)call;
    const baton_schema *schema = baton_session_schema(inspector->session);
    *report = json_array();
    for (baton_type type = 1; type <= baton_schema_type_count(schema); type++) {
        baton_type_config config = {.size = sizeof config};
        (void)baton_schema_describe_type(schema, type, &config);
        size_t count = baton_count(baton_session_world(inspector->session), type);
        json_array_append_new(*report, json_pack("{si ss so}", "id", (int)type, "name", config.name,
                                                 "count", bt_page_count(count)));
    }
    return BATON_OK;
}

/* [x, y] or [x, y, z], or null. */
static json_t *describe_place(search *self) {
    if (self->placed_type != self->sweep.type) {
        self->placed_type = self->sweep.type;
        self->place_field =
            find_place(baton_session_schema(self->session), self->sweep.type, &self->place);
    }
    const baton_world *world = baton_session_world(self->session);
    baton_value value;
    if (!self->place_field || baton_get(world, self->sweep.entity, self->place_field, &value)) {
        return json_null();
    }
    baton_vec3 at = {value.as.numbers[0], value.as.numbers[1], value.as.numbers[2]};
    if (self->place.position) {
        baton_pose pose;
        if (baton_get_pose(world, self->sweep.entity, &pose)) return json_null();
        at = pose.position;
    }
    json_t *place = value.kind == BATON_KIND_VEC2 ? json_pack("[ff]", at.x, at.y)
                                                  : json_pack("[fff]", at.x, at.y, at.z);
    return place ? place : json_null();
}

/* Only a field with an audience can be withheld from a player who has its entity. */
static bool is_withheld(const search *self, const bt_slot *slot) {
    if (slot->config.audience == BATON_AUDIENCE_EVERYONE) return false;
    baton_view_reason reason = {.size = sizeof reason};
    bt_sweep_spend(&self->sweep, 1);
    return !baton_explain_field(self->session, self->viewer, slot->entity, slot->field, &reason) &&
           reason.state == BATON_VIEW_WITHHELD;
}

/* Writes "#ID Type owner=Name ", and then the fields. Returns where they start. */
static size_t write_entity(const search *self, bool viewer_has_it, bt_prose *text) {
    baton_entity entity = self->sweep.entity;
    baton_type_config type = {.size = sizeof type};
    baton_player_info owner = {.size = sizeof owner};
    (void)baton_schema_describe_type(baton_session_schema(self->session), self->sweep.type, &type);
    bt_prose_clear(text);
    bt_prose_print(text, "#%" PRIu64 " %s ", entity, type.name);
    baton_player player = baton_owner_of(baton_session_world(self->session), entity);
    if (player && baton_describe_player(self->session, player, &owner) == BATON_OK) {
        bt_prose_print(text, "owner=%s ", owner.name);
    }
    size_t start = text->length;
    bt_slot slot;
    for (uint32_t i = 0; bt_slot_at(self->session, entity, i, &slot); i++) {
        size_t before = text->length;
        if (viewer_has_it && is_withheld(self, &slot)) bt_prose_print(text, "(withheld) ");
        bt_prose_print(text, "%s=", slot.config.name);
        if (bt_print_slot(text, &slot, FIELD_TEXT_BYTES)) {
            bt_prose_add(text, " ", 1);
        } else {
            text->length = before;
        }
    }
    bt_sweep_spend(&self->sweep, text->length / TEXT_BYTES_A_STEP);
    return start;
}

static int fold(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool has_word(const bt_prose *text, const char *word, size_t length) {
    for (size_t at = 0; at + length <= text->length; at++) {
        size_t same = 0;
        while (same < length && fold(text->data[at + same]) == fold(word[same])) same++;
        if (same == length) return true;
    }
    return false;
}

static bool has_words(const bt_prose *text, const char *words) {
    while (*(words += strspn(words, " "))) {
        size_t length = strcspn(words, " ");
        if (!has_word(text, words, length)) return false;
        words += length;
    }
    return true;
}

static void visit(search *self) {
    baton_entity entity = self->sweep.entity;
    baton_view_reason reason = {.size = self->viewer ? sizeof reason : 0};
    if (self->viewer) {
        bt_sweep_spend(&self->sweep, 1);
        if (baton_explain_entity(self->session, self->viewer, entity, &reason)) return;
        if (self->standing && strcmp(self->standing, bt_standing_name(&reason)) != 0) return;
    }
    bt_prose *text = &self->sweep.inspector->scratch;
    bool has_row = json_array_size(self->rows) < self->rows_wanted;
    bool viewer_has_it = reason.state != BATON_VIEW_WITHHELD;
    size_t fields = self->words || has_row ? write_entity(self, viewer_has_it, text) : 0;
    if (self->words && !has_words(text, self->words)) return;

    bt_sweep_spend(&self->sweep, STEPS_A_POINT);
    json_array_append_new(self->points, json_pack("[o i o s?]", bt_page_id(entity),
                                                  (int)self->sweep.type, describe_place(self),
                                                  self->viewer ? bt_standing_name(&reason) : NULL));
    if (!has_row) return;
    baton_player owner = baton_owner_of(baton_session_world(self->session), entity);
    json_array_append_new(self->rows, json_pack("{so si so ss% so}", "id", bt_page_id(entity),
                                                "type", (int)self->sweep.type, "owner",
                                                bt_page_player_name(self->session, owner), "fields",
                                                bt_prose_text(text) + fields, text->length - fields,
                                                "reason", bt_page_reason(&reason)));
}

baton_result bt_report_entities(baton_inspector *inspector, const bt_call_in *call,
                                json_t **report) {
    search self = {.session = inspector->session,
                   .words = bt_call_argument(call, "search"),
                   .standing = bt_call_argument(call, "standing")};
    if (self.words && strlen(self.words) > MAX_SEARCH_BYTES) {
        return bt_refuse(BATON_ERROR_ARGUMENT, "the search has %zu bytes; its limit is %d.",
                         strlen(self.words), MAX_SEARCH_BYTES);
    }
    uint64_t only;
    baton_result result = bt_call_number(call, "only", &only);
    if (result == BATON_OK) result = bt_call_number(call, "rows", &self.rows_wanted);
    if (result == BATON_OK) result = bt_read_viewer(self.session, call, &self.viewer);
    if (result == BATON_OK) result = bt_sweep_begin(&self.sweep, inspector, call, only);
    if (result != BATON_OK) return result;
    self.points = json_array();
    self.rows = json_array();
    while (bt_sweep_next(&self.sweep)) visit(&self);
    *report = json_pack("{so so so}", "points", self.points, "rows", self.rows, "next",
                        bt_sweep_cursor(&self.sweep));
    return BATON_OK;
}
