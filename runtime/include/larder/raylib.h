/* raylib's loaders read from a pack. One line, before the game loads anything:
 *
 *     larder_raylib_open("game.lpak", "resources");
 *     Texture2D hero = LoadTexture("resources/hero.png");       the pack's "hero.png"
 *
 * Names outside that folder, and files that the pack lacks, are read from the disk as before. Calls
 * that pass raylib's callbacks by have their counterparts at the end of this header. Failures go to
 * TraceLog.
 *
 * It is all in this header, so it uses whichever raylib the game does, from 5.0 on. Names that end
 * in '_' are private. */
#ifndef LARDER_RAYLIB_H
#define LARDER_RAYLIB_H

#include <larder/larder.h>

#include <limits.h>
#include <raylib.h>
#include <stdio.h>
#include <string.h>

/* raylib's callbacks take no pointer, so the program's files share one variable. */
#ifdef _WIN32
#define LARDER_RAYLIB_SHARED_ __declspec(selectany)
#else
#define LARDER_RAYLIB_SHARED_ __attribute__((weak))
#endif
#ifdef _MSC_VER
#define LARDER_RAYLIB_PER_THREAD_ __declspec(thread)
#else
#define LARDER_RAYLIB_PER_THREAD_ __thread
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes of a music file, which all its streams read. */
typedef struct larder_raylib_song_ {
    struct larder_raylib_song_ *next;
    larder_hash contents;
    unsigned char *data;
    int size;
    const void *stream; /* its only one so far, or NULL */
} larder_raylib_song_;

typedef struct larder_raylib_state_ {
    larder_context *context;
    bool owns_context;
    larder_raylib_song_ *songs;
    char folder[LARDER_MAX_FULL_PATH]; /* ends in '/', or is empty */
} larder_raylib_state_;

LARDER_RAYLIB_SHARED_ larder_raylib_state_ larder_raylib_ = {NULL, false, NULL, {0}};

static inline bool larder_raylib_check_(larder_status status, const larder_error *error)
{
    if (status != LARDER_OK) {
        TraceLog(LOG_WARNING, "LARDER: %s", error->message);
    }
    return status == LARDER_OK;
}

/* ---- Names ----------------------------------------------------------------------------------- */

/* With forward slashes, without "./" or "//", and without the game's own directory in front. */
static inline void larder_raylib_tidy_(const char *name, char tidy[LARDER_MAX_FULL_PATH])
{
    size_t length = 0;
    for (; *name != '\0' && length < LARDER_MAX_FULL_PATH - 2; name++) {
        const bool at_start = length == 0 || tidy[length - 1] == '/';
        const bool is_slash = *name == '/' || *name == '\\';
        if (at_start && *name == '.' && (name[1] == '/' || name[1] == '\\' || name[1] == '\0')) {
            name += name[1] != '\0';
        } else if (!is_slash || !at_start || length == 0) {
            tidy[length++] = (char)(is_slash ? '/' : *name);
        }
    }
    tidy[length] = '\0';
    const larder_ticket ticket = larder_pin(larder_raylib_.context);
    const char *const root = larder_root(larder_raylib_.context);
    const size_t root_length = strlen(root);
    if (strncmp(tidy, root, root_length) == 0) {
        memmove(tidy, tidy + root_length, length - root_length + 1);
    }
    larder_unpin(larder_raylib_.context, ticket);
}

/* The asset's name for one that the game gives raylib. False if it lies outside the folder. */
static inline bool larder_raylib_name_(const char *given, larder_path *name)
{
    if (larder_raylib_.context == NULL || given == NULL) {
        return false;
    }
    char tidy[LARDER_MAX_FULL_PATH];
    larder_raylib_tidy_(given, tidy);
    const char *const folder = larder_raylib_.folder;
    size_t shared = 0;
    while (folder[shared] != '\0' && folder[shared] == tidy[shared]) {
        shared++;
    }
    const bool is_the_folder = tidy[shared] == '\0' && strcmp(folder + shared, "/") == 0;
    if ((folder[shared] != '\0' && !is_the_folder) ||
        larder_is_absolute(larder_raylib_.context, tidy + shared)) {
        return false;
    }
    name->length = strlen(tidy + shared);
    memcpy(name->text, tidy + shared, name->length + 1);
    return true;
}

/* A game may save over a file that it ships, such as its settings. An empty save of this name says
 * so, which a leftover of an old installation would not. */
