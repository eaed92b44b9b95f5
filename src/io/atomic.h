/* Writing a file whole or not at all. Until the commit, whatever had its name is untouched. */
#ifndef SN_IO_ATOMIC_H
#define SN_IO_ATOMIC_H

#include <sinew/base.h>
#include <stdio.h>

enum { SN_MAX_PATH = 4096 };

typedef struct AtomicFile {
    FILE *stream; /* write to this freely: a failed write is reported by the commit */
    const char *name;
    char target[SN_MAX_PATH], temporary[SN_MAX_PATH + 64];
    bool nameless, direct;
} AtomicFile;

/* Messages name the file. `path` must last until the commit. */
bool sn_atomic_open(AtomicFile *file, const char *path, SinewError *error);
/* Either of these ends the writing. */
bool sn_atomic_commit(AtomicFile *file, SinewError *error);
void sn_atomic_abandon(AtomicFile *file);

/* All three steps at once. */
bool sn_write_file(const char *path, const void *data, size_t size, SinewError *error);

#endif
