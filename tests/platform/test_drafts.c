/* Drafts: a file takes its place whole, or not at all. */
#include "seam.h"

TEST(a_draft_is_unseen_until_it_is_committed)
{
    put_text("saves/slot", "old");
    larder_os_draft draft;
    begin_draft(&draft, "saves/slot", LARDER_DRAFT_DURABLE, "new ");
    char written[4] = "";
    expect_ok(larder_os_read(&draft.file, "draft", 0, written, 3, &game.error));
    assert_string_equal(written, "new");
    expect_ok(larder_os_draft_write(&draft, "save", 4, &game.error));
    assert_int_equal(draft.file.size, 8);
    expect_file("saves/slot", "old");

    expect_ok(larder_os_draft_commit(&draft, &game.error));
    expect_file("saves/slot", "new save");
    expect_on_disk("saves", "slot");
}

TEST(a_discarded_draft_leaves_nothing)
{
    larder_os_draft draft;
    begin_draft(&draft, "root/slot", 0, "text");
    larder_os_draft_discard(&draft);
    expect_on_disk("root", "");
}

TEST(of_two_drafts_at_once_the_later_commit_holds)
{
    larder_os_draft first;
    larder_os_draft second;
    begin_draft(&first, "root/slot", 0, "first");
    begin_draft(&second, "root/slot", 0, "second");
    expect_ok(larder_os_draft_commit(&second, &game.error));
    expect_file("root/slot", "second");
    expect_ok(larder_os_draft_commit(&first, &game.error));
    expect_file("root/slot", "first");
    expect_on_disk("root", "slot");
}

TEST(a_new_draft_replaces_nothing)
{
    larder_os_draft draft;
    begin_draft(&draft, "root/late", LARDER_DRAFT_NEW, "mine");
    put_text("root/late", "theirs");
    expect_status(larder_os_draft_commit(&draft, &game.error), LARDER_IO_ERROR);
    expect_status(
        larder_os_draft_begin(&draft, scratch_path("root/late"), LARDER_DRAFT_NEW, &game.error),
        LARDER_IO_ERROR);
    expect_file("root/late", "theirs");

    begin_draft(&draft, "root/key", LARDER_DRAFT_NEW | LARDER_DRAFT_PRIVATE, "secret");
    expect_ok(larder_os_draft_commit(&draft, &game.error));
    expect_file("root/key", "secret");
    expect_on_disk("root", "key|late");
}

TEST(a_draft_needs_a_place_for_a_file)
{
    larder_os_draft draft;
    expect_status(larder_os_draft_begin(&draft, scratch_path("absent/slot"), 0, &game.error),
                  LARDER_NOT_FOUND);
    expect_message("absent/slot");
    expect_status(larder_os_draft_begin(&draft, scratch_path("root"), 0, &game.error),
                  LARDER_IO_ERROR);
    expect_message("a directory");
}

TEST(the_longest_name_can_be_replaced)
{
    const char *name = text_of("root/%s", repeated("n", 255));
    put_text(name, "old");
    put_text(name, "new");
    expect_file(name, "new");
}
