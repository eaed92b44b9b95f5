/* A shot's directed footfalls. */
#ifndef SN_BAKE_SHOT_FOOTFALLS_H
#define SN_BAKE_SHOT_FOOTFALLS_H

#include "text/value.h"

#include <sinew/walker.h>

typedef struct Footfall {
    const Value *source;
    int leg;
    double time;
    SinewPoint position;
} Footfall;

/* One leg's, in order of time. */
typedef struct LegFootfalls {
    const Footfall *next, *end;
} LegFootfalls;

typedef struct Footfalls {
    int leg_count; /* 0 when there are none */
    LegFootfalls *legs;
    double end; /* the time of the last */
} Footfalls;

/* `given` is the shot's "footfalls", or NULL; `walker` is -1 when the rig has none. */
bool sn_footfalls_read(Footfalls *footfalls, const Value *given, const SinewCharacter *character, int walker,
                       Arena *arena, SinewError *error);
/* Gives each leg its next, before an update. `time` is that of the last one. */
bool sn_footfalls_direct(const Footfalls *footfalls, SinewCharacter *character, int walker, double time,
                         SinewError *error);
/* A leg's next, if its time has come; otherwise NULL. */
const Footfall *sn_footfall_due(const LegFootfalls *own, double time);

#endif
