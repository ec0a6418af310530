/* require, dofile and loadfile through Larder, for Lua 5.1 to 5.4 and LuaJIT:
 *
 *     luaL_openlibs(lua);
 *     larder_lua_install(lua, assets);
 *
 * It is all in this header, so it uses whichever Lua the game does. C++ includes Lua's headers
 * first, with the linkage that its Lua was built with. Names that end in '_' are private; the
 * calls for games come last. */
#ifndef LARDER_LUA_H
#define LARDER_LUA_H

#include <larder/larder.h>

#include <lauxlib.h>
#include <lualib.h>

#include <string.h>

/* Whether loadfile takes a mode and an environment. */
#if LUA_VERSION_NUM >= 502 || defined(LUA_JITLIBNAME)
#define LARDER_LUA_HAS_MODES_ 1
#else
#define LARDER_LUA_HAS_MODES_ 0
#endif

/* What luaL_loadfile passes over: a byte order mark, and a first line that starts with '#'. */
static inline size_t larder_lua_preamble_(larder_bytes script)
{
    size_t start = strncmp(script.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (script.data[start] == '#') {
        start += strcspn(script.data + start, "\n"); /* The newline stays, to keep line numbers. */
        const bool compiled = start < script.size && script.data[start + 1] == '\033';
        start += compiled ? 1 : 0;
    }
    return start;
}

/* A copy, because Lua may throw, and so must not be called under a pin. */
static inline larder_status larder_lua_find_(larder_context *context, const char *name,
                                             larder_path *path, larder_error *error)
{
    larder_asset asset;
    const larder_ticket ticket = larder_pin(context);
    const larder_status status = larder_resolve(context, name, &asset, error);
    if (status == LARDER_OK) {
        memcpy(path->text, asset.path, asset.path_length + 1U);
    }
    larder_unpin(context, ticket);
    return status;
}

/* Pushes the file's path, then its chunk or a message, and sets `result` as luaL_loadfile would.
 * For a miss it pushes nothing and returns false. */
static inline bool larder_lua_load_(lua_State *lua, larder_context *context, const char *name,
                                    const char *mode, int *result)
{
    larder_path path;
    larder_bytes script;
    larder_error error;
    const larder_status status = larder_lua_find_(context, name, &path, &error);
    if (status == LARDER_NOT_FOUND) {
        return false;
    }
    /* Pushing can throw, so it comes before the script is allocated. */
    lua_pushstring(lua, status == LARDER_OK ? path.text : name);
    const char *label = lua_pushfstring(lua, "@%s", lua_tostring(lua, -1));
    if (status != LARDER_OK || larder_load(context, name, &script, &error) != LARDER_OK) {
        lua_pushfstring(lua, "cannot read %s", error.message);
        *result = LUA_ERRFILE;
    } else {
        const size_t start = larder_lua_preamble_(script);
#if LARDER_LUA_HAS_MODES_
        *result = luaL_loadbufferx(lua, script.data + start, script.size - start, label, mode);
#else
        (void)mode;
        *result = luaL_loadbuffer(lua, script.data + start, script.size - start, label);
#endif
        larder_free(context, script.data);
    }
    lua_remove(lua, -2);
    return true;
}

static inline larder_context *larder_lua_context_(lua_State *lua)
{
    return (larder_context *)lua_touserdata(lua, lua_upvalueindex(1));
}

/* In the registry: the path of each module by its name, and these two. */
enum { LARDER_LUA_SEARCHER_ = 1, LARDER_LUA_ROOT_ = 2 };

static inline void larder_lua_push_modules_(lua_State *lua)
{
    luaL_newmetatable(lua, "larder.modules");
}

/* Pops the path of a module. */
static inline void larder_lua_note_module_(lua_State *lua, const char *module_name)
{
    larder_path root;
    larder_context *context = larder_lua_context_(lua);
    const larder_ticket ticket = larder_pin(context);
    memcpy(root.text, larder_root(context), strlen(larder_root(context)) + 1);
    larder_unpin(context, ticket);
    larder_lua_push_modules_(lua);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, module_name);
    lua_pushstring(lua, root.text);
    lua_rawseti(lua, -2, LARDER_LUA_ROOT_);
    lua_pop(lua, 1);
}

