/* State files on a real disk, damaged in each way that a failing card damages them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/state_file.h"
#include "tests/support/check.h"

#define FIRST "v1 the first key\n"
#define SECOND "v1 the second key\n"

enum { MAX_BYTES = 64 };

static char folder[64], taken[MAX_BYTES + 1], said[2048];
static failure why;

static int enter_new_folder(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "/tmp/tutti-state-XXXXXX");
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int remove_folder(void **state) {
    (void)state;
    files_remove_tree(folder);
    return chdir("/");
}

/* Like the reader of a key, it cannot tell that the end is missing. */
static bool take(blob content, void *context, failure *cause) {
    (void)context;
    if (strncmp(content.bytes, "v2 ", 3) == 0) return FAIL_AS(cause, STATE_FILE_NEWER, "it is of version 2");
    if (strncmp(content.bytes, "v1 ", 3) != 0) return FAIL(cause, "it has no version");
    snprintf(taken, sizeof taken, "%s", content.bytes);
    return true;
}

static void note(const char *sentence, void *context) {
    (void)context;
    snprintf(said, sizeof said, "%s", sentence);
}

/* Leaves what was read in `taken`, and the last word on damage in `said`. */
static bool start(const char *path) {
    *taken = *said = 0;
    const bool ok = state_file_read(path, MAX_BYTES, take, NULL, &why);
    state_file_visit_damage(note, NULL);
    return ok;
}

static void save(const char *path, const char *text) { assert_true(state_file_write(path, text, strlen(text), &why)); }

static void overwrite(const char *path, const void *bytes, size_t size) {
    assert_true(files_write(path, bytes, size, FILES_CACHE, &why));
}

static void assert_holds(const char *path, const void *bytes, size_t size) {
    blob content;
    assert_true(files_read(path, 2 * MAX_BYTES, &content, &why));
    assert_int_equal(content.size, size);
    assert_int_equal(memcmp(content.bytes, bytes, size), 0);
    free(content.bytes);
}

static void assert_recovers_from(const void *damaged, size_t size) {
    overwrite("key", damaged, size);
    assert_true(start("key"));
    assert_string_equal(taken, SECOND);
    assert_non_null(strstr(said, "last good copy is used. The damaged file is kept as key.damaged"));
    assert_holds("key.damaged", damaged, size);
    assert_holds("key", SECOND, strlen(SECOND));
    unlink("key.damaged");
    assert_true(start("key"));
    assert_string_equal(said, "");
}

static void a_damaged_file_gives_way_to_what_was_saved_last(void **state) {
    (void)state;
    static const char zeros[MAX_BYTES + 1];
    save("key", FIRST);
    save("key", SECOND);
    for (size_t size = 0; size < strlen(SECOND) - 1; size++) assert_recovers_from(SECOND, size);
    assert_recovers_from(zeros, strlen(SECOND));
    assert_recovers_from(zeros, sizeof zeros);
    assert_recovers_from("rubbish", 7);
}

static void a_file_that_a_person_has_edited_becomes_the_good_copy(void **state) {
    (void)state;
    save("edited", FIRST);
    overwrite("edited", FIRST, strlen(FIRST) - 1); /* an editor that drops the last line's end */
    assert_true(start("edited"));
    overwrite("edited", SECOND, strlen(SECOND));
    assert_true(start("edited"));
    assert_string_equal(taken, SECOND);
    assert_string_equal(said, "");
    assert_holds("edited.good", SECOND, strlen(SECOND));
}

static void a_missing_or_damaged_good_copy_is_made_at_the_first_reading(void **state) {
    (void)state;
    overwrite("old", FIRST, strlen(FIRST));
    for (int round = 0; round < 2; round++) {
        assert_true(start("old"));
        assert_holds("old.good", FIRST, strlen(FIRST));
        overwrite("old.good", "", 0);
    }
}

static void with_both_damaged_it_starts_without_and_keeps_the_first_damage(void **state) {
    (void)state;
    overwrite("both.good", "also rubbish", 12);
    for (int round = 'a'; round <= 'z'; round++) {
        overwrite("both", &(char){(char)round}, 1);
        assert_true(start("both"));
        assert_string_equal(taken, "");
        assert_non_null(strstr(said, "has started without it"));
    }
    assert_holds("both.damaged", "a", 1);
    assert_holds("both.damaged-2", "b", 1);
    assert_holds("both.damaged-9", "z", 1);
    assert_int_not_equal(access("both.damaged-10", F_OK), 0);
}

static void a_file_that_was_removed_stays_removed(void **state) {
    (void)state;
    save("gone", FIRST);
    unlink("gone");
    assert_true(start("gone"));
    assert_string_equal(taken, "");
    assert_true(state_file_remove("gone", &why));
    assert_int_not_equal(access("gone.good", F_OK), 0);
}

static void a_file_of_a_later_version_is_refused_and_left_alone(void **state) {
    (void)state;
    save("later", FIRST);
    overwrite("later", "v2 key", 6);
    assert_false(start("later"));
    assert_string_equal(why.text, "later: it is of version 2");
    assert_string_equal(taken, "");
    assert_holds("later", "v2 key", 6);
    assert_holds("later.good", FIRST, strlen(FIRST));
}

#define IN_NEW_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_new_folder, remove_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_NEW_FOLDER(a_damaged_file_gives_way_to_what_was_saved_last),
        IN_NEW_FOLDER(a_file_that_a_person_has_edited_becomes_the_good_copy),
        IN_NEW_FOLDER(a_missing_or_damaged_good_copy_is_made_at_the_first_reading),
        IN_NEW_FOLDER(with_both_damaged_it_starts_without_and_keeps_the_first_damage),
        IN_NEW_FOLDER(a_file_that_was_removed_stays_removed),
        IN_NEW_FOLDER(a_file_of_a_later_version_is_refused_and_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
