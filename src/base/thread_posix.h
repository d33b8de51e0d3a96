/* How POSIX files start a thread. */
#ifndef BT_BASE_THREAD_POSIX_H
#define BT_BASE_THREAD_POSIX_H

#include <pthread.h>

/* As pthread_create, with every signal blocked, so that a signal still ends the game's wait. */
int bt_pthread_create(pthread_t *thread, void *(*run)(void *argument), void *argument);

#endif
