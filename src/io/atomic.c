#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "io/atomic.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_TRIES = 1000 };

static bool fail_to_write(const AtomicFile *file, int cause, SinewError *error) {
    const char *cure = cause == ENOENT   ? "; create its folder first"
                       : cause == ENOSPC ? "; free some space"
                                         : "";
    return sn_fail(error, SINEW_ERROR_FILE, "%s: cannot be written: %s%s", file->name, strerror(cause), cure);
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Gives the temporary name to an open file that has none, or else to a new file, and returns that file. */
static int take_name(AtomicFile *file, int nameless) {
    char self[40];
    snprintf(self, sizeof self, "/proc/self/fd/%d", nameless);
    for (int try = 0; try < NAME_TRIES; try++) {
        snprintf(file->temporary, sizeof file->temporary, "%.*s.sinew-%ld-%d.tmp",
                 folder_length(file->target), file->target, (long)getpid(), try);
        int result = nameless >= 0 ? linkat(AT_FDCWD, self, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW)
                                   : open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (result >= 0)
            return nameless >= 0 ? nameless : result;
        if (errno != EEXIST)
            break;
    }
    file->temporary[0] = 0;
    return -1;
}

/* Where it can, the file has no name until it is whole, so that even a killed process leaves nothing. */
static int open_temporary(AtomicFile *file) {
#ifdef O_TMPFILE
    char folder[SN_MAX_PATH + 2];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(file->target), file->target);
    int descriptor =
        access("/proc/self/fd", X_OK) == 0 ? open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666) : -1;
    file->nameless = descriptor >= 0;
    if (file->nameless)
        return descriptor;
#endif
    return take_name(file, -1);
}

bool sn_atomic_open(AtomicFile *file, const char *path, SinewError *error) {
    *file = (AtomicFile){.name = path};
    struct stat old;
    char real[PATH_MAX];
    bool exists = stat(path, &old) == 0;
    /* A link keeps pointing at its file; a pipe or a device cannot be replaced. */
    const char *target = exists && realpath(path, real) ? real : path;
    file->direct = exists && !S_ISREG(old.st_mode);
    if (strlen(target) >= sizeof file->target)
        return fail_to_write(file, ENAMETOOLONG, error);
    memcpy(file->target, target, strlen(target) + 1);
    if (exists && access(path, W_OK) != 0)
        return fail_to_write(file, errno, error);
    int descriptor = file->direct ? open(path, O_WRONLY | O_CLOEXEC) : open_temporary(file);
    if (descriptor < 0)
        return fail_to_write(file, errno, error);
    if (exists && !file->direct)
        fchmod(descriptor, old.st_mode & 0777);
    file->stream = fdopen(descriptor, "wb");
    if (file->stream)
        return true;
    close(descriptor);
    sn_atomic_abandon(file);
    return sn_fail_memory(error);
}

void sn_atomic_abandon(AtomicFile *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary[0])
        unlink(file->temporary);
    file->stream = NULL;
    file->temporary[0] = 0;
}

/* Whether a signal that will end the program is being held back until the write is over. */
static bool is_interrupted(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t pending;
    struct sigaction action;
    for (size_t i = 0; i < sizeof signals / sizeof *signals && sigpending(&pending) == 0; i++) {
        if (sigismember(&pending, signals[i]) == 1 && sigaction(signals[i], NULL, &action) == 0 &&
            action.sa_handler == SIG_DFL) {
            errno = EINTR;
            return true;
        }
    }
    return false;
}

bool sn_atomic_commit(AtomicFile *file, SinewError *error) {
    int descriptor = fileno(file->stream);
    bool done = fflush(file->stream) == 0 && !ferror(file->stream);
    if (!file->direct) {
        done = done && (fsync(descriptor) == 0 || errno == EINVAL) && !is_interrupted() &&
               (!file->nameless || take_name(file, descriptor) >= 0) &&
               rename(file->temporary, file->target) == 0;
    }
    int cause = errno ? errno : EIO;
    if (done)
        file->temporary[0] = 0;
    sn_atomic_abandon(file);
    return done || fail_to_write(file, cause, error);
}

bool sn_write_file(const char *path, const void *data, size_t size, SinewError *error) {
    AtomicFile file;
    if (!sn_atomic_open(&file, path, error))
        return false;
    fwrite(data, 1, size, file.stream);
    return sn_atomic_commit(&file, error);
}