static inline bool larder_raylib_mark_(const larder_asset *asset, larder_path *mark)
{
    char name[48];
    (void)snprintf(name, sizeof name, "saved-over/%016llx", (unsigned long long)asset->key);
    return larder_writable_path(larder_raylib_.context, name, mark, NULL) == LARDER_OK;
}

/* Under a pin. LARDER_NOT_FOUND leaves the file to the disk. */
static inline larder_status larder_raylib_find_(const char *given, larder_asset *asset,
                                                larder_error *error)
{
    larder_path name;
    const larder_status status =
        larder_raylib_name_(given, &name)
            ? larder_resolve(larder_raylib_.context, name.text, asset, error)
            : LARDER_NOT_FOUND;
    const bool is_saved_over = status == LARDER_OK && FileExists(given) &&
                               larder_raylib_mark_(asset, &name) &&
                               larder_exists(larder_raylib_.context, name.text, NULL);
    return is_saved_over ? LARDER_NOT_FOUND : status;
}

/* ---- Loading and saving ---------------------------------------------------------------------- */

/* Memory that raylib can free, with a zero after it. */
static inline void *larder_raylib_grow_(void *user, size_t size)
{
    larder_bytes *const bytes = (larder_bytes *)user;
    bytes->data = size < INT_MAX ? (char *)MemAlloc((unsigned)size + 1) : NULL;
    bytes->size = size;
    return bytes->data;
}

static inline larder_bytes larder_raylib_read_disk_(const char *path)
{
    larder_bytes bytes = {NULL, 0};
    FILE *const file = fopen(path, "rb");
    const long size = file != NULL && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (size > 0 && fseek(file, 0, SEEK_SET) == 0 && larder_raylib_grow_(&bytes, (size_t)size)) {
        bytes.size = fread(bytes.data, 1, bytes.size, file);
    } else {
        bytes.size = 0;
        TraceLog(LOG_WARNING, "LARDER: %s: no asset, and nothing to read on the disk", path);
    }
    if (file != NULL) {
        (void)fclose(file);
    }
    return bytes;
}

static inline larder_bytes larder_raylib_read_(const char *given, bool *is_asset)
{
    larder_bytes bytes = {NULL, 0};
    larder_asset asset;
    larder_error error;
    const larder_ticket ticket = larder_pin(larder_raylib_.context);
    larder_status status = larder_raylib_find_(given, &asset, &error);
    *is_asset = status != LARDER_NOT_FOUND;
    if (status == LARDER_OK) {
        status =
            larder_read_into(larder_raylib_.context, &asset, larder_raylib_grow_, &bytes, &error);
    }
    larder_unpin(larder_raylib_.context, ticket);
    if (!*is_asset) {
        return larder_raylib_read_disk_(given);
    }
    if (!larder_raylib_check_(status, &error)) {
        MemFree(bytes.data);
        bytes.data = NULL;
        bytes.size = 0;
    }
    return bytes;
}

static inline bool larder_raylib_save_(const char *path, const char *mode, const void *data,
                                       size_t size)
{
    FILE *const file = fopen(path, mode);
    const bool is_written = file != NULL && fwrite(data, 1, size, file) == size;
    if (file == NULL || fclose(file) != 0 || !is_written) {
        TraceLog(LOG_WARNING, "LARDER: %s: could not be saved", path);
        return false;
    }
    larder_asset asset;
    larder_path mark;
    larder_error error;
    const larder_ticket ticket = larder_pin(larder_raylib_.context);
    const bool is_hidden =
        larder_raylib_find_(path, &asset, NULL) == LARDER_OK &&
        !(larder_raylib_mark_(&asset, &mark) &&
          larder_raylib_check_(larder_write(larder_raylib_.context, mark.text, "", 0, &error),
                               &error));
    larder_unpin(larder_raylib_.context, ticket);
    return !is_hidden;
}

/* ---- OBJ models ------------------------------------------------------------------------------
 * raylib changes to the model's directory, opens its materials with fopen, and then asks for their
 * textures by the bare names. So the model gets the real path of its materials, and the textures
 * that those name are sought beside it until another file is asked for. */

typedef struct larder_raylib_model_ {
    char *materials; /* their text, less the lines whose texture has been loaded */
    char directory[LARDER_MAX_FULL_PATH];
} larder_raylib_model_;

static inline larder_raylib_model_ *larder_raylib_loading_model_(void)
{
    static LARDER_RAYLIB_PER_THREAD_ larder_raylib_model_ model;
    return &model;
}

