#define _POSIX_C_SOURCE 200809L

#include "cli/terminal.h"

#include "base/error.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define BAR "##############################"

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

Progress sn_progress_begin(void) {
    return (Progress){.enabled = isatty(STDERR_FILENO), .next = now() + 0.4};
}

void sn_progress_show(void *context, double share) {
    Progress *progress = context;
    if (!progress->enabled || now() < progress->next)
        return;
    progress->next = now() + 0.1;
    progress->shown = true;
    int width = (int)strlen(BAR);
    fprintf(stderr, "\rBaking [%-*.*s] %3d%%", width, (int)(share * width), BAR, (int)(100 * share));
}

void sn_progress_end(Progress *progress) {
    if (progress->shown)
        fprintf(stderr, "\r%*s\r", (int)strlen("Baking [" BAR "] 100%"), "");
    progress->shown = false;
}

void sn_hold_interrupts(bool hold) {
    /* A file-size limit then fails the write, as a full disk does, instead of ending the program. */
    signal(SIGXFSZ, SIG_IGN);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    sigprocmask(hold ? SIG_BLOCK : SIG_UNBLOCK, &signals, NULL);
}

bool sn_check_writable(const char *path, SinewError *error) {
    struct stat status;
    if (strcmp(path, "-") == 0)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "\"-\" is not a file, and this is not written to standard output; give a file's name");
    if (stat(path, &status) == 0)
        return !S_ISDIR(status.st_mode) ||
               sn_fail(error, SINEW_ERROR_FILE, "%s: this is a folder; name a file to write in it", path);
    const char *slash = strrchr(path, '/');
    char *folder = slash ? strndup(path, (size_t)(slash + 1 - path)) : strdup(".");
    if (!folder)
        return sn_fail_memory(error);
    bool writable = access(folder, W_OK | X_OK) == 0;
    if (!writable)
        sn_fail(error, SINEW_ERROR_FILE, "%s: cannot write in %s: %s; %s", path, folder, strerror(errno),
                errno == ENOENT ? "make the folder first" : "choose another folder");
    free(folder);
    return writable;
}
