/* What the tests of the C++ classes share. They are built for each engine. */
#ifndef LARDER_TESTS_ADAPTERS_CLASS_TEST_HPP
#define LARDER_TESTS_ADAPTERS_CLASS_TEST_HPP

#ifdef MOCK_AXMOL
#include <larder/axmol.hpp>
namespace adapter = larder::axmol;
#define SUITE "axmol"
#else
#include <larder/cocos.hpp>
namespace adapter = larder::cocos;
#define SUITE text_of("cocos%x", COCOS2D_VERSION)
#endif

extern "C" {
#include "support/scratch.h"
#include "support/testing.h"
}

using mock::FileUtils;
using mock::Strings;

#define expect_equal(a, b) assert_string_equal(std::string(a).c_str(), std::string(b).c_str())

inline FileUtils &files()
{
    return *FileUtils::getInstance();
}

inline std::string inRoot(const std::string &path)
{
    return scratch_path("root/") + path;
}

inline bool noted(const std::string &part)
{
    return mock::journal().find(part) != std::string::npos;
}

inline void putFixture(const char *name, const char *fixture)
{
    const larder_bytes pack = file_bytes(fixture_path(fixture));
    put_bytes(name, pack.data, pack.size);
}

inline void install(const char *pack = "game.lpak", adapter::Options options = {})
{
    putFixture("root/game.lpak", pack);
    options.cacheDirectory = scratch_path("cache");
    assert_true(adapter::install("game.lpak", options));
}

inline int setUp(void **)
{
    scratch_begin(SUITE);
    put_directory("root");
    files().setDefaultResourceRootPath(inRoot(""));
    files().setWritablePath(scratch_path("saves/"));
    mock::journal().clear();
    return 0;
}

inline int tearDown(void **)
{
    mock::Director::getInstance()->reset();
    scratch_end();
    return 0;
}

#define ROW(test) cmocka_unit_test_setup_teardown(test, setUp, tearDown)

int runChangeTests();
int runUpdateTests(const char *url, const char *folder);

#endif
