/* The hashes, against xxHash's plain call. */
#include "support/random.h"
#include "support/testing.h"

#include "common/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* XXH3 changes its method at several lengths up to 240, and then works in 64s and 1,024s. */
static void a_copy_is_exact_and_hashed_alike_at_every_length(void **state)
{
    (void)state;
    enum { LONGEST = 3 * 1024 + 70, GUARD = 0xA5 };
    static uint8_t source[LONGEST + 8];
    static uint8_t copy[LONGEST + 1];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof source; i++) {
        source[i] = (uint8_t)random_next(&seed);
    }
    for (size_t size = 0; size <= LONGEST; size++) {
        const uint8_t *const from = source + size % 8;
        const uint64_t expected = XXH3_64bits(from, size);
        memset(copy, GUARD, sizeof copy);
        assert_true(larder_hash64(from, size) == expected);
        assert_true(larder_copy_and_hash64(copy, from, size) == expected);
        assert_memory_equal(copy, from, size);
        assert_int_equal(copy[size], GUARD);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_is_exact_and_hashed_alike_at_every_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
