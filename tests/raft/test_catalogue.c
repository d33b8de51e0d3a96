/* Reading the catalogue, and its lots. */
#include "cli/scratch.h"
#include "raft/game/catalogue.h"

#include <math.h>

#define HEADER "name,category,tier,mass,toughness,colour\n"
#define REST "tub,bumper,rare,9,2,112233\noar,paddle,epic,5,1,445566\n"

static catalogue parts;
static problem why;

static bool read_text(const char *text) {
    put_file("parts.csv", "w", text);
    return catalogue_read("parts.csv", &parts, &why);
}

static void a_spreadsheets_file_is_read(void **state) {
    (void)state;
    assert_true(read_text(
        "\xEF\xBB\xBFOur parts;;\r\n\r\nTier;Name;Notes;Category;Mass;Toughness;Colour\r\n"
        "Common;\"plank\";old;Deck;20;1,5;#C8965A\r\n;;;\r\nrare;tub;;bumper;9;2;112233\r\n"
        "epic;oar;;paddle;5;1;445566"));
    assert_int_equal(parts.count, 3);
    assert_string_equal(parts.kinds->name, "plank");
    assert_true(parts.kinds->toughness == 1.5 && parts.kinds->colour == 0xC8965A &&
                parts.kinds[2].tier == EPIC);
}

static void a_mistake_is_reported_with_its_line(void **state) {
    (void)state;
    const struct {
        const char *text, *words;
        size_t line;
    } cases[] = {{HEADER REST "\nlog,dek,rare,9,2,112233\n", "category is \"dek\"", 5},
                 {HEADER "log,deck,1,9,2,112233\n", "common, rare or epic", 2},
                 {HEADER "log,deck,rare,-9,2,112233\n", "mass is \"-9\"", 2},
                 {HEADER "log,deck,rare,9,2\n", "colour is \"\"", 2},
                 {HEADER REST "tub,deck,rare,9,2,112233\n", "unlike the others", 4},
                 {HEADER "big log,deck,rare,9,2,112233\n", "digits and underscores", 2},
                 {"# Parts\nname,category,teir\n", "\"tier\" column", 2},
                 {HEADER REST, "there is no deck", 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_false(read_text(cases[i].text));
        assert_contains(why.text, cases[i].words);
        assert_int_equal(why.line, cases[i].line);
    }
}

static void each_tiers_weight_is_split_among_its_parts(void **state) {
    (void)state;
    assert_true(catalogue_read(RAFT_CATALOGUE, &parts, &why));
    baton_random random = {1};
    double drawn[MAX_KINDS] = {0};
    for (int i = 0; i < 40000; i++) {
        drawn[catalogue_draw(&parts, DECK, &random) - parts.kinds] += 1 / 400.0;
        drawn[catalogue_draw(&parts, PADDLE, &random) - parts.kinds] += 1 / 400.0;
    }
    /* No paddle is epic, so the other two tiers share that out. */
    const double wanted[] = {35, 35, 25, 5, 0, 0, 0, 70 / 0.95, 25 / 0.95};
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        assert_true(fabs(drawn[i] - wanted[i]) < 0.8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_spreadsheets_file_is_read),
        scratch_test(a_mistake_is_reported_with_its_line),
        scratch_test(each_tiers_weight_is_split_among_its_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