/* Its upvalues are the context and the table `package`. */
static inline int larder_lua_searcher_(lua_State *lua)
{
    const char *module_name = luaL_checkstring(lua, 1);
    const char *file = luaL_gsub(lua, module_name, ".", "/");
    lua_getfield(lua, lua_upvalueindex(2), "path");
    const char *next = lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "";

    while (*(next += strspn(next, ";")) != '\0') {
        const size_t length = strcspn(next, ";");
        lua_pushlstring(lua, next, length);
        next += length;
        const char *name = luaL_gsub(lua, lua_tostring(lua, -1), "?", file);
        int result;
        if (larder_lua_load_(lua, larder_lua_context_(lua), name, NULL, &result)) {
            if (result != 0) {
                return luaL_error(lua, "error loading module '%s' from file '%s':\n\t%s",
                                  module_name, lua_tostring(lua, -2), lua_tostring(lua, -1));
            }
            lua_pushvalue(lua, -2);
            larder_lua_note_module_(lua, module_name);
            lua_insert(lua, -2);
            return 2;
        }
        lua_pop(lua, 2);
    }
    lua_pushfstring(lua, "%sno asset for '%s' along package.path",
                    LUA_VERSION_NUM < 504 ? "\n\t" : "", module_name);
    return 1;
}

/* In cocos2d-x and axmol, pushes the class FileUtils and returns true. Elsewhere pushes nothing. */
static inline bool larder_lua_push_engine_(lua_State *lua)
{
    static const char *const classes[] = {"cc.FileUtils", "ax.FileUtils"};
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        lua_getfield(lua, LUA_REGISTRYINDEX, classes[i]);
        if (lua_istable(lua, -1)) {
            return true;
        }
        lua_pop(lua, 1);
    }
    return false;
}

/* The engine's addSearchPath tells nobody. Its FileUtils passes that on at its next lookup. */
static inline void larder_lua_catch_up_(lua_State *lua, const char *name)
{
    if (larder_lua_push_engine_(lua)) {
        lua_getfield(lua, -1, "getInstance");
        lua_insert(lua, -2);
        lua_call(lua, 1, 1);
        lua_getfield(lua, -1, "isFileExist");
        lua_insert(lua, -2);
        lua_pushstring(lua, name);
        lua_call(lua, 2, 0);
    }
}

/* The engine's loader reads through Larder already, and knows its own file names and XXTEA keys. So
 * it stays in charge, and this only notes what it loaded. Its upvalues are the context and that
 * loader, which names each chunk after its file. */
static inline int larder_lua_engine_searcher_(lua_State *lua)
{
    const char *module_name = luaL_checkstring(lua, 1);
    lua_settop(lua, 1);
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 2);
    if (lua_isfunction(lua, 2)) {
        lua_Debug chunk;
        larder_path path;
        lua_pushvalue(lua, 2);
        lua_getinfo(lua, ">S", &chunk);
        const char *file = chunk.source + (*chunk.source == '@' ? 1 : 0);
        if (larder_lua_find_(larder_lua_context_(lua), file, &path, NULL) == LARDER_OK) {
            lua_pushstring(lua, path.text);
            larder_lua_note_module_(lua, module_name);
        }
    }
    return 2;
}

/* Its upvalues are the context and the loadfile that it replaced. */
static inline int larder_lua_loadfile_(lua_State *lua)
{
    const int arguments = lua_gettop(lua);
    const char *name = luaL_optstring(lua, 1, NULL);
    const char *mode = LARDER_LUA_HAS_MODES_ ? luaL_optstring(lua, 2, NULL) : NULL;
    int result;
    if (name) {
        larder_lua_catch_up_(lua, name);
    }
    if (!name || !larder_lua_load_(lua, larder_lua_context_(lua), name, mode, &result)) {
        lua_pushvalue(lua, lua_upvalueindex(2));
        lua_insert(lua, 1);
        lua_call(lua, arguments, LUA_MULTRET);
        return lua_gettop(lua);
    }
    if (result != 0) {
        lua_pushnil(lua);
        lua_insert(lua, -2);
        return 2;
    }
#if LUA_VERSION_NUM >= 502
    if (arguments >= 3) {
        lua_pushvalue(lua, 3);
        if (!lua_setupvalue(lua, -2, 1)) {
            lua_pop(lua, 1);
        }
    }
#elif LARDER_LUA_HAS_MODES_
    if (arguments >= 3 && lua_istable(lua, 3)) {
        lua_pushvalue(lua, 3);
        lua_setfenv(lua, -2);
    }
#endif
    return 1;
}

