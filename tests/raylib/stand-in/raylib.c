/* Reaches files by the routes that raylib 5.5 and 6.0 were seen to take, and decodes nothing. */
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include "raylib.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_SIZE = 4096, LIST_CAPACITY = 16, PNG_WIDTH_END = 20, WAV_HEADER_SIZE = 44 };

static LoadFileDataCallback load_data;
static LoadFileTextCallback load_text;
static SaveFileDataCallback save_data;
static SaveFileTextCallback save_text;

void SetLoadFileDataCallback(LoadFileDataCallback callback)
{
    load_data = callback;
}

void SetLoadFileTextCallback(LoadFileTextCallback callback)
{
    load_text = callback;
}

void SetSaveFileDataCallback(SaveFileDataCallback callback)
{
    save_data = callback;
}

void SetSaveFileTextCallback(SaveFileTextCallback callback)
{
    save_text = callback;
}

void InitWindow(int width, int height, const char *title)
{
    (void)width, (void)height, (void)title;
}

void InitAudioDevice(void)
{
}

void TraceLog(int level, const char *format, ...)
{
    (void)level, (void)format;
}

void *MemAlloc(unsigned size)
{
    return calloc(size, 1);
}

void *MemRealloc(void *memory, unsigned size)
{
    return realloc(memory, size);
}

void MemFree(void *memory)
{
    free(memory);
}

char *LoadFileText(const char *name)
{
    return load_text != NULL ? load_text(name) : NULL;
}

bool SaveFileText(const char *name, char *text)
{
    return save_text(name, text);
}

bool SaveFileData(const char *name, void *data, int size)
{
    return save_data(name, data, size);
}

Texture2D LoadTexture(const char *name)
{
    int size = 0;
    unsigned char *const data = load_data(name, &size);
    const Texture2D texture = {size >= PNG_WIDTH_END ? data[PNG_WIDTH_END - 1] : 0};
    free(data);
    return texture;
}

static void load_materials(const char *path, Model *model)
{
    FILE *const file = fopen(path, "r");
    char line[PATH_SIZE];
    while (file != NULL && fgets(line, sizeof line, file) != NULL) {
        line[strcspn(line, "\r\n")] = '\0';
        const char *const words = line + strspn(line, " \t");
        if (strncmp(words, "map_Kd ", strlen("map_Kd ")) == 0) {
            model->materials[model->materialCount++].maps[0].texture =
                LoadTexture(words + strlen("map_Kd "));
        }
    }
    if (file != NULL) {
        (void)fclose(file);
    }
}

Model LoadModel(const char *name)
{
    Model model = {0};
    char *const text = LoadFileText(name);
    char *const library = text != NULL ? strstr(text, "mtllib ") : NULL;
    char before[PATH_SIZE];
    char directory[PATH_SIZE];
    if (library != NULL && getcwd(before, sizeof before) != NULL) {
        (void)snprintf(directory, sizeof directory, "%.*s.", (int)(GetFileName(name) - name), name);
        (void)ChangeDirectory(directory); /* It goes on without. */
        library[strcspn(library, "\n")] = '\0';
        load_materials(library + strlen("mtllib "), &model);
        (void)ChangeDirectory(before);
    }
    free(text);
    return model;
}

void UnloadModel(Model model)
{
    (void)model;
}

bool ChangeDirectory(const char *path)
{
    return chdir(path) == 0;
}

bool FileExists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool DirectoryExists(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

FilePathList LoadDirectoryFiles(const char *path)
{
    return LoadDirectoryFilesEx(path, NULL, false);
}

/* The tests' directories on the disk are flat. */
FilePathList LoadDirectoryFilesEx(const char *path, const char *filter, bool deep)
{
    (void)deep;
    FilePathList list = {.paths = calloc(LIST_CAPACITY, sizeof(char *))};
    DIR *const directory = opendir(path);
    if (list.paths == NULL || directory == NULL) {
        abort();
    }
    for (const struct dirent *entry; (entry = readdir(directory)) != NULL;) {
        if (entry->d_name[0] != '.' && (filter == NULL || IsFileExtension(entry->d_name, filter))) {
            list.paths[list.count] = MemAlloc(PATH_SIZE);
            (void)snprintf(list.paths[list.count++], PATH_SIZE, "%s/%s", path, entry->d_name);
        }
    }
    (void)closedir(directory);
#if RAYLIB_VERSION_MAJOR < 6
    for (list.capacity = list.count; list.capacity < LIST_CAPACITY; list.capacity++) {
        list.paths[list.capacity] = MemAlloc(PATH_SIZE);
    }
#endif
    return list;
}

void UnloadDirectoryFiles(FilePathList list)
{
#if RAYLIB_VERSION_MAJOR < 6
    list.count = list.capacity;
#endif
    for (unsigned i = 0; i < list.count; i++) {
        free(list.paths[i]);
    }
    free((void *)list.paths);
}

Music LoadMusicStream(const char *path)
{
    struct stat facts;
    const bool exists = stat(path, &facts) == 0;
    return (Music){exists ? (unsigned)(facts.st_size - WAV_HEADER_SIZE) / 2 : 0, NULL};
}

/* A stream keeps the pointer, and reads through it as it plays. */
Music LoadMusicStreamFromMemory(const char *type, const unsigned char *data, int size)
{
    (void)type;
    const unsigned char **const kept = MemAlloc(sizeof data);
    *kept = data;
    return (Music){(unsigned)(size - WAV_HEADER_SIZE) / 2, (void *)kept};
}

void UpdateMusicStream(Music music)
{
    if (memcmp(*(const unsigned char **)music.ctxData, "RIFF", strlen("RIFF")) != 0) {
        abort();
    }
}

void UnloadMusicStream(Music music)
{
    free(music.ctxData);
}

const char *GetFileName(const char *path)
{
    const char *const slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

const char *GetFileExtension(const char *path)
{
    return strrchr(path, '.');
}

bool IsFileExtension(const char *path, const char *extensions)
{
    const char *const extension = GetFileExtension(path);
    return extension != NULL && strstr(extensions, extension) != NULL;
}
