/* Debug shapes, all made of lines so that any host can draw them. Positions are in model space. */
#ifndef SN_PROCESSOR_DRAW_H
#define SN_PROCESSOR_DRAW_H

#include "processor/processor.h"

struct Drawing {
    const SinewCharacter *character;
    const Processor *processor;
    const void *setup, *settings, *state;
    const Matrix *model; /* the solved pose, by joint */
    SinewDrawLine *line;
    void *context;
};

void sn_draw_line(const Drawing *drawing, Vec3 from, Vec3 to, SinewLineKind kind);
void sn_draw_cross(const Drawing *drawing, Vec3 centre, float radius, SinewLineKind kind);
/* Sweeps `start`, an offset from the centre, about a unit axis by `angle` radians. */
void sn_draw_arc(const Drawing *drawing, Vec3 centre, Vec3 axis, Vec3 start, float angle, SinewLineKind kind);
void sn_draw_circle(const Drawing *drawing, Vec3 centre, Vec3 axis, float radius, SinewLineKind kind);
void sn_draw_sphere(const Drawing *drawing, Vec3 centre, float radius, SinewLineKind kind);
/* Where a target is; false when it is not set. */
bool sn_drawing_target(const Drawing *drawing, TargetRef target, Vec3 *position);

#endif
