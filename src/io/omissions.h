/* What a reader leaves out of a file, gathered into one warning. */
#ifndef SN_IO_OMISSIONS_H
#define SN_IO_OMISSIONS_H

#include "io/model.h"

#define OMITTED_WEIGHTS "skin weights after a vertex's heaviest four"
#define OMITTED_LINES "lines and points"

typedef struct Omissions {
    char text[320]; /* each is followed by ", " */
    bool overflowed;
} Omissions;

/* Each is listed once, however often it is met. */
void sn_omit(Omissions *omissions, const char *format, ...) SN_PRINTF(2);
void sn_warn_of_omissions(const SinewModel *model, const Omissions *omissions);

#endif