static inline void larder_raylib_end_model_(void)
{
    MemFree(larder_raylib_loading_model_()->materials);
    larder_raylib_loading_model_()->materials = NULL;
}

/* The rest of the next line that starts with this word, or NULL. */
static inline char *larder_raylib_value_(char *text, const char *word)
{
    const size_t length = strlen(word);
    for (; *text != '\0'; text += strcspn(text, "\n")) {
        text += strspn(text, " \t\r\n");
        if (strncmp(text, word, length) == 0 && (text[length] == ' ' || text[length] == '\t')) {
            return text + length + 1;
        }
    }
    return NULL;
}

static inline bool larder_raylib_takes_texture_(char *materials, const char *name)
{
    static const char *const words[] = {"map_Kd", "map_Ks", "map_bump", "bump", "disp"};
    for (size_t i = 0; materials != NULL && i < sizeof words / sizeof *words; i++) {
        for (char *value = materials; (value = larder_raylib_value_(value, words[i])) != NULL;) {
            const size_t length = strcspn(value, "\r\n");
            if (length == strlen(name) && memcmp(value, name, length) == 0) {
                memset(value, ' ', length);
                return true;
            }
            value += length;
        }
    }
    return false;
}

static inline bool larder_raylib_real_path(const char *name, larder_path *path);

static inline char *larder_raylib_begin_model_(const char *name, char *text)
{
    char *library = larder_raylib_value_(text, "mtllib");
    if (library == NULL) {
        return text;
    }
    library += strspn(library, " \t");
    const int length = (int)strcspn(library, "\r\n");
    larder_raylib_model_ *const model = larder_raylib_loading_model_();
    (void)snprintf(model->directory, sizeof model->directory, "%.*s",
                   (int)(GetFileName(name) - name), name);
    char beside[2 * LARDER_MAX_FULL_PATH];
    (void)snprintf(beside, sizeof beside, "%s%.*s", model->directory, length, library);

    larder_path real;
    larder_bytes changed;
    if (!larder_raylib_real_path(beside, &real) ||
        !larder_raylib_grow_(&changed, strlen(text) + real.length)) {
        return text;
    }
    (void)snprintf(changed.data, changed.size + 1, "%.*s%s%s", (int)(library - text), text,
                   real.text, library + length + (library[length] == '\r'));
    MemFree(text);
    model->materials = larder_raylib_read_disk_(real.text).data;
    return changed.data;
}

/* ---- raylib's callbacks ---------------------------------------------------------------------- */

static inline unsigned char *larder_raylib_load_data_(const char *name, int *size)
{
    larder_raylib_model_ *const model = larder_raylib_loading_model_();
    char beside[2 * LARDER_MAX_FULL_PATH];
    if (larder_raylib_takes_texture_(model->materials, name)) {
        (void)snprintf(beside, sizeof beside, "%s%s", model->directory, name + strspn(name, " \t"));
        name = beside;
    } else {
        larder_raylib_end_model_();
    }
    bool is_asset = false;
    const larder_bytes bytes = larder_raylib_read_(name, &is_asset);
    *size = (int)bytes.size;
    return (unsigned char *)bytes.data;
}

static inline char *larder_raylib_load_text_(const char *name)
{
    larder_raylib_end_model_();
    bool is_asset = false;
    char *const text = larder_raylib_read_(name, &is_asset).data;
#ifdef _WIN32 /* as a file in text mode is read there */
    for (char *from = text, *to = text; from != NULL && (*to = *from++) != '\0';) {
        to += *to != '\r' || *from != '\n';
    }
#endif
    return text != NULL && is_asset && IsFileExtension(name, ".obj")
               ? larder_raylib_begin_model_(name, text)
               : text;
}

#if RAYLIB_VERSION_MAJOR < 6
#define LARDER_RAYLIB_CONST_
#else
#define LARDER_RAYLIB_CONST_ const
#endif

static inline bool larder_raylib_save_text_(const char *name, LARDER_RAYLIB_CONST_ char *text)
{
    return larder_raylib_save_(name, "w", text, strlen(text));
}

static inline bool larder_raylib_save_data_(const char *name, void *data, int size)
{
    return size >= 0 && larder_raylib_save_(name, "wb", data, (size_t)size);
}

/* ---- Starting and ending --------------------------------------------------------------------- */

