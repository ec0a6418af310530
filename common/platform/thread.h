/* The seam's threads, waiting and clock. The conventions are those of platform.h. */
#ifndef LARDER_COMMON_PLATFORM_THREAD_H
#define LARDER_COMMON_PLATFORM_THREAD_H

#include "platform.h"

/* On a clock that never goes back. */
uint64_t larder_os_milliseconds(void);
/* On the clock of files' times, and in their unit. It may be set back. */
int64_t larder_os_calendar_time(void);

/* How many processors this process may use; at least 1. */
unsigned larder_os_processor_count(void);

/* Set `run` and `user`, and keep it in place until it is joined. */
typedef struct larder_os_thread {
    void (*run)(void *user);
    void *user;
    uint64_t storage[2];
} larder_os_thread;

/* The thread has a stack of at least 1 MiB. Always false on the web, if built without threads. */
bool larder_os_thread_start(larder_os_thread *thread);
void larder_os_thread_join(larder_os_thread *thread);

typedef struct larder_os_condition {
    uint64_t storage[8];
} larder_os_condition;

void larder_os_condition_init(larder_os_condition *condition);
void larder_os_condition_destroy(larder_os_condition *condition);
/* The mutex is held before and after. These two may return for no reason. The second does
 * not go by the calendar. */
void larder_os_wait(larder_os_condition *condition, larder_os_mutex *mutex);
void larder_os_wait_at_most(larder_os_condition *condition, larder_os_mutex *mutex,
                            uint32_t milliseconds);
void larder_os_wake_all(larder_os_condition *condition);

#endif
