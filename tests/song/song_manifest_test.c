/* A speaker takes the manifest from the network, so no value in it may get past the parser unchecked. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "song/song.h"

#define NAME "0123456789abcdef0123456789abcdef"

static const char MANIFEST[] =
    "{\"version\":1,\"title\":\"T\",\"bpm\":124,\"metre\":\"7/8\",\"layers\":[{\"name\":\"drums\"}],"
    "\"arrangements\":[{\"name\":\"Intro\",\"bars\":4}],\"order\":[\"intro\"],"
    "\"packed\":{\"gain_db\":-1.5,\"guard_frames\":2400,\"arrangements\":[{\"frames\":325161,"
    "\"segment_frames\":162581,\"stems\":[{\"channels\":2,\"segments\":[\"" NAME "\",null]}]}]}}";

static void reads_a_manifest(void **state) {
    (void)state;
    failure why;
    song *packed = song_parse(MANIFEST, strlen(MANIFEST), &why);
    assert_non_null(packed);
    assert_int_equal(packed->shape.arrangements[0].beats, 28);
    assert_int_equal(packed->shape.order_count, 1);
    assert_int_equal(song_segment_frames(packed, 0, 0, 1), 162580);
    assert_string_equal(song_segment(packed, 0, 0, 0)->text, NAME);
    assert_null(song_segment(packed, 0, 0, 1));
    assert_string_equal(packed->id.text, hash_of(MANIFEST, strlen(MANIFEST)).text);
    assert_int_equal(song_find_arrangement(packed, "INTRO", &why), 0);
    assert_int_equal(song_find_arrangement(packed, "outro", &why), -1);
    assert_non_null(strstr(why.text, "Intro"));
    song_free(packed);
}

static void names_each_bad_value(void **state) {
    (void)state;
    static const struct {
        const char *good, *bad, *cause;
    } changes[] = {
        {"\"version\":1", "\"version\":2", "newer"},
        {"\"T\"", "\"\\u001b[2J\"", "\"title\""},
        {"\"title\":\"T\",", "", "\"title\" is missing"},
        {"124", "0", "\"bpm\""},
        {"124", "125", "disagrees"},
        {"\"bpm\":124,", "", "need each other"},
        {"7/8", "0/8", "\"metre\""},
        {"[{\"name\":\"drums\"}]", "[]", "\"layers\""},
        {"{\"name\":\"drums\"}", "{\"name\":\"a\"},{\"name\":\"b\"}", "\"stems\""},
        {"\"bars\":4", "\"bars\":1e300", "\"bars\""},
        {"\"bars\":4}", "\"bars\":4},{\"name\":\"b\",\"bars\":4}", "one for each arrangement"},
        {"[\"intro\"]", "[0]", "\"order\""},
        {"\"frames\"", "\"tail_frames\":325162,\"frames\"", "\"tail_frames\""},
        {"\"frames\"", "\"tail_frames\":9600,\"frames\"", "must be a list of 3"},
        {"\"order\"", "\"race\":{\"lobby\":\"x\"},\"order\"", "\"lobby\""},
        {"-1.5", "1000", "\"gain_db\""},
        {"2400", "239", "\"guard_frames\""},
        {"325161", "-1", "\"frames\""},
        {"162581", "0", "\"segment_frames\""},
        {"162581", "192001", "\"segment_frames\""},
        {"162581", "162580", "last segment"},
        {"\"channels\":2", "\"channels\":3", "\"channels\""},
        {",null", "", "\"segments\""},
        {NAME, "../../../../../../../../etc/motd", "segment 1"},
    };
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        const char *place = strstr(MANIFEST, changes[i].good);
        char *text =
            text_format("%.*s%s%s", (int)(place - MANIFEST), MANIFEST, changes[i].bad, place + strlen(changes[i].good));
        failure why = {.text = "accepted"};
        if (song_parse(text, strlen(text), &why) || !strstr(why.text, changes[i].cause))
            fail_msg("%s: %s", changes[i].bad, why.text);
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_a_manifest), cmocka_unit_test(names_each_bad_value)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
