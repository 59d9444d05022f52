#include "song/importer/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "os/memory.h"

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

/* On Linux both settings are the thread's own. A batch thread never takes the core from another when it wakes. */
static void step_back(void) {
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + WORKER_NICENESS);
}

static void *work(void *argument) {
    job_queue *queue = argument;
    step_back();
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

static int core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

bool parallel_run(int count, parallel_job *job, void *context, failure *why) {
    job_queue queue = {job, context, PTHREAD_MUTEX_INITIALIZER, 0, count, why};
    const int wanted = MIN(core_count(), count);
    pthread_t *workers = memory_new(wanted, sizeof *workers);
    int started = 0, error = 0;
    while (started < wanted && !(error = pthread_create(&workers[started], NULL, work, &queue))) started++;
    for (int i = 0; i < started; i++) pthread_join(workers[i], NULL);
    free(workers);
    if (error && !started) return FAIL(why, "cannot start a thread: %s", strerror(error));
    return queue.end == count;
}