#if LUA_VERSION_NUM >= 503
static inline int larder_lua_resume_(lua_State *lua, int status, lua_KContext context)
{
    (void)status, (void)context;
    return lua_gettop(lua);
}
#elif LUA_VERSION_NUM == 502
static inline int larder_lua_resume_(lua_State *lua)
{
    return lua_gettop(lua);
}
#endif

/* Its upvalue is the loadfile above. From 5.2 on, the file may yield. */
static inline int larder_lua_dofile_(lua_State *lua)
{
    lua_settop(lua, 1);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, 1, 2);
    if (lua_isnil(lua, 1)) {
        return lua_error(lua);
    }
    lua_pop(lua, 1);
#if LUA_VERSION_NUM >= 502
    lua_callk(lua, 0, LUA_MULTRET, 0, larder_lua_resume_);
#else
    lua_call(lua, 0, LUA_MULTRET);
#endif
    return lua_gettop(lua);
}

/* It goes second, behind package.preload. In an engine, it wraps the loader that is there. */
static inline void larder_lua_add_searcher_(lua_State *lua, larder_context *context)
{
    lua_getglobal(lua, "package");
    if (!lua_istable(lua, -1)) {
        return;
    }
    lua_getfield(lua, -1, LUA_VERSION_NUM >= 502 ? "searchers" : "loaders");
    if (!lua_istable(lua, -1)) {
        return;
    }
    const bool in_engine = larder_lua_push_engine_(lua);
    lua_pop(lua, in_engine ? 1 : 0);
    lua_pushlightuserdata(lua, context);
    if (in_engine) {
        lua_rawgeti(lua, -2, 2);
    } else {
        lua_pushvalue(lua, -3);
    }
    lua_pushcclosure(lua, in_engine ? larder_lua_engine_searcher_ : larder_lua_searcher_, 2);
    larder_lua_push_modules_(lua);
    lua_pushvalue(lua, -2);
    lua_rawseti(lua, -2, LARDER_LUA_SEARCHER_);
    lua_pop(lua, 1);
    if (in_engine) {
        lua_rawseti(lua, -2, 2);
        return;
    }
    for (int place = 2; !lua_isnil(lua, -1); place++) {
        lua_rawgeti(lua, -2, place);
        lua_insert(lua, -2);
        lua_rawseti(lua, -3, place);
    }
}

static inline void larder_lua_replace_loaders_(lua_State *lua, larder_context *context)
{
    lua_pushlightuserdata(lua, context);
    lua_getglobal(lua, "loadfile");
    if (lua_isnil(lua, -1)) {
        return;
    }
    lua_pushcclosure(lua, larder_lua_loadfile_, 2);
    lua_pushvalue(lua, -1);
    lua_setglobal(lua, "loadfile");
    lua_pushcclosure(lua, larder_lua_dofile_, 1);
    lua_getglobal(lua, "dofile");
    if (!lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        lua_setglobal(lua, "dofile");
    }
}

/* Replaces the value on top of the stack if it is the table `fresh`, or else that table among its
 * upvalues, so that new code works on the table that the rest of the game holds. */
static inline void larder_lua_redirect_(lua_State *lua, int fresh, int kept)
{
    if (lua_rawequal(lua, -1, fresh)) {
        lua_pop(lua, 1);
        lua_pushvalue(lua, kept);
    }
    for (int i = 1; lua_isfunction(lua, -1) && lua_getupvalue(lua, -1, i); i++) {
        const bool is_fresh = lua_rawequal(lua, -1, fresh);
        lua_pop(lua, 1);
        if (is_fresh) {
            lua_pushvalue(lua, kept);
            lua_setupvalue(lua, -2, i);
        }
    }
}

