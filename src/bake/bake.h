/* Runs a scene frame by frame, and gives its model the motion as an animation. */
#ifndef SN_BAKE_BAKE_H
#define SN_BAKE_BAKE_H

#include "bake/report/record.h"
#include "bake/scene.h"
#include "io/recording.h"

typedef struct Bake {
    Scene *scene;
    bool keep_outcomes;
    void (*progress)(void *context, double share); /* optional */
    void *context;
    SinewRecording *recording; /* this and the record are its results */
    Record record;
} Bake;

/* End the bake even when this fails. */
bool sn_bake_run(Bake *bake, SinewError *error);
/* Writes the model with the animation, and with the ground if the shot asks. */
bool sn_bake_save(const Bake *bake, const char *output, SinewError *error);
void sn_bake_end(Bake *bake);

#endif
