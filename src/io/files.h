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
/* Records that a model which is being loaded needs that file. */
bool sn_note_companion(SinewModel *model, const char *name, SinewError *error);
/* Takes over the record of another model, which is to be closed before anything is written. */
bool sn_adopt_companions(SinewModel *model, const SinewModel *other, SinewError *error);
/* Refuses an output path that is one of those files. The model may be NULL. */
bool sn_spare_companions(const SinewModel *model, const char *path, SinewError *error);
/* Whether two paths lead to one file, or are equal. */
bool sn_same_file(const char *a, const char *b);

#endif
