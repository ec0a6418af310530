/* What Wine 8's headers need, to stand in for those of the Windows SDK. It is included first. */

/* They define a function that clang has built in. */
#define _InterlockedCompareExchange128 wine_compare_exchange_128

/* They lack these two. */
#define IsReparseTagNameSurrogate(tag) ((tag)&0x20000000)
struct _WIN32_MEMORY_RANGE_ENTRY;
__declspec(dllimport) int __stdcall PrefetchVirtualMemory(void *process, unsigned long long count,
                                                          struct _WIN32_MEMORY_RANGE_ENTRY *ranges,
                                                          unsigned long flags);
