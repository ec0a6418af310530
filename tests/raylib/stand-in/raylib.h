/* As much of raylib as the adapter and its tests call. The build sets RAYLIB_VERSION_MAJOR. */
#ifndef LARDER_TESTS_STAND_IN_RAYLIB_H
#define LARDER_TESTS_STAND_IN_RAYLIB_H

#include <stdbool.h>

enum { LOG_WARNING = 4, MATERIAL_MAP_DIFFUSE = 0 };

typedef struct FilePathList {
#if RAYLIB_VERSION_MAJOR < 6
    unsigned capacity;
#endif
    unsigned count;
    char **paths;
} FilePathList;

typedef struct Music {
    unsigned frameCount;
    void *ctxData;
} Music;

typedef struct Texture2D {
    int width;
} Texture2D;

typedef struct Material {
    struct {
        Texture2D texture;
    } maps[1];
} Material;

typedef struct Model {
    int materialCount;
    Material materials[4];
} Model;

typedef unsigned char *(*LoadFileDataCallback)(const char *name, int *size);
typedef char *(*LoadFileTextCallback)(const char *name);
typedef bool (*SaveFileDataCallback)(const char *name, void *data, int size);
#if RAYLIB_VERSION_MAJOR < 6
typedef bool (*SaveFileTextCallback)(const char *name, char *text);
#else
typedef bool (*SaveFileTextCallback)(const char *name, const char *text);
#endif

void SetLoadFileDataCallback(LoadFileDataCallback callback);
void SetLoadFileTextCallback(LoadFileTextCallback callback);
void SetSaveFileDataCallback(SaveFileDataCallback callback);
void SetSaveFileTextCallback(SaveFileTextCallback callback);

void InitWindow(int width, int height, const char *title);
void InitAudioDevice(void);
void TraceLog(int level, const char *format, ...);
void *MemAlloc(unsigned size);
void *MemRealloc(void *memory, unsigned size);
void MemFree(void *memory);

/* These go through the callbacks. */
char *LoadFileText(const char *name);
bool SaveFileText(const char *name, char *text);
bool SaveFileData(const char *name, void *data, int size);
Texture2D LoadTexture(const char *name);
Model LoadModel(const char *name);
void UnloadModel(Model model);

/* These go to the disk. */
bool ChangeDirectory(const char *path);
bool FileExists(const char *path);
bool DirectoryExists(const char *path);
FilePathList LoadDirectoryFiles(const char *path);
FilePathList LoadDirectoryFilesEx(const char *path, const char *filter, bool deep);
void UnloadDirectoryFiles(FilePathList list);
Music LoadMusicStream(const char *path);

Music LoadMusicStreamFromMemory(const char *type, const unsigned char *data, int size);
void UpdateMusicStream(Music music);
void UnloadMusicStream(Music music);

const char *GetFileName(const char *path);
const char *GetFileExtension(const char *path);
bool IsFileExtension(const char *path, const char *extensions);

#endif
