/* Spelling on a POSIX disk that ignores case. A test cannot mount one, so the seam is compiled here
 * over look-ups that also try each name in lower case, and in NFC. */
#include "common/platform/posix.h"

#include "seam.h"

static bool is_blind;
static int listings;
static int look_ups;

/* The tests' files are all spelled as this leaves them. */
static const char *as_on_disk(const char *path)
{
    static const char *const same[][2] = {{"É", "é"}, {"e\xCC\x81", "é"}};
    const char *const top = scratch_path("root/");
    const bool is_below = strncmp(path, top, strlen(top)) == 0;
    if (!is_blind || (path[0] == '/' && !is_below)) {
        return path;
    }
    char *const result = strcpy(scratch_memory(strlen(path) + 1), path); // NOLINT: it fits
    for (char *rest = result + (is_below ? strlen(top) : 0); *rest != '\0'; rest++) {
        *rest = (char)(*rest >= 'A' && *rest <= 'Z' ? *rest | 0x20 : *rest);
        for (size_t i = 0; i < LARDER_COUNT(same); i++) {
            const size_t length = strlen(same[i][0]);
            if (strncmp(rest, same[i][0], length) == 0) {
                memmove(rest + 2, rest + length, strlen(rest + length) + 1);
                memcpy(rest, same[i][1], 2);
            }
        }
    }
    return result;
}

#define stat(path, facts) stat(as_on_disk(path), facts)
#define lstat(path, facts) (look_ups++, lstat(as_on_disk(path), facts))
#define fstatat(parent, name, facts, flags) fstatat(parent, as_on_disk(name), facts, flags)
#define opendir(path) (listings++, opendir(as_on_disk(path)))
#include "common/platform/posix_look.c" // NOLINT(bugprone-suspicious-include)

TEST(a_disk_that_minds_case_costs_one_look_up)
{
    is_blind = false;
    put_files("root", LIST("ui/hd/logo.png"));
    listings = look_ups = 0;
    expect_ok(spelling_status("root/ui/hd/logo.png"));
    assert_int_equal(look_ups, 1);
    assert_int_equal(listings, 0);
}

TEST(another_case_is_refused_in_any_part)
{
    is_blind = true;
    put_files("root", LIST("ui/logo.png", "ui/7", "é/é"));
    const char *const wrong[] = {"root/UI/logo.png", "root/ui/Logo.png", "root/ui/logo.pnG",
                                 "root/Ui/7",        "root/é/É",         "root/É/é"};
    for (size_t i = 0; i < LARDER_COUNT(wrong); i++) {
        expect_ok(stat_status(wrong[i]));
        const size_t trusted = strlen(scratch_path("root/"));
        expect_status(larder_os_check_spelling(scratch_path(wrong[i]), trusted, &game.error),
                      LARDER_NOT_FOUND);
    }
    expect_ok(spelling_status("root/ui/logo.png"));
    expect_ok(larder_os_check_spelling(scratch_path("root/UI/logo.png"),
                                       strlen(scratch_path("root/UI/")), &game.error));
}

TEST(another_unicode_form_is_no_other_case)
{
    is_blind = true;
    put_files("root", LIST("é.png"));
    expect_ok(spelling_status("root/e\xCC\x81.png"));
}

TEST(a_live_file_keeps_one_key)
{
    is_blind = true;
    put_files("root", LIST("ui/logo.png"));
    expect_finds("ui/logo.png", "root:ui/logo.png");
    expect_misses("UI/Logo.png");
    expect_ok(larder_set_ignore_case(game.context, true, &game.error));
    expect_finds("UI/Logo.png", "root:ui/logo.png");
}
