/* require, dofile and loadfile, in whichever Lua this is built against. */
#include "support/memory_reader.h"
#include "support/reclaiming.h"
#include "support/suite.h"

#include <larder/lua.h>

/* The scripts lie in a directory that only Larder knows of. */
static lua_State *start_lua(void)
{
    put_directory("scripts");
    mount_path(scratch_path("scripts"));
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    larder_lua_install(lua, game.context);
    assert_int_equal(lua_gettop(lua), 0);
    assert_int_equal(luaL_dostring(lua, "package.path = './?.lua;;./?/init.lua'"), 0);
    return lua;
}

/* The code's last result as text, or its error. */
static const char *result_in(lua_State *lua, const char *code)
{
    const bool failed = luaL_dostring(lua, code);
    const char *text = lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "no text";
    text = text_of("%s%s", failed ? "error: " : "", text);
    lua_close(lua);
    return text;
}

static const char *result_of(const char *code)
{
    return result_in(start_lua(), code);
}

TEST(require_follows_package_path_and_the_rules)
{
    put_text("scripts/src/ui/menu.lua", "runs = (runs or 0) + 1 return {name = ...}");
    put_text("scripts/src/world/init.lua", "return 'world'");
    set_search_paths(LIST("src"));
    assert_string_equal(result_of("require 'ui.menu' return require('ui.menu').name .. runs"),
                        "ui.menu1");
    assert_string_equal(result_of("return (require 'world')"), "world");
    assert_string_equal(result_of("package.path = 'ui/?.lua' return require('menu').name"), "menu");
    assert_string_equal(result_of("package.preload.world = function() return 'first' end "
                                  "return (require 'world')"),
                        "first");
}

TEST(a_packed_file_is_read_and_errors_name_its_path)
{
    mount_files("pack", LIST("src/bad.lua"));
    set_search_paths(LIST("src"));
    expect_holds(result_of("require 'bad'"),
                 "error loading module 'bad' from file 'src/bad.lua':\n\tsrc/bad.lua:1:");
    expect_holds(result_of("return select(2, loadfile './bad.lua')"), "src/bad.lua:1:");
    expect_holds(result_of("dofile 'bad.lua'"), "error: src/bad.lua:1:");
}

TEST(damage_is_an_error_and_no_miss)
{
    mount_fixture("damaged.lpak");
    expect_holds(result_of("dofile 'noise.bin'"), "error: cannot read ");
}

TEST(a_miss_goes_on_to_lua_s_own_loaders)
{
    expect_holds(result_of("require 'absent'"), "\n\tno asset for 'absent' along package.path\n\t");
    expect_holds(result_of("require 'absent'"), "no file './absent.lua'");
    expect_holds(result_of("dofile 'absent.lua'"), "cannot open absent.lua");

    put_text("beside.lua", "return 'from the working directory'");
    const char *name = strstr(scratch_path("beside.lua"), "scratch/");
    assert_string_equal(result_of(text_of("return dofile '%s'", name)),
                        "from the working directory");
}

TEST(dofile_passes_on_every_result)
{
    put_text("scripts/three.lua", "return 1, nil, 3");
    put_text("scripts/empty.lua", "");
    assert_string_equal(result_of("return select('#', dofile 'three.lua')"), "3");
    assert_string_equal(result_of("return select('#', dofile 'empty.lua')"), "0");
}

TEST(reads_scripts_as_editors_save_them)
{
    put_text("scripts/marked.lua", "\xEF\xBB\xBF#!/usr/bin/lua\r\n\r\nerror 'here'\r\n");
    put_text("scripts/only.lua", "#!/usr/bin/lua");
    expect_holds(result_of("dofile 'marked.lua'"), "marked.lua:3: here");
    assert_string_equal(result_of("return select('#', dofile 'only.lua')"), "0");
}

TEST(loads_compiled_chunks)
{
    put_directory("scripts");
    const char *compile = "local file = io.open('%s', 'wb') "
                          "file:write('%s', string.dump(function() return 'ran' end)) file:close() "
                          "return dofile '%s'";
    lua_State *lua = start_lua();
    lua_pushfstring(lua, compile, scratch_path("scripts/a.luac"), "", "a.luac");
    assert_string_equal(result_in(lua, lua_tostring(lua, -1)), "ran");
    lua = start_lua();
    lua_pushfstring(lua, compile, scratch_path("scripts/b.luac"), "#!lua\\n", "b.luac");
    assert_string_equal(result_in(lua, lua_tostring(lua, -1)), "ran");
}

