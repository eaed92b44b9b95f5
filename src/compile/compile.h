/* The steps from a builder to a rig, after its sets and processors are read. */
#ifndef SN_COMPILE_COMPILE_H
#define SN_COMPILE_COMPILE_H

#include "processor/processor.h"

typedef struct Fault {
    const char *subject, *message;
    int place; /* how many sound processors come before it */
} Fault;

/* What a compilation went on past. It lives in the rig's arena. */
typedef struct Faults {
    int count;
    Fault *items;
    const char *cycle; /* the schedule's error, or NULL */
} Faults;

/* With `faults`, it leaves out what is broken, needs `error`, and gives a rig that is only fit to describe.
 */
SinewRig *sn_compile(const SinewBuilder *builder, const SinewSkeleton *skeleton, Faults *faults,
                     SinewError *error);
/* Notes a failure, and says whether the compilation can go on. */
bool sn_tolerate(SinewRig *rig, Faults *faults, const char *subject, const SinewError *error);

bool sn_read_soles(SinewRig *rig, const Value *soles, SinewError *error);
/* Reads the gates of the last set, whose processors start at `first_processor`, and lists its targets. */
bool sn_finish_set(SinewRig *rig, Set *set, int first_processor, SinewError *error);
/* Differs between rigs whose snapshots do not fit each other. `document` may be NULL. */
uint64_t sn_fingerprint(const Value *document, const SinewSkeleton *skeleton);
/* Orders the processors: by stage, depth, dependency, then list order. */
bool sn_schedule(SinewRig *rig, SinewError *error);
/* Places everything in a character's block, makes the initial block, and gives each setting its id. */
bool sn_lay_out(SinewRig *rig, SinewError *error);
/* Once the settings have their slots. */
bool sn_index_settings(SinewRig *rig, SinewError *error);

#endif
