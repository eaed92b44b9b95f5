#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier) */
#include "io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_read(SinewError *error) {
    if (errno == ENOENT)
        return sn_fail(error, SINEW_ERROR_FILE, "no such file; check its path");
    return sn_fail(error, SINEW_ERROR_FILE, "cannot be read: %s", strerror(errno));
}

/* For a path that was typed, and so may not be what was meant. */
static bool fail_to_open(const char *path, SinewError *error) {
    if (errno == ENOENT && strstr(path, "://"))
        return sn_fail(error, SINEW_ERROR_FILE, "Sinew opens no network address; download the file first");
    if (errno == ENOENT && strpbrk(path, "\b\f\n\r\t"))
        return sn_fail(error, SINEW_ERROR_FILE,
                       "no such file; in JSON, write each \\ of a path as / or \\\\");
    return fail_to_read(error);
}

static bool fail_too_large(size_t limit, SinewError *error) {
    return sn_fail(error, SINEW_ERROR_LIMIT, "larger than the limit of %zu bytes", limit);
}

/* A pipe does not tell its size, so the room grows as it fills. */
static bool read_all(int file, size_t expected, size_t limit, Arena *arena, Bytes *bytes, SinewError *error) {
    uint8_t *data = NULL;
    size_t size = 0, room = 0;
    for (;;) {
        if (size > limit)
            return fail_too_large(limit, error);
        if (size == room) {
            room = room ? 2 * room + 65536 : expected + 1;
            uint8_t *larger = SN_NEW(arena, uint8_t, room);
            if (!larger)
                return sn_fail_memory(error);
            data = size ? memcpy(larger, data, size) : larger;
        }
        ssize_t got = read(file, data + size, room - size);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return fail_to_read(error);
        size += got > 0 ? (size_t)got : 0;
    }
    *bytes = (Bytes){data, size};
    return true;
}

static bool read_path(const char *path, bool pipes, size_t limit, Arena *arena, Bytes *bytes,
                      SinewError *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_to_open(path, error);
    if (S_ISDIR(status.st_mode))
        return sn_fail(error, SINEW_ERROR_FILE, "this is a folder; name a file in it");
    if (!S_ISREG(status.st_mode) && !(pipes && S_ISFIFO(status.st_mode)))
        return sn_fail(error, SINEW_ERROR_FILE, "this is not an ordinary file");
    if ((uintmax_t)status.st_size > limit)
        return fail_too_large(limit, error);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_to_read(error);
    bool done = read_all(file, (size_t)status.st_size, limit, arena, bytes, error);
    close(file);
    return done;
}

bool sn_read_file(const char *path, size_t limit, Arena *arena, Bytes *bytes, SinewError *error) {
    return read_path(path, true, limit, arena, bytes, error);
}

const char *sn_folder_of(const char *path, Arena *arena, SinewError *error) {
    const char *slash = strrchr(path, '/');
    const char *folder = slash ? sn_arena_text(arena, path, (size_t)(slash - path) + 1) : ".";
    char real[PATH_MAX];
    if (folder && !realpath(folder, real)) {
        sn_fail(error, SINEW_ERROR_FILE, "its folder cannot be used: %s", strerror(errno));
        return NULL;
    }
    folder = folder ? sn_arena_text(arena, real, strlen(real)) : NULL;
    if (!folder)
        sn_fail_memory(error);
    return folder;
}

/* Adds each part of `parts` to a path of `length` bytes, and returns the new length. */
static size_t add_parts(char *path, size_t length, const char *parts, const char *separators) {
    while (*parts) {
        size_t part = strcspn(parts, separators);
        if (part == 2 && parts[0] == '.' && parts[1] == '.') {
            while (length > 0 && path[--length] != '/')
                continue;
        } else if (part > 1 || (part == 1 && parts[0] != '.')) {
            path[length++] = '/';
            memcpy(path + length, parts, part);
            length += part;
        }
        parts += part + (parts[part] != 0);
    }
    return length;
}

