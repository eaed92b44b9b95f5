/* One short move of the base over the ground, as the sweep and the lookout both make it. */
#include "locomotion/probe.h"

#define PIT_DEPTH 0.25f /* leg lengths: a sudden drop of more may be a hole that the feet can span */

/* The feet stand round a narrow pit, so the base does not go down it. */
static void span_pit(const Mover *mover, Vec3 from, Vec3 direction, Trace *trace) {
    float depth = v3_dot(v3_sub(from, trace->end.point), trace->up);
    for (int half = 1; half <= 2 && depth > PIT_DEPTH && mover->settings->max_gap > 0; half++) {
        Vec3 beyond =
            v3_add_scaled(trace->end.point, direction, mover->settings->max_gap * 0.5f * (float)half);
        RayHit rim = sn_probe(mover, probe_down(beyond, trace->up, depth + PIT_DEPTH, -PIT_DEPTH));
        if (rim.found) {
            *trace = (Trace){rim, trace->up, .bridged = true};
            return;
        }
    }
}

Trace sn_march(const Mover *mover, Vec3 from, Vec3 up, Vec3 offset, float margin, float *steep_rise) {
    Trace trace = sn_trace(mover, from, up, offset, (TraceRays){INFINITY, INFINITY, INFINITY, margin});
    if (!trace.end.found || trace.met_edge || trace.bridged)
        return trace;
    span_pit(mover, from, v3_unit(offset), &trace);
    if (mover->climbs || trace.bridged)
        return trace;
    bool steep = v3_dot(trace.end.normal, up) < sn_cos_steepest(mover);
    float rise = v3_dot(v3_sub(trace.end.point, from), up), total = steep ? *steep_rise + rise : 0;
    if (f_abs(total) <= f_max(mover->max_step, f_abs(*steep_rise))) {
        *steep_rise = total;
        return trace;
    }
    return (Trace){.up = up, .met_edge = true, .edge_point = from, .edge_normal = trace.end.normal};
}