#if LARDER_LUA_HAS_MODES_
TEST(loadfile_takes_a_mode_and_an_environment)
{
    put_text("scripts/get.lua", "return value");
    assert_string_equal(result_of("return loadfile('get.lua', 't', {value = 'own'})()"), "own");
    assert_string_equal(result_of("value = 'global' return loadfile('get.lua', 't')()"), "global");
    expect_holds(result_of("return select(2, loadfile('get.lua', 'b'))"), "attempt to load");
}
#endif

#if LUA_VERSION_NUM >= 502
TEST(a_file_run_by_dofile_can_yield)
{
    put_text("scripts/pause.lua", "return coroutine.yield 'a'");
    assert_string_equal(result_of("local run = coroutine.wrap(dofile) "
                                  "return run 'pause.lua' .. run 'b'"),
                        "ab");
}
#endif

TEST(a_sandbox_stays_closed_and_c_can_still_load)
{
    put_text("root/main.lua", "return type(dofile) .. type(loadfile) .. type(package)");
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    assert_int_equal(luaL_dostring(lua, "dofile, loadfile, package = nil"), 0);
    larder_lua_install(lua, game.context);

    assert_int_equal(larder_lua_loadfile(lua, game.context, "absent.lua"), LUA_ERRFILE);
    assert_int_equal(larder_lua_loadfile(lua, game.context, "main.lua"), 0);
    assert_int_equal(lua_gettop(lua), 2);
    lua_setglobal(lua, "main");
    assert_string_equal(result_in(lua, "return main()"), "nilnilnil");
}

#define MENU_LUA(body) "local M = {} M.__index = M function M.title() return " body " end return M"

static lua_State *start_with_menu(void)
{
    put_text("scripts/ui/menu.lua", MENU_LUA("'old'"));
    lua_State *lua = start_lua();
    assert_int_equal(luaL_dostring(lua, "menu = require 'ui.menu' menu.score = 7 "
                                        "button = setmetatable({}, menu)"),
                     0);
    return lua;
}

TEST(a_reloaded_module_keeps_its_table_and_its_state)
{
    lua_State *lua = start_with_menu();
    put_text("scripts/ui/menu.lua", MENU_LUA("'new' .. M.score"));
    larder_refresh(game.context);
    assert_int_equal(larder_lua_reload(lua, "ui/logo.png"), 0);
    assert_int_equal(luaL_dostring(lua, "before = menu.title()"), 0);
    assert_int_equal(larder_lua_reload(lua, "ui/menu.lua"), 0);
    assert_int_equal(lua_gettop(lua), 0);
    assert_string_equal(result_in(lua, "menu.score = 8 assert(menu.__index == menu) "
                                       "assert(require 'ui.menu' == menu) "
                                       "return before .. menu.title() .. button.title()"),
                        "oldnew8new8");
}

TEST(a_module_that_fails_to_reload_stays_as_it_was)
{
    lua_State *lua = start_with_menu();
    const larder_strings scripts = LIST("return {", "error 'at the top'", NULL);
    const larder_strings causes = LIST("ui/menu.lua:1:", "at the top", "its file is gone");
    for (size_t i = 0; i < scripts.count; i++) {
        delete_tree("scripts/ui");
        if (scripts.items[i] != NULL) {
            put_text("scripts/ui/menu.lua", scripts.items[i]);
        }
        larder_refresh(game.context);
        assert_int_not_equal(larder_lua_reload(lua, "ui/menu.lua"), 0);
        assert_int_equal(lua_gettop(lua), 1);
        expect_holds(lua_tostring(lua, -1), causes.items[i]);
        lua_pop(lua, 1);
    }
    assert_string_equal(result_in(lua, "return require('ui.menu').title()"), "old");
}

static void sweep_reload(memory_reader *update, fault_plan *plan)
{
    fault_sweep faults = {.plan = plan};
    while (!faults.is_over) {
        reopen_game();
        lua_State *lua = start_with_menu();
        const larder_reader reader = reader_of(update);
        expect_ok(larder_mount_reader(game.context, &reader, NULL, NULL, &game.error));
        begin_trial(&faults);
        const int result = larder_lua_reload(lua, "ui/menu.lua");
        const bool has_struck = end_trial(&faults);
        assert_int_equal(result != 0, has_struck);
        if (has_struck) {
            expect_holds(lua_tostring(lua, -1), "cannot read");
        }
        assert_string_equal(result_in(lua, "return menu.title()"), has_struck ? "old" : "new");
    }
    assert_true(faults.trials > 2);
    reopen_game();
}