/* Gives raylib the disk back. Unload music first. A game that is about to exit need not call it. */
static inline void larder_raylib_close(void)
{
    SetLoadFileDataCallback(NULL);
    SetLoadFileTextCallback(NULL);
    SetSaveFileDataCallback(NULL);
    SetSaveFileTextCallback(NULL);
    larder_raylib_end_model_();
    for (larder_raylib_song_ *song; (song = larder_raylib_.songs) != NULL; MemFree(song)) {
        larder_raylib_.songs = song->next;
        MemFree(song->data);
    }
    larder_close(larder_raylib_.owns_context ? larder_raylib_.context : NULL);
    memset(&larder_raylib_, 0, sizeof larder_raylib_);
}

/* For a context that the game has opened, and closes after larder_raylib_close. `folder` is what
 * the game's names start with, such as "resources", or "" if they are the assets' own. */
static inline void larder_raylib_install(larder_context *context, const char *folder)
{
    larder_raylib_close();
    larder_raylib_.context = context;
    larder_raylib_tidy_(folder, larder_raylib_.folder);
    char *const end = strchr(larder_raylib_.folder, '\0');
    if (end > larder_raylib_.folder && end[-1] != '/') {
        memcpy(end, "/", 2);
    }
    SetLoadFileDataCallback(larder_raylib_load_data_);
    SetLoadFileTextCallback(larder_raylib_load_text_);
    /* Its data gained a `const` after 6.0, which no version macro tells. */
    SetSaveFileDataCallback((SaveFileDataCallback)(void (*)(void))larder_raylib_save_data_);
    SetSaveFileTextCallback(larder_raylib_save_text_);
}

/* Opens a context, mounts the pack from beside the program, and installs them. The result is for
 * mods, patches and the like. If it is NULL, raylib goes on reading the disk. */
static inline larder_context *larder_raylib_open(const char *pack, const char *folder)
{
    larder_options options;
    memset(&options, 0, sizeof options);
    options.live = LARDER_LIVE_OFF; /* raylib's idea of the disk is the working directory */
#ifdef __EMSCRIPTEN__
    options.cache_directory = "/tmp/larder";
#endif
    larder_context *context = NULL;
    larder_error error;
    if (!larder_raylib_check_(larder_open(&options, &context, &error), &error) ||
        !larder_raylib_check_(larder_mount(context, pack, NULL, NULL, &error), &error)) {
        larder_close(context);
        return NULL;
    }
    larder_raylib_install(context, folder);
    larder_raylib_.owns_context = true;
    return context;
}

/* ---- In place of raylib's calls that go straight to the disk --------------------------------- */

/* For FileExists, which is also true of a directory. */
static inline bool larder_raylib_file_exists(const char *name)
{
    larder_path asset;
    return FileExists(name) || (larder_raylib_name_(name, &asset) &&
                                (larder_exists(larder_raylib_.context, asset.text, NULL) ||
                                 larder_is_directory(larder_raylib_.context, asset.text, NULL)));
}

static inline bool larder_raylib_directory_exists(const char *name)
{
    larder_path asset;
    return DirectoryExists(name) || (larder_raylib_name_(name, &asset) &&
                                     larder_is_directory(larder_raylib_.context, asset.text, NULL));
}

/* For any other call or library that opens a file itself: the path of a copy on the disk, or of the
 * file if it is no asset. For a directory, the copy holds its files under their own names. */
static inline bool larder_raylib_real_path(const char *name, larder_path *path)
{
    larder_path directory;
    larder_asset asset;
    larder_error error;
    larder_context *const context = larder_raylib_.context;
    larder_status status = LARDER_NOT_FOUND;
    if (larder_raylib_name_(name, &directory)) {
        const larder_ticket ticket = larder_pin(context);
        status = larder_raylib_find_(name, &asset, &error);
        if (status == LARDER_OK) {
            status = larder_real_path(context, &asset, path, &error);
        } else if (larder_is_directory(context, directory.text, NULL)) {
            status = larder_real_directory(context, directory.text, path, &error);
        }
        larder_unpin(context, ticket);
    }
    if (status != LARDER_NOT_FOUND) {
        return larder_raylib_check_(status, &error);
    }
    path->length = strlen(name) < sizeof path->text ? strlen(name) : 0;
    memcpy(path->text, name, path->length);
    path->text[path->length] = '\0';
    return FileExists(path->text);
}

