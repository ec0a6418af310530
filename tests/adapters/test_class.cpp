/* Finding and reading through the C++ classes, by the engine's own calls. */
#include "class_test.hpp"

#include <atomic>
#include <cstdio>
#include <thread>

namespace
{

void keepsWhatWasSetBeforeIt(void **)
{
    assert_null(adapter::context());
    assert_false(adapter::mount("update.lpak"));
    assert_true(noted("mount needs install first"));
    files().setSearchPaths({"res"});
    install();
    expect_equal(files().getWritablePath(), scratch_path("saves/"));
    expect_equal(files().fullPathForFilename("./a.png"), inRoot("res/a.png"));
    assert_true(larder_exists(adapter::context(), "font.fnt", nullptr));
}

void runsOnLooseFiles(void **)
{
    put_text("root/res/a.png", "loose");
    assert_false(adapter::install("game.lpak"));
    assert_true(noted("running on loose files"));
    files().addSearchPath("res");
    expect_equal(files().fullPathForFilename("x/../a.png"), inRoot("res/a.png"));
    expect_equal(files().getStringFromFile("a.png"), "loose");
}

void noticesCallsThatAreNotVirtual(void **)
{
    install();
    expect_equal(files().getStringFromFile("a.png"), "pack:a.png");
    expect_equal(files().fullPathForFilename("./a.png"), inRoot("a.png"));
    expect_equal(files().fullPathForFilename("./a.png"), inRoot("a.png"));
    files().addSearchPath("res", true);
    expect_equal(files().fullPathForFilename("./a.png"), inRoot("res/a.png"));
    expect_equal(files().getStringFromFile("a.png"), "pack:res/a.png");
    files().setSearchPaths(files().getSearchPaths());
    expect_equal(files().getStringFromFile("a.png"), "pack:res/a.png");
    files().setSearchPaths({});
    files().setDefaultResourceRootPath(inRoot("res/ui/"));
    expect_equal(files().getStringFromFile("b.png"), "pack:res/ui/b.png");
}

void answersForPackedFiles(void **)
{
    install();
    expect_equal(files().fullPathForFilename(inRoot("res/a.png")), inRoot("res/a.png"));
    expect_equal(files().fullPathForFilename(inRoot("res/ui/..//a.png")), inRoot("res/a.png"));
    assert_true(files().isFileExist("res/a.png"));
    assert_true(files().isFileExist(inRoot("res/a.png")));
    assert_false(files().isFileExist(inRoot("absent.png")));
    assert_false(files().isFileExist("absent.png"));
    assert_true(noted("no file found") && noted("absent.png"));
    assert_int_equal(files().getFileSize("music.bin"), 700000);
    expect_equal(files().getStringFromFile("music.bin"),
                 file_bytes(fixture_path("game/music.bin")).data);
    std::string text = "old";
    assert_true(files().getContents("empty.txt", &text) == FileUtils::Status::OK && text.empty());
    expect_equal(file_bytes(adapter::realPath("a.png").c_str()).data, "pack:a.png");
}

void leavesTheDiskToTheStockClass(void **)
{
    put_text("shared/logo.png", "above the root");
    install();
    expect_equal(files().getStringFromFile("../shared/logo.png"), "above the root");

    for (const char *name : {"saves/slot.json", "root/slot.json"}) {
        const std::string path = scratch_path(name);
        expect_equal(files().fullPathForFilename(path), path);
        assert_false(files().isFileExist(path));
        put_text(name, "first");
        expect_equal(files().getStringFromFile(path), "first");
        put_text(name, "the second");
        assert_int_equal(files().getFileSize(path), 10);
        expect_equal(files().getStringFromFile(path), "the second");
        std::remove(path.c_str());
        assert_false(files().isFileExist(path));
    }
}

void purgingShowsADownload(void **)
{
    install();
    files().addSearchPath(scratch_path("saves"), true);
    expect_equal(files().getStringFromFile("a.png"), "pack:a.png");
    put_text("saves/a.png", "downloaded");
    files().purgeCachedEntries();
    expect_equal(files().getStringFromFile("a.png"), "downloaded");
}

void damageGivesNoBytes(void **)
{
    install("damaged.lpak");
    std::string text;
    assert_true(files().getContents("noise.bin", &text) == FileUtils::Status::ReadFailed);
    assert_true(text.empty());
    assert_true(noted("noise.bin"));
#ifndef MOCK_AXMOL
    assert_int_equal(files().getDataFromFile("noise.bin").getSize(), 0);
#endif
}

void seesPackedDirectories(void **)
{
    install();
    files().addSearchPath("res");
    assert_true(files().isDirectoryExist("ui"));
    assert_true(files().isDirectoryExist(inRoot("res/ui")));
    assert_false(files().isDirectoryExist("absent"));
#if defined(MOCK_AXMOL) || COCOS2D_VERSION >= 0x00031701
    expect_equal(files().fullPathForDirectory("ui"), inRoot("res/ui/"));
    Strings expected = {inRoot("res/ui/b.png"), inRoot("res/ui/hd/")};
    Strings found;
    files().listFilesRecursively("ui", &found);
    assert_true(found == Strings({expected[0], expected[1], inRoot("res/ui/hd/b.png")}));
#ifndef MOCK_AXMOL
    expected.insert(expected.begin(), {inRoot("res/ui/./"), inRoot("res/ui/../")});
#endif
    assert_true(files().listFiles("ui") == expected);
    assert_true(files().listFiles("absent").empty());
    assert_true(files().listFiles(scratch_path("saves")) == Strings{"stock"});
#else
    expect_equal(files().fullPathForFilename("ui"), inRoot("res/ui"));
#endif
}

void aMissByCaseGivesTheRealSpelling(void **)
{
    install();
    files().addSearchPath("res");
    assert_false(files().isFileExist("b.PNG"));
    assert_false(noted("by its case"));
    assert_false(files().isFileExist("UI/b.PNG"));
    assert_true(noted("\"UI/b.PNG\" misses res/ui/b.png only by its case"));
}

void aStalePackIsLogged(void **)
{
    put_text("assets/a.png", "pack:a.png");
    put_text("assets/res/a.png", "edit:res/a.png");
    adapter::Options options;
    options.sources = scratch_path("assets");
    install("game.lpak", options);
    files().getStringFromFile("a.png");
    assert_false(noted("stale"));
    expect_equal(files().getStringFromFile("res/a.png"), "pack:res/a.png");
    assert_true(noted("game.lpak is stale: " + options.sources + "/res/a.png has changed"));
}

void aPictureInAnotherFormIsStaleOnlyOnceItIsEdited(void **)
{
    adapter::Options options;
    options.sources = scratch_path("assets");
    putFixture("assets/every_alpha.png", "pictures/every_alpha.png");
    install("pictures.lpak", options);
    files().getStringFromFile("every_alpha.png");
    assert_false(noted("stale"));
    put_text("assets/every_alpha.png", "edited");
    install("pictures.lpak", options);
    files().getStringFromFile("every_alpha.png");
    assert_true(noted("stale"));
}

void aPackWithoutItsLooseFilesIsLogged(void **)
{
    install();
    files().fullPathForFilename("sounds/loose.ogg");
    assert_true(noted("sounds/loose.ogg: not found; the pack leaves this file loose"));
}

void aLogThatThrowsDoesNotUnwindThroughC(void **)
{
    mock::logThrows() = true;
    const bool mounted = adapter::install("absent.lpak");
    mock::logThrows() = false;
    assert_false(mounted);
    assert_non_null(adapter::context());
}

void aSavedPatchIsMounted(void **)
{
    putFixture("saves/update.lpak", "patch.lpak");
    adapter::Options options;
    options.patch = "update.lpak";
    install("game.lpak", options);
    expect_equal(files().getStringFromFile("res/a.png"), "patch:res/a.png");
}

/* At the worst moment: when a call has its answer, and has yet to use it. */
void theGameMayReplaceThePackAndReclaim(void **)
{
    install();
    const auto replace = [](void *context, const larder_lookup *lookup) {
        larder_mount_options options = {};
        options.replace = lookup->asset ? lookup->asset->layer : 0;
        if (options.replace != 0) {
            assert_int_equal(larder_mount(static_cast<larder_context *>(context), "game.lpak",
                                          &options, nullptr, nullptr),
                             LARDER_OK);
            larder_reclaim(static_cast<larder_context *>(context));
        }
    };
    const uint64_t before = larder_generation(adapter::context());
    larder_set_observer(adapter::context(), replace, adapter::context(), nullptr);
    expect_equal(files().fullPathForFilename("res/a.png"), inRoot("res/a.png"));
    expect_equal(files().getStringFromFile("res/a.png"), "pack:res/a.png");
    expect_equal(file_bytes(adapter::realPath("res/a.png").c_str()).data, "pack:res/a.png");
    assert_true(larder_generation(adapter::context()) >= before + 3);
}

/* The context is not behind the engine's lock, so every state on the way must be a true one. */
void theContextNeverMissesWhileRulesChange(void **)
{
    put_text("root/live.txt", "live");
    install();
    larder_context *context = adapter::context();
    std::atomic<bool> done(false);
    std::atomic<int> lookups(0);
    int misses = 0;
    std::thread asker([&] {
        for (; !done; lookups++) {
            misses += larder_exists(context, "live.txt", nullptr) ? 0 : 1;
        }
    });
    for (int round = 0; round < 300 || lookups < 300; round++) {
        files().setSearchPaths({"res", "level" + std::to_string(round % 2)});
    }
    done = true;
    asker.join();
    assert_int_equal(misses, 0);
}

/* Loader threads use full paths, while the engine's thread changes the rules under them. */
void readsOnOtherThreads(void **)
{
    install();
    const std::string path = files().fullPathForFilename("music.bin");
    std::atomic<int> whole{0};
    std::atomic<int> running{2};
    const auto load = [&] {
        for (int i = 0; i < 20; i++) {
            whole += files().getStringFromFile(path).size() == 700000;
        }
        running--;
    };
    std::thread first(load);
    std::thread second(load);
    while (running > 0) {
        files().setSearchPaths({"res"});
        files().addSearchPath("sounds");
        files().isFileExist("a.png");
        std::this_thread::yield();
    }
    first.join();
    second.join();
    assert_int_equal(whole, 40);
}

#ifdef MOCK_AXMOL
void hasWhatOnlyThisEngineHas(void **)
{
    using Mode = mock::IFileStream::Mode;
    install();
    const auto stream =
        files().openFileStream(files().fullPathForFilename("sounds/packed.wav"), Mode::READ);
    assert_true(files().openFileStream("a.png", Mode::READ) != nullptr);
    assert_true(files().openFileStream("absent.png", Mode::READ) == nullptr);
    files().openFileStream(inRoot("res/new.txt"), Mode::WRITE);
    assert_true(path_exists(inRoot("res/new.txt").c_str()));

    FileUtils::setDelegate(nullptr); /* A stream may outlive it. */
    char text[8] = {};
    assert_int_equal(stream->size(), 22);
    assert_int_equal(stream->seek(-10, SEEK_END), 12);
    assert_int_equal(stream->seek(7, SEEK_CUR), 19);
    assert_int_equal(stream->read(text, 7), 3);
    assert_string_equal(text, "wav");
    assert_int_equal(stream->seek(-1, SEEK_SET), -1);
    assert_int_equal(stream->write(text, 1), -1);
    assert_false(stream->open("a.png", Mode::READ));
    assert_int_equal(stream->close(), 0);
    assert_false(stream->isOpen());
    assert_int_equal(stream->read(text, 1), -1);
}
#else
void hasWhatOnlyThisEngineHas(void **)
{
    files().setFilenameLookupDictionary({{"logo", {"ui/b.png"}}});
    install();
    files().addSearchPath("res");
    expect_equal(files().getDataFromFile("logo"), "pack:res/ui/b.png");
    files().addSearchResolutionsOrder("hd/", true);
    expect_equal(files().getValueVectorFromFile("logo")[0].text, "pack:res/ui/hd/b.png");
    files().setSearchResolutionsOrder({});
    expect_equal(files().getDataFromFile("logo"), "pack:res/ui/b.png");
    files().setFilenameLookupDictionary({});
    assert_false(files().isFileExist("logo"));

    assert_true(files().createDirectory(inRoot("web")));
    assert_true(path_exists(inRoot("web").c_str()));
    assert_true(files().writeValueMapToFile({}, inRoot("res/sheet.plist")));
    expect_equal(files().getStringFromFile("sheet.plist"), "map");
    assert_true(files().writeValueVectorToFile({}, inRoot("sounds/list.plist")));
    assert_true(files().writeDataToFile({}, inRoot("a.png")));
    assert_int_equal(files().getFileSize("a.png"), 0);
}
#endif

} // namespace

int main(int count, char **arguments)
{
#ifdef TEST_UPDATES
    if (count == 3) {
        return runUpdateTests(arguments[1], arguments[2]);
    }
#else
    (void)count, (void)arguments;
#endif
    const CMUnitTest tests[] = {
        ROW(keepsWhatWasSetBeforeIt),
        ROW(runsOnLooseFiles),
        ROW(noticesCallsThatAreNotVirtual),
        ROW(answersForPackedFiles),
        ROW(leavesTheDiskToTheStockClass),
        ROW(purgingShowsADownload),
        ROW(damageGivesNoBytes),
        ROW(seesPackedDirectories),
        ROW(aMissByCaseGivesTheRealSpelling),
        ROW(aStalePackIsLogged),
        ROW(aPictureInAnotherFormIsStaleOnlyOnceItIsEdited),
        ROW(aPackWithoutItsLooseFilesIsLogged),
        ROW(aLogThatThrowsDoesNotUnwindThroughC),
        ROW(aSavedPatchIsMounted),
        ROW(theGameMayReplaceThePackAndReclaim),
        ROW(theContextNeverMissesWhileRulesChange),
        ROW(readsOnOtherThreads),
        ROW(hasWhatOnlyThisEngineHas),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr) + runChangeTests();
}
