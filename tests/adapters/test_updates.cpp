/* The option `updates`, against the site that test_updates.py publishes and serves. */
#include "class_test.hpp"

#include <chrono>

namespace
{

const char *siteUrl;
const char *siteFolder; /* which has the shipped pack and the public key beside it */

std::string besideSite(const char *name)
{
    return std::string(siteFolder) + "/../" + name;
}

adapter::Options withUpdates()
{
    adapter::Options options;
    options.updates = {siteUrl, "pantry", file_bytes(besideSite("release.public").c_str()).data};
    return options;
}

void start(const adapter::Options &options)
{
    const larder_bytes pack = file_bytes(besideSite("game.lpak").c_str());
    if (!files().isFileExist(inRoot("game.lpak"))) {
        put_bytes("root/game.lpak", pack.data, pack.size);
    }
    assert_true(adapter::install("game.lpak", options));
}

void playUntil(const std::function<bool()> &done)
{
    for (int frame = 0; frame < 6000 && !done(); frame++) {
        mock::Director::getInstance()->getScheduler()->update(0.005F);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    assert_true(done());
}

std::string hero()
{
    return mock::textures().addImage("hero.png")->image.picture;
}

void aReleaseTakesEffectAtTheNextStart(void **)
{
    int ready = 0;
    adapter::Options options = withUpdates();
    options.updates.onReady = [&] { ready++; };
    start(options);
    playUntil([&] { return ready > 0; });
    mock::Director::getInstance()->getScheduler()->update(1);
    assert_int_equal(ready, 1);
    expect_equal(hero(), "old");
    start(withUpdates());
    expect_equal(files().getStringFromFile("hero.png"), "8 8 new");
    expect_equal(mock::journal(), "");
}

void thePlayerIsAskedAndTheGameSwitchesAndGoesBack(void **)
{
    uint64_t offered = 0;
    uint64_t total = 0;
    Strings changed;
    adapter::Options options = withUpdates();
    options.updates.onAvailable = [&](uint64_t bytes) { offered = bytes; };
    options.updates.onProgress = [&](uint64_t done, uint64_t of) { total = done == of ? of : 0; };
    options.updates.onReady = [] { assert_true(adapter::switchRelease()); };
    options.updates.onSwitch = [&](const Strings &paths) { changed = paths; };
    start(options);
    expect_equal(hero(), "old");
    playUntil([&] { return offered > 0; });
    assert_int_equal(larder_update_poll(adapter::updater(), nullptr, nullptr),
                     LARDER_UPDATE_AVAILABLE);
    adapter::downloadUpdate();
    playUntil([&] { return !changed.empty(); });
    assert_int_equal(total, offered);
    assert_true(changed == Strings{inRoot("hero.png")});
    expect_equal(hero(), "new");
    assert_false(adapter::removePatch());
    assert_true(adapter::goBack());
    expect_equal(hero(), "old");
}

void modsAndEditsWorkBesideASwitch(void **)
{
    put_text("saves/mods/hats/hat.png", "8 8 hat");
    put_directory("assets");
    adapter::Options options = withUpdates();
    options.updates.switchAtOnce = true;
    options.mods = "mods";
    options.sources = scratch_path("assets");
    options.reload = true;
    start(options);
    playUntil([] { return hero() == "new"; });
    put_text("assets/hero.png", "8 8 edited");
    playUntil([] { return hero() == "edited"; });
    expect_equal(files().getStringFromFile("hat.png"), "8 8 hat");
}

void anyFailureIsLoggedAndLeavesTheGameItsAssets(void **)
{
    const std::vector<std::function<void(adapter::Updates &)>> mistakes = {
        [](adapter::Updates &updates) { updates.url = "no url"; },
        [](adapter::Updates &updates) { updates.url += "/elsewhere"; },
        [](adapter::Updates &updates) { updates.channel = "another"; },
        [](adapter::Updates &updates) { updates.publicKey = "no key"; },
        [](adapter::Updates &updates) {
            updates.publicKey = file_bytes(besideSite("other.public").c_str()).data;
        },
    };
    for (const auto &mistake : mistakes) {
        adapter::Options options = withUpdates();
        mistake(options.updates);
        mock::journal().clear();
        start(options);
        playUntil([] { return noted("no update: "); });
        expect_equal(files().getStringFromFile("hero.png"), "8 8 old");
    }
}

} // namespace

int runUpdateTests(const char *url, const char *folder)
{
    siteUrl = url;
    siteFolder = folder;
    const CMUnitTest tests[] = {
        ROW(aReleaseTakesEffectAtTheNextStart),
        ROW(thePlayerIsAskedAndTheGameSwitchesAndGoesBack),
        ROW(modsAndEditsWorkBesideASwitch),
        ROW(anyFailureIsLoggedAndLeavesTheGameItsAssets),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
