/* Walks a creature and keeps the figures of how it went. Feet are judged by the solved pose's last joints. */
#ifndef TESTS_SUPPORT_TRIAL_H
#define TESTS_SUPPORT_TRIAL_H

#include "math/placement.h"
#include "support/creatures.h"

#define MOST_TEST_LEGS 8
#define FRAME (1.0f / 60)

typedef struct Figures {
    int frames, footfalls[MOST_TEST_LEGS], airborne_frames[MOST_TEST_LEGS];
    int takeoffs, landings;
    int missed_footfalls, missed_waypoints;
    int fewest_down, most_down;
    float slip;      /* the most that a tip has moved in one stand */
    float sink;      /* the deepest that a tip has been */
    float clearance; /* the highest */
    float miss, jolt;
    float last_footfall; /* its time */
} Figures;

typedef struct Trial {
    Scene scene;
    SinewSkeleton *skeleton;
    SinewMesh *mesh;
    int walker, leg_count;
    int tips[MOST_TEST_LEGS];
    float time;
    SinewBody body;
    SinewFoot feet[MOST_TEST_LEGS];
    SinewPoint stood_at[MOST_TEST_LEGS], hips_were[2];
    SinewEvent last_event; /* a footfall */
    SinewEvent last_miss;
    float landing_speed;
    Figures figures;
} Trial;

typedef struct RigText {
    char text[2048];
} RigText;

/* A rig of one walker. `settings` are members of its object, each after a comma. */
RigText walker_text(const char *settings);
/* Takes the mesh, which may be NULL. */
void trial_begin(Trial *trial, Creature creature, SinewMesh *mesh, const char *settings);
/* Takes the skeleton too. */
void trial_begin_with(Trial *trial, SinewSkeleton *skeleton, SinewMesh *mesh, const char *settings);
/* And the rig. */
void trial_begin_rig(Trial *trial, SinewSkeleton *skeleton, SinewRig *rig, SinewMesh *mesh);
void trial_end(Trial *trial);
void trial_reset_figures(Trial *trial);

void trial_step(Trial *trial, float delta_time);
void trial_run(Trial *trial, float seconds);
/* Turned about +Y. */
void trial_set_root(Trial *trial, Vec3 position, float degrees);
/* Until it stands at the last point or is blocked, and for a minute at most. True when it got there. */
bool trial_follow(Trial *trial, SinewPoint *points, int count, float delta_time);
#define FOLLOW(trial, ...) \
    trial_follow(trial, (SinewPoint[]){__VA_ARGS__}, SN_COUNT(((SinewPoint[]){__VA_ARGS__})), FRAME)

/* In the world. */
Vec3 trial_joint(const Trial *trial, const char *name);
Vec3 trial_hips(const Trial *trial);
/* An axis of the rest pose as the body has turned it. */
Vec3 trial_axis(const Trial *trial, Vec3 axis);

#endif
