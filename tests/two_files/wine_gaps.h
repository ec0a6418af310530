/* What Wine 8's headers need, to stand in for those of the Windows SDK. It is included first. */

/* They define functions that clang has built in. */
#define _InterlockedCompareExchange128 wine_compare_exchange_128
#if defined(_M_IX86)
#define _InterlockedAnd64 wine_and_64
#define _InterlockedDecrement64 wine_decrement_64
#define _InterlockedExchangeAdd64 wine_exchange_add_64
#define _InterlockedIncrement64 wine_increment_64
#define _InterlockedOr64 wine_or_64
#define _InterlockedXor64 wine_xor_64
#endif

/* They lack these two. */
#define IsReparseTagNameSurrogate(tag) ((tag)&0x20000000)
struct _WIN32_MEMORY_RANGE_ENTRY;
__declspec(dllimport) int __stdcall PrefetchVirtualMemory(void *process, unsigned long long count,
                                                          struct _WIN32_MEMORY_RANGE_ENTRY *ranges,
                                                          unsigned long flags);
