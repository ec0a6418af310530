/* A pack finds a name in either Unicode form, and answers in NFC. */
#include "support/suite.h"

#define E_NFC "\xC3\xA9"
#define E_NFD "e\xCC\x81"
#define U_NFC "\xC3\xBC"
#define U_NFD "u\xCC\x88"
#define CAFE "unicode:men" U_NFC "/caf" E_NFC ".txt"

TEST(a_pack_finds_both_forms)
{
    mount_fixture("unicode.lpak");
    expect_finds("men" U_NFC "/caf" E_NFC ".txt", CAFE);
    expect_finds("men" U_NFD "/caf" E_NFD ".txt", CAFE);
    expect_finds("men" U_NFD "\\./caf" E_NFC ".txt", CAFE);
    expect_finds("caf" E_NFD ".txt", CAFE);
    expect_finds(scratch_path("root/men" U_NFD "/caf" E_NFD ".txt"), CAFE);
    expect_finds("\xE1\x84\x92\xE1\x85\xA1\xE1\x86\xAB.txt", "unicode:\xED\x95\x9C.txt");
    expect_misses("cafe.txt");
}

TEST(a_file_saved_in_nfd_has_a_path_in_nfc)
{
    mount_fixture("unicode.lpak");
    expect_finds("na\xC3\xAFve.txt", "unicode:na\xC3\xAFve.txt");
    expect_finds("nai\xCC\x88ve.txt", "unicode:na\xC3\xAFve.txt");
}

TEST(rules_may_be_in_nfd)
{
    mount_fixture("unicode.lpak");
    set_search_paths(LIST("men" U_NFD));
    set_aliases(LIST("drink", "caf" E_NFD ".txt"));
    expect_finds("caf" E_NFC ".txt", CAFE);
    expect_finds("drink", CAFE);
    expect_ok(larder_set_ignore_case(game.context, true, &game.error));
    expect_finds("CAF" E_NFC ".TXT", CAFE);
    expect_finds("CAF" E_NFD ".TXT", CAFE);
}

TEST(a_directory_is_found_in_both_forms)
{
    mount_fixture("unicode.lpak");
    assert_true(larder_is_directory(game.context, "men" U_NFD, NULL));
    expect_list("men" U_NFD, "caf" E_NFC ".txt");
}

TEST(a_loose_file_saved_in_nfd_is_shipped_under_its_path)
{
    game.options.root = fixture_path("unicode-shipped");
    game.options.live = LARDER_LIVE_OFF;
    reopen_game();
    mount_fixture("unicode.lpak");
    expect_finds("s" E_NFC "ance.ogg", "unicode:s" E_NFC "ance.ogg");
    expect_finds("s" E_NFD "ance.ogg", "unicode:s" E_NFC "ance.ogg");
}

TEST(a_live_copy_of_a_packed_file_has_the_same_key)
{
    game.options.root = fixture_path("unicode");
    game.options.live = LARDER_LIVE_FIRST;
    reopen_game();
    mount_fixture("unicode.lpak");
    expect_finds("na\xC3\xAFve.txt", "unicode:na\xC3\xAFve.txt");
    expect_finds("nai\xCC\x88ve.txt", "unicode:na\xC3\xAFve.txt");
}

TEST(a_live_copy_in_another_form_is_listed_once)
{
    put_files("root", LIST("men" U_NFC "/caf" E_NFD ".txt", "men" U_NFC "/th" E_NFD ".txt"));
    mount_fixture("unicode.lpak");
    expect_list("men" U_NFC, "caf" E_NFC ".txt|th" E_NFD ".txt");
}

TEST(a_file_that_no_pack_knows_keeps_its_spelling)
{
    put_files("root", LIST("th" E_NFD ".txt"));
    mount_fixture("unicode.lpak");
    expect_finds("th" E_NFD ".txt", "root:th" E_NFD ".txt");
}