static inline void larder_lua_merge_(lua_State *lua, int fresh, int kept)
{
    for (lua_pushnil(lua); lua_next(lua, fresh);) {
        larder_lua_redirect_(lua, fresh, kept);
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, kept);
    }
    if (lua_getmetatable(lua, fresh)) {
        lua_setmetatable(lua, kept);
    }
}

/* Runs the module that its argument names again, if it is still loaded. */
static inline int larder_lua_reload_module_(lua_State *lua)
{
    enum { NAME = 1, LOADED, KEPT, MODULES, FRESH };
    const char *name = lua_tostring(lua, NAME);
    lua_getfield(lua, LUA_REGISTRYINDEX, "_LOADED");
    lua_getfield(lua, LOADED, name);
    if (!lua_toboolean(lua, KEPT)) {
        return 0;
    }
    larder_lua_push_modules_(lua);
    lua_rawgeti(lua, MODULES, LARDER_LUA_SEARCHER_);
    lua_pushvalue(lua, NAME);
    lua_call(lua, 1, 2);
    if (!lua_isfunction(lua, FRESH)) {
        /* An engine's loader returns a syntax error, where Larder's throws it. */
        const bool broken = lua_isstring(lua, FRESH) && larder_lua_push_engine_(lua);
        return luaL_error(lua, "cannot reload module '%s': %s", name,
                          broken ? lua_tostring(lua, FRESH) : "its file is gone");
    }
    lua_pushvalue(lua, NAME);
    lua_insert(lua, -2);
    lua_call(lua, 2, 1);
    if (lua_istable(lua, KEPT) && lua_istable(lua, FRESH)) {
        larder_lua_merge_(lua, FRESH, KEPT);
    } else if (!lua_isnil(lua, FRESH)) {
        lua_setfield(lua, LOADED, name);
    }
    return 0;
}

/* Puts Larder in front of require, loadfile and dofile; a name that it misses goes on to Lua's own.
 * In cocos2d-x and axmol, require stays the engine's. Those that a sandbox has removed stay
 * removed. The context must outlast the state's last load. */
static inline void larder_lua_install(lua_State *lua, larder_context *context)
{
    const int top = lua_gettop(lua);
    larder_lua_add_searcher_(lua, context);
    larder_lua_replace_loaders_(lua, context);
    lua_settop(lua, top);
}

/* As luaL_loadfile: pushes the chunk and returns 0, or pushes a message. */
static inline int larder_lua_loadfile(lua_State *lua, larder_context *context, const char *name)
{
    int result = LUA_ERRFILE;
    if (larder_lua_load_(lua, context, name, NULL, &result)) {
        lua_remove(lua, -2);
    } else {
        lua_pushfstring(lua, "cannot open %s: not found", name);
    }
    return result;
}

/* Runs each module again that `require` loaded from this path, as `on_change` gives it or in
 * full; any other path is passed over. A module's table stays the same table, and takes the new
 * fields. Returns 0, or as lua_pcall does pushes a message, and then the module is as it was. */
static inline int larder_lua_reload(lua_State *lua, const char *path)
{
    const int top = lua_gettop(lua);
    larder_lua_push_modules_(lua);
    lua_rawgeti(lua, -1, LARDER_LUA_ROOT_);
    const char *root = lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "";
    path += strncmp(path, root, strlen(root)) == 0 ? strlen(root) : 0;
    lua_pop(lua, 1);
    /* The names are gathered first, since a module may require others. */
    for (lua_pushnil(lua); lua_next(lua, top + 1);) {
        const bool matches =
            lua_type(lua, -2) == LUA_TSTRING && strcmp(lua_tostring(lua, -1), path) == 0;
        lua_pop(lua, 1);
        if (matches && lua_checkstack(lua, 4)) {
            lua_pushvalue(lua, -1);
        }
    }
    int result = 0;
    while (result == 0 && lua_gettop(lua) > top + 1) {
        lua_pushcfunction(lua, larder_lua_reload_module_);
        lua_insert(lua, -2);
        result = lua_pcall(lua, 1, 0, 0);
    }
    if (result != 0) {
        lua_replace(lua, top + 1);
    }
    lua_settop(lua, result != 0 ? top + 1 : top);
    return result;
}

#endif