static inline bool larder_raylib_lists_(const larder_entry *entry, const char *filter, bool deep)
{
    const bool is_directory = entry->kind == LARDER_DIRECTORY;
    if (filter == NULL) {
        return !is_directory || (!deep && RAYLIB_VERSION_MAJOR < 6);
    }
    return strstr(filter, "*.*") != NULL ||
           (is_directory
                ? strstr(filter, "DIR") != NULL
                : strstr(filter, "FILES*") != NULL || IsFileExtension(entry->name, filter));
}

/* For LoadDirectoryFilesEx, and with "*.*" and false for LoadDirectoryFiles. It lists the assets,
 * and what else the disk has there. Give the list to UnloadDirectoryFiles. */
static inline FilePathList larder_raylib_list(const char *directory, const char *filter, bool deep)
{
    FilePathList list;
    memset(&list, 0, sizeof list);
    if (DirectoryExists(directory)) {
        const bool is_all = filter != NULL && strcmp(filter, "*.*") == 0 && !deep;
        list =
            is_all ? LoadDirectoryFiles(directory) : LoadDirectoryFilesEx(directory, filter, deep);
    }
    larder_path name;
    larder_listing assets;
    if (!larder_raylib_name_(directory, &name) ||
        (deep ? larder_walk : larder_list)(larder_raylib_.context, name.text, &assets, NULL) !=
            LARDER_OK) {
        return list;
    }
#if RAYLIB_VERSION_MAJOR < 6
    for (; list.capacity > list.count; list.capacity--) {
        MemFree(list.paths[list.capacity - 1]);
    }
#endif
    char **const paths = (char **)MemRealloc(
        list.paths, (unsigned)((list.count + assets.count + 1) * sizeof *paths));
    list.paths = paths != NULL ? paths : list.paths;
    for (size_t i = 0; paths != NULL && i < assets.count; i++) {
        const int length =
            snprintf(name.text, sizeof name.text, "%s/%s", directory, assets.entries[i].name);
        larder_bytes path;
        if (larder_raylib_lists_(&assets.entries[i], filter, deep) && !FileExists(name.text) &&
            larder_raylib_grow_(&path, (size_t)length)) {
            (void)snprintf(path.data, path.size + 1, "%s", name.text);
            paths[list.count++] = path.data;
        }
    }
#if RAYLIB_VERSION_MAJOR < 6
    list.capacity = list.count;
#endif
    larder_free(larder_raylib_.context, assets.entries);
    return list;
}

/* For LoadMusicStream. The file stays in memory, once however many streams play it, until
 * larder_raylib_unload_music of its only stream. Call these two from one thread. */
static inline Music larder_raylib_load_music(const char *name)
{
    if (larder_raylib_.context == NULL) {
        return LoadMusicStream(name);
    }
    larder_asset asset;
    larder_hash contents;
    const larder_ticket ticket = larder_pin(larder_raylib_.context);
    const bool is_asset =
        larder_raylib_find_(name, &asset, NULL) == LARDER_OK &&
        larder_content_hash(larder_raylib_.context, &asset, &contents, NULL) == LARDER_OK;
    larder_unpin(larder_raylib_.context, ticket);

    larder_raylib_song_ *song = larder_raylib_.songs;
    while (is_asset && song != NULL && memcmp(&song->contents, &contents, sizeof contents) != 0) {
        song = song->next;
    }
    const bool is_new = song == NULL;
    if (!is_asset || (is_new && (song = (larder_raylib_song_ *)MemAlloc(sizeof *song)) == NULL)) {
        return LoadMusicStream(name);
    }
    if (is_new) {
        song->contents = contents;
        song->data = larder_raylib_load_data_(name, &song->size);
        if (song->data == NULL) {
            MemFree(song);
            return LoadMusicStream(name);
        }
        song->next = larder_raylib_.songs;
        larder_raylib_.songs = song;
    }
    const Music music = LoadMusicStreamFromMemory(GetFileExtension(name), song->data, song->size);
    song->stream = is_new ? music.ctxData : NULL;
    return music;
}

/* For UnloadMusicStream, which also works, but keeps the file in memory. */
static inline void larder_raylib_unload_music(Music music)
{
    larder_raylib_song_ **link = &larder_raylib_.songs;
    while (*link != NULL && (music.ctxData == NULL || (*link)->stream != music.ctxData)) {
        link = &(*link)->next;
    }
    UnloadMusicStream(music);
    larder_raylib_song_ *const song = *link;
    if (song != NULL) {
        *link = song->next;
        MemFree(song->data);
        MemFree(song);
    }
}

#ifdef __cplusplus
}
#endif

#endif
