#include "song/importer/parallel.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "os/memory.h"
#include "os/process.h"

/* A tenth of an ordinary thread's share. Any less, and an import on a busy machine would hardly move. */
enum { WORKER_NICENESS = 10 };

typedef struct {
    parallel_job *job;
    void *context;
    pthread_mutex_t lock; /* guards the rest */
    int next;
    int end; /* the count, or the earliest job that failed */
    failure *why;
} job_queue;

static void *work(void *argument) {
    job_queue *queue = argument;
    process_lower_thread(WORKER_NICENESS);
    pthread_mutex_lock(&queue->lock);
    while (queue->next < queue->end) {
        const int index = queue->next++;
        failure why = {0};
        pthread_mutex_unlock(&queue->lock);
        const bool ok = queue->job(queue->context, index, &why);
        pthread_mutex_lock(&queue->lock);
        if (ok || index > queue->end) continue;
        queue->end = index;
        *queue->why = why;
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

bool parallel_run(int count, parallel_job *job, void *context, failure *why) {
    job_queue queue = {job, context, PTHREAD_MUTEX_INITIALIZER, 0, count, why};
    const int wanted = MIN(process_core_count(), count);
    pthread_t *workers = memory_new(wanted, sizeof *workers);
    int started = 0, error = 0;
    while (started < wanted && !(error = pthread_create(&workers[started], NULL, work, &queue))) started++;
    for (int i = 0; i < started; i++) pthread_join(workers[i], NULL);
    free(workers);
    if (error && !started) return FAIL(why, "cannot start a thread: %s", strerror(error));
    return queue.end == count;
}
