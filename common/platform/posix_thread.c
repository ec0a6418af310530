/* Threads, waiting and the clock, on POSIX systems. */
#include "posix.h"

#include "thread.h"

#if !defined(_WIN32)

#include <pthread.h>
#include <sched.h>
#include <time.h>

uint64_t larder_os_milliseconds(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

int64_t larder_os_calendar_time(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_REALTIME, &now);
    return larder_os_time(now.tv_sec, now.tv_nsec);
}

_Static_assert(sizeof(pthread_t) <= sizeof((larder_os_thread *)0)->storage, "a thread fits");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(larder_os_condition), "a condition fits");

unsigned larder_os_processor_count(void)
{
#if defined(CPU_COUNT)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (unsigned)CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (unsigned)online : 1;
}

static void *enter_thread(void *argument)
{
    const larder_os_thread *const thread = argument;
    thread->run(thread->user);
    return NULL;
}

bool larder_os_thread_start(larder_os_thread *thread)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    const bool started =
        pthread_attr_setstacksize(&attributes, 2 * 1024 * 1024) == 0 &&
        pthread_create((pthread_t *)thread->storage, &attributes, enter_thread, thread) == 0;
    (void)pthread_attr_destroy(&attributes);
    return started;
}

void larder_os_thread_join(larder_os_thread *thread)
{
    (void)pthread_join(*(pthread_t *)(void *)thread->storage, NULL);
}

/* A wait by the calendar lasts an hour longer when the clock is set back. Apple's systems and old
 * Androids cannot give a condition another clock, but can wait for a length of time. */
#if defined(__APPLE__) || (defined(__ANDROID_API__) && __ANDROID_API__ < 21)
#define LARDER_WAITS_FOR_A_LENGTH
#endif

void larder_os_condition_init(larder_os_condition *condition)
{
    pthread_condattr_t attributes;
    (void)pthread_condattr_init(&attributes);
#if !defined(LARDER_WAITS_FOR_A_LENGTH)
    (void)pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    (void)pthread_cond_init((pthread_cond_t *)condition, &attributes);
    (void)pthread_condattr_destroy(&attributes);
}

void larder_os_condition_destroy(larder_os_condition *condition)
{
    (void)pthread_cond_destroy((pthread_cond_t *)condition);
}

void larder_os_wait(larder_os_condition *condition, larder_os_mutex *mutex)
{
    (void)pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex);
}

void larder_os_wait_at_most(larder_os_condition *condition, larder_os_mutex *mutex,
                            uint32_t milliseconds)
{
    struct timespec limit = {.tv_sec = (time_t)(milliseconds / 1000),
                             .tv_nsec = (long)(milliseconds % 1000) * 1000000};
#if defined(LARDER_WAITS_FOR_A_LENGTH)
    (void)pthread_cond_timedwait_relative_np((pthread_cond_t *)condition, (pthread_mutex_t *)mutex,
                                             &limit);
#else
    const long billion = 1000000000;
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    limit.tv_nsec += now.tv_nsec;
    limit.tv_sec += now.tv_sec + limit.tv_nsec / billion;
    limit.tv_nsec %= billion;
    (void)pthread_cond_timedwait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex, &limit);
#endif
}

void larder_os_wake_all(larder_os_condition *condition)
{
    (void)pthread_cond_broadcast((pthread_cond_t *)condition);
}

#endif