TEST(any_allocation_or_read_of_a_reload_may_fail)
{
    /* The file holds "PLACE:PATH", so the place ends by starting a comment. */
    memory_reader update = {.bytes = pack_of(&(pack_recipe){.place = MENU_LUA("'new'") " --",
                                                            .paths = LIST("ui/menu.lua")})};
    sweep_reload(&update, &game.heap.fault);
    sweep_reload(&update, &update.fault);
}

TEST(reloading_follows_a_better_file_and_every_name_of_a_module)
{
    put_text("scripts/ui/speed.lua", "return 1");
    lua_State *lua = start_lua();
    assert_int_equal(luaL_dostring(lua, "require 'ui.speed' require 'ui/speed'"), 0);
    put_text("scripts/ui/hd/speed.lua", "return 2");
    set_resolutions(LIST("hd"));
    assert_int_equal(larder_lua_reload(lua, "ui/speed.lua"), 0);
    assert_string_equal(result_in(lua, "return require 'ui.speed' .. require 'ui/speed'"), "22");
}

/* As the engines' bindings: a class in the registry, and a loader in second place that knows its
 * own files, names chunks after them and returns a syntax error. This one reads text backwards. */
static int read_as_engine(lua_State *lua)
{
    larder_bytes bytes;
    if (larder_load(game.context, luaL_checkstring(lua, 1), &bytes, NULL) != LARDER_OK) {
        return 0;
    }
    lua_pushlstring(lua, bytes.data, bytes.size);
    larder_free(game.context, bytes.data);
    return 1;
}

static int catch_up_as_engine(lua_State *lua)
{
    (void)lua;
    set_search_paths(LIST("update"));
    return 0;
}

static lua_State *start_in_engine(void)
{
    static const char bindings[] =
        "debug.getregistry()['cc.FileUtils'] = {isFileExist = catch_up, "
        "                                       getInstance = function(class) return class end} "
        "table.insert(package.searchers or package.loaders, 2, function(name) "
        "    catch_up() "
        "    local text = read(name .. '.luac') "
        "    if not text then return end "
        "    local chunk, why = (loadstring or load)(text:reverse(), name .. '.luac') "
        "    return chunk or why "
        "end)";
    put_text("scripts/shop.lua", "return 'shipped'");
    put_text("scripts/update/shop.lua", "return 'updated'");
    put_text("scripts/update/shop.luac", "}1 = ecirp{ nruter");
    mount_path(scratch_path("scripts"));
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    lua_register(lua, "read", read_as_engine);
    lua_register(lua, "catch_up", catch_up_as_engine);
    assert_int_equal(luaL_dostring(lua, bindings), 0);
    larder_lua_install(lua, game.context);
    assert_int_equal(lua_gettop(lua), 0);
    return lua;
}

TEST(in_an_engine_require_stays_the_engines_and_reloads_by_full_path)
{
    lua_State *lua = start_in_engine();
    assert_int_equal(luaL_dostring(lua, "shop = require 'shop' before = shop.price"), 0);
    const char *path = text_of("%supdate/shop.luac", larder_root(game.context));
    put_text("scripts/update/shop.luac", "{ nruter");
    larder_refresh(game.context);
    assert_int_not_equal(larder_lua_reload(lua, path), 0);
    expect_holds(lua_tostring(lua, -1), "shop.luac");
    put_text("scripts/update/shop.luac", "}2 = ecirp{ nruter");
    larder_refresh(game.context);
    assert_int_equal(larder_lua_reload(lua, path), 0);
    assert_string_equal(result_in(lua, "return before .. shop.price"), "12");
}

TEST(in_an_engine_dofile_sees_a_search_path_that_was_just_added)
{
    assert_string_equal(result_in(start_in_engine(), "return dofile 'shop.lua'"), "updated");
}

TEST(a_reclaim_beside_a_load_does_no_harm)
{
    mount_replaceable(&(pack_recipe){.place = "return 'whole' --", .paths = LIST("a.lua")});
    reclaim_after_each_lookup();
    assert_string_equal(result_of("return require 'a' .. dofile 'a.lua'"), "wholewhole");
}
