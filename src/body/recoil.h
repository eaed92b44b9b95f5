/* The spring by which a body gives way to a blow and recovers. It is solved exactly, so it is the same at any
 * frame rate. */
#ifndef SN_BODY_RECOIL_H
#define SN_BODY_RECOIL_H

#include "math/wide.h"

/* Each second, in units of the spring's frequency. They are equal, for one slight overshoot. */
#define SN_RECOIL_DECAY 0.70710678f
/* The frequency times the seconds that it takes to come to rest, within a hundredth of its peak. */
#define SN_RECOIL_SPAN 7.5f
/* The peak that a speed brings, times the frequency. */
#define SN_RECOIL_PEAK 0.456f

/* One time step: what the offset and its rate become. */
typedef struct WRecoil {
    Wide offset_by_offset, offset_by_rate, rate_by_offset, rate_by_rate;
} WRecoil;

static inline WRecoil wrecoil(Wide seconds_to_rest, Wide delta_time) {
    Wide decay = SN_RECOIL_DECAY * SN_RECOIL_SPAN / seconds_to_rest, sine, cosine;
    Wide angle = wf_min(decay * delta_time, wf_splat(20)), left = 1.0f - wf_approach(angle);
    wf_sincos(angle, &sine, &cosine);
    return (WRecoil){left * (cosine + sine), left * sine / decay, -2.0f * left * sine * decay,
                     left * (cosine - sine)};
}

SN_INLINE void wrecoil_advance(const WRecoil *by, Wide *offset, Wide *rate) {
    Wide before = *offset;
    *offset = before * by->offset_by_offset + *rate * by->offset_by_rate;
    *rate = before * by->rate_by_offset + *rate * by->rate_by_rate;
}

#endif
