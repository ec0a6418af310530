/* The loop over every length and every byte of a pack. */
#include "damage.h"

#include "support/survey.h"

typedef struct trial {
    larder_bytes base;
    damage_promise promise;
    survey sound;
    size_t refusals;
} trial;

larder_bytes small_pack(const char *kind)
{
    return file_bytes(fixture_path(text_of("small/%s.lpak", kind)));
}

char *find_text(larder_bytes pack, const char *text)
{
    const size_t length = strlen(text);
    for (size_t at = 0; at + length <= pack.size; at++) {
        if (memcmp(pack.data + at, text, length) == 0) {
            return pack.data + at;
        }
    }
    fail_msg("The pack does not hold \"%s\"", text);
    return NULL;
}

larder_trailer trailer_of(larder_bytes pack)
{
    const size_t tail = pack.size < LARDER_TAIL_SIZE ? pack.size : LARDER_TAIL_SIZE;
    larder_trailer trailer;
    expect_ok(larder_trailer_find((const uint8_t *)pack.data + pack.size - tail, tail, pack.size,
                                  "pack", &trailer, &game.error));
    return trailer;
}

static const char *const asked[] = {"hero",      "./cafe\xCC\x81.txt", "long.txt", "kept.raw",
                                    "moved.txt", "empty.txt",          "res"};
static const larder_strings names = {asked, LARDER_COUNT(asked)};

static bool is_damage(larder_status status)
{
    return status == LARDER_DAMAGED || status == LARDER_UNTRUSTED || status == LARDER_TRUNCATED;
}

static void start_from_the_base(const trial *run)
{
    reopen_game();
    if (run->base.data) {
        expect_ok(larder_mount_memory(game.context, run->base.data, run->base.size, NULL, NULL,
                                      &game.error));
    }
}

static void check_answers(const trial *run, size_t position, uint8_t flipped_bits)
{
    for (size_t i = 0; i < run->sound.count; i++) {
        const survey_answer answer = ask_question(game.context, names, i);
        if (run->promise == NO_WRONG_ANSWER && !is_damage(answer.status) &&
            !same_answer(answer, run->sound.answers[i])) {
            fail_msg("With byte %u xor %u, %s of \"%s\" gave a wrong answer (%s)",
                     (unsigned)position, flipped_bits, answer.question, answer.name,
                     larder_status_text(answer.status));
        }
    }
}

/* The copy has no spare byte, so that AddressSanitizer sees a read past its end. */
static void try_copy(trial *run, larder_bytes pack, size_t position, uint8_t flipped_bits)
{
    char *copy = malloc(pack.size ? pack.size : 1);
    assert_non_null(copy);
    memcpy(copy, pack.data, pack.size);
    if (flipped_bits) {
        copy[position] = (char)(copy[position] ^ flipped_bits);
    }

    start_from_the_base(run);
    const uint64_t generation = larder_generation(game.context);
    if (larder_mount_memory(game.context, copy, pack.size, NULL, NULL, &game.error) != LARDER_OK) {
        assert_int_equal(larder_generation(game.context), generation);
        run->refusals++;
    } else {
        check_answers(run, position, flipped_bits);
    }
    close_game();
    free(copy);
}

void damage_everywhere(const char *base, larder_bytes pack, damage_promise promise)
{
    game.options.live = LARDER_LIVE_OFF;
    game.heap.cap = 16 * 1024 * 1024;
    trial *run = scratch_memory(sizeof *run);
    run->base = base ? file_bytes(fixture_path(base)) : (larder_bytes){0};
    run->promise = promise;
    start_from_the_base(run);
    expect_ok(larder_mount_memory(game.context, pack.data, pack.size, NULL, NULL, &game.error));
    take_survey(game.context, names, &run->sound);
    assert_int_equal(run->sound.answers[0].status, LARDER_OK);

    for (size_t size = 0; size < pack.size; size++) {
        try_copy(run, (larder_bytes){pack.data, size}, 0, 0);
    }
    assert_int_equal(run->refusals, pack.size);

    /* One bit makes a number slightly wrong; all of them make it wild. */
    for (size_t position = 0; position < pack.size; position++) {
        try_copy(run, pack, position, (uint8_t)(1U << position % 3));
        try_copy(run, pack, position, UINT8_MAX);
    }
}
