/* What the command needs of the operating system beyond files. */
#ifndef SN_CLI_TERMINAL_H
#define SN_CLI_TERMINAL_H

#include <sinew/base.h>

/* A line on standard error, shown only on a terminal and only once the work has taken a while. */
typedef struct Progress {
    bool enabled, shown;
    double next; /* the clock's time at which to draw it */
} Progress;

Progress sn_progress_begin(void);
void sn_progress_show(void *progress, double share);
void sn_progress_end(Progress *progress);

/* While they are held, an interrupt waits, so that a write is given up without leaving its temporary file. */
void sn_hold_interrupts(bool hold);

/* Whether a file could be made at that path. */
bool sn_check_writable(const char *path, SinewError *error);

#endif