char *sn_join_path(const char *folder, const char *name, Arena *arena) {
    char *path = SN_NEW(arena, char, strlen(folder) + strlen(name) + 3);
    if (!path)
        return NULL;
    size_t length = name[0] == '/' ? 0 : add_parts(path, 0, folder, "/");
    /* Exporters on Windows write backslashes. */
    path[add_parts(path, length, name, "/\\")] = 0;
    return path;
}

static bool is_within(const char *folder, size_t length, const char *path) {
    return strncmp(folder, path, length) == 0 && path[length] == '/';
}

static size_t folder_length(const char *folder) {
    return strcmp(folder, "/") == 0 ? 0 : strlen(folder);
}

char *sn_relative_path(const char *folder, const char *path, Arena *arena) {
    size_t shared = folder_length(folder), steps = 0;
    for (; shared > 0 && !is_within(folder, shared, path); steps++) {
        while (folder[--shared] != '/')
            continue;
    }
    const char *rest = path + shared + (path[shared] == '/');
    char *relative = SN_NEW(arena, char, 3 * steps + strlen(rest) + 1);
    if (!relative)
        return NULL;
    for (size_t i = 0; i < 3 * steps; i++)
        relative[i] = i % 3 == 2 ? '/' : '.';
    memcpy(relative + 3 * steps, rest, strlen(rest) + 1);
    return relative;
}

bool sn_read_companion(const SinewModel *model, const char *name, size_t limit, Arena *arena, Bytes *bytes,
                       SinewError *error) {
    if (!model->folder)
        return sn_fail(error, SINEW_ERROR_FILE, "a model in memory cannot use other files; embed them in it");
    const char *path = sn_join_path(model->folder, name, arena);
    if (!path)
        return sn_fail_memory(error);
    /* The name is judged before the disk is asked, so that the answer tells nothing of what is outside. */
    size_t length = folder_length(model->folder);
    bool confined = !model->options.allow_outside_files;
    bool outside = confined && !is_within(model->folder, length, path);
    char real[PATH_MAX];
    if (!outside && !realpath(path, real))
        return errno == ENOENT ? sn_fail(error, SINEW_ERROR_FILE, "no such file; keep it with the model")
                               : fail_to_read(error);
    if (outside || (confined && !is_within(model->folder, length, real)))
        return sn_fail(error, SINEW_ERROR_FILE,
                       "it is outside the model's folder; move it there, or pass --allow-outside-files");
    return read_path(real, false, limit, arena, bytes, error);
}

static bool list_companion(SinewModel *model, Companion companion, SinewError *error) {
    Companion *all =
        sn_arena_grow(&model->arena, model->companions, (size_t)model->companion_count, sizeof companion);
    if (!all || !companion.path || !companion.owner)
        return sn_fail_memory(error);
    model->companions = all;
    all[model->companion_count++] = companion;
    return true;
}

bool sn_note_companion(SinewModel *model, const char *name, SinewError *error) {
    return !model->folder ||
           list_companion(model, (Companion){sn_join_path(model->folder, name, &model->arena), model->name},
                          error);
}

bool sn_adopt_companions(SinewModel *model, const SinewModel *other, SinewError *error) {
    const char *owner = sn_arena_text(&model->arena, other->name, strlen(other->name));
    for (int i = 0; i < other->companion_count; i++) {
        const char *path = other->companions[i].path;
        if (!list_companion(model, (Companion){sn_arena_text(&model->arena, path, strlen(path)), owner},
                            error))
            return false;
    }
    return owner || sn_fail_memory(error);
}

bool sn_spare_companions(const SinewModel *model, const char *path, SinewError *error) {
    for (int i = 0; model && i < model->companion_count; i++)
        if (sn_same_file(path, model->companions[i].path))
            return sn_fail(error, SINEW_ERROR_INPUT,
                           "writing %s would overwrite a buffer or texture of %s; choose another name", path,
                           model->companions[i].owner);
    return true;
}

bool sn_same_file(const char *a, const char *b) {
    struct stat first, second;
    return strcmp(a, b) == 0 || (stat(a, &first) == 0 && stat(b, &second) == 0 &&
                                 first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}
