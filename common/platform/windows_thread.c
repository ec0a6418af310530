/* Threads, waiting and the clock, on Windows. */
#include "win32.h"

#include "thread.h"

#if defined(_WIN32)

#include <process.h>

/* GetTickCount64 moves in steps as long as a frame. */
uint64_t larder_os_milliseconds(void)
{
    LARGE_INTEGER count;
    LARGE_INTEGER rate;
    (void)QueryPerformanceCounter(&count);
    (void)QueryPerformanceFrequency(&rate);
    return (uint64_t)(count.QuadPart / rate.QuadPart * 1000 +
                      count.QuadPart % rate.QuadPart * 1000 / rate.QuadPart);
}

int64_t larder_os_calendar_time(void)
{
    const int64_t ticks_until_1970 = 116444736000000000;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return ((int64_t)larder_win_join(now.dwHighDateTime, now.dwLowDateTime) - ticks_until_1970) *
           100;
}

unsigned larder_os_processor_count(void)
{
    DWORD_PTR allowed = 0;
    DWORD_PTR present;
    (void)GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    unsigned count = 0;
    for (; allowed != 0; allowed &= allowed - 1) {
        count++;
    }
    /* There is no mask once a process spans several groups of 64. */
    return count > 0 ? count : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

static unsigned __stdcall enter_thread(void *argument)
{
    const larder_os_thread *const thread = argument;
    thread->run(thread->user);
    return 0;
}

bool larder_os_thread_start(larder_os_thread *thread)
{
    thread->storage[0] = _beginthreadex(NULL, 2 << 20, enter_thread, thread,
                                        STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->storage[0] != 0;
}

void larder_os_thread_join(larder_os_thread *thread)
{
    HANDLE handle = (HANDLE)(uintptr_t)thread->storage[0]; // NOLINT(performance-no-int-to-ptr)
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

static CONDITION_VARIABLE *native_condition(larder_os_condition *condition)
{
    return (CONDITION_VARIABLE *)(void *)condition->storage;
}

void larder_os_condition_init(larder_os_condition *condition)
{
    InitializeConditionVariable(native_condition(condition));
}

void larder_os_condition_destroy(larder_os_condition *condition)
{
    (void)condition;
}

void larder_os_wait(larder_os_condition *condition, larder_os_mutex *mutex)
{
    larder_os_wait_at_most(condition, mutex, INFINITE);
}

void larder_os_wait_at_most(larder_os_condition *condition, larder_os_mutex *mutex,
                            uint32_t milliseconds)
{
    SleepConditionVariableSRW(native_condition(condition), (SRWLOCK *)(void *)mutex->storage,
                              milliseconds, 0);
}

void larder_os_wake_all(larder_os_condition *condition)
{
    WakeAllConditionVariable(native_condition(condition));
}

#endif
