/* Reading files, and keeping a model to its own folder. Paths and bytes live in the arena that is given. */
#ifndef SN_IO_FILES_H
#define SN_IO_FILES_H

#include "io/model.h"

/* The whole file, followed by a zero byte. The message does not name it. */
bool sn_read_file(const char *path, size_t limit, Arena *arena, Bytes *bytes, SinewError *error);
/* The absolute folder that a path is in, without links. The file need not exist. */
const char *sn_folder_of(const char *path, Arena *arena, SinewError *error);
/* The absolute path of a file that a model in `folder` names, with "." and ".." worked out. */
char *sn_join_path(const char *folder, const char *name, Arena *arena);
/* The way from an absolute folder to an absolute path. */
char *sn_relative_path(const char *folder, const char *path, Arena *arena);
/* Reads a file that a model names, if the model may. */
bool sn_read_companion(const SinewModel *model, const char *name, size_t limit, Arena *arena, Bytes *bytes,
                       SinewError *error);

#endif
