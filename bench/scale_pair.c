/* Both threads take jobs from one counter. The helper sleeps between sends, so waking it counts. */
#include "scale_pair.h"

#include <pthread.h>
#include <stdlib.h>

#include "must.h"

struct thread_pair {
    pthread_t helper;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void (*job)(void *jobs, size_t i);
    void *jobs;
    size_t count, taken, done;
    bool closing;
};

/* The lock is held before and after. */
static void work(thread_pair *pair) {
    while (pair->taken < pair->count) {
        size_t index = pair->taken++;
        pthread_mutex_unlock(&pair->lock);
        pair->job(pair->jobs, index);
        pthread_mutex_lock(&pair->lock);
        if (++pair->done == pair->count) pthread_cond_broadcast(&pair->changed);
    }
}

static void *help(void *context) {
    thread_pair *pair = context;
    pthread_mutex_lock(&pair->lock);
    for (work(pair); !pair->closing; work(pair)) pthread_cond_wait(&pair->changed, &pair->lock);
    pthread_mutex_unlock(&pair->lock);
    return NULL;
}

thread_pair *thread_pair_create(void) {
    thread_pair *pair = must_allocate(1, sizeof *pair);
    if (pthread_mutex_init(&pair->lock, NULL) || pthread_cond_init(&pair->changed, NULL) ||
        pthread_create(&pair->helper, NULL, help, pair)) {
        give_up("a second thread could not be started");
    }
    return pair;
}

void thread_pair_destroy(thread_pair *pair) {
    pthread_mutex_lock(&pair->lock);
    pair->closing = true;
    pthread_cond_broadcast(&pair->changed);
    pthread_mutex_unlock(&pair->lock);
    pthread_join(pair->helper, NULL);
    pthread_cond_destroy(&pair->changed);
    pthread_mutex_destroy(&pair->lock);
    free(pair);
}

void thread_pair_for(void *pair, size_t count, void (*job)(void *jobs, size_t i), void *jobs) {
    thread_pair *both = pair;
    pthread_mutex_lock(&both->lock);
    both->job = job;
    both->jobs = jobs;
    both->count = count;
    both->taken = both->done = 0;
    pthread_cond_broadcast(&both->changed);
    work(both);
    while (both->done < count) pthread_cond_wait(&both->changed, &both->lock);
    pthread_mutex_unlock(&both->lock);
}
