/* Files that are opened on several threads at once each fail for their own reason. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "song/importer/sndfile_open.h"
#include "tests/support/check.h"

enum { ROUNDS = 5000 };

static void *write_where_no_folder_is(void *wrong) {
    for (int i = 0; i < ROUNDS; i++) {
        failure why = {0};
        SF_INFO info = {.samplerate = 48000, .channels = 1, .format = SF_FORMAT_RF64 | SF_FORMAT_FLOAT};
        sndfile_open_to_write("/dev/null/piece.wav", &info, &why);
        *(int *)wrong += !strstr(why.text, "Not a directory");
    }
    return NULL;
}

static void each_thread_gets_its_own_cause(void **state) {
    (void)state;
    FILE *text = tmpfile();
    fputs("This is a letter, and no recording at all.", text);
    fflush(text);
    int wrong_writes = 0, wrong_reads = 0;
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, write_where_no_folder_is, &wrong_writes), 0);
    for (int i = 0; i < ROUNDS; i++) {
        failure why = {0};
        lseek(fileno(text), 0, SEEK_SET);
        sndfile_open_to_read(fileno(text), &(SF_INFO){0}, &why);
        wrong_reads += strcmp(why.text, sf_error_number(SF_ERR_UNRECOGNISED_FORMAT)) != 0;
    }
    pthread_join(writer, NULL);
    fclose(text);
    assert_int_equal(wrong_reads + wrong_writes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_thread_gets_its_own_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
