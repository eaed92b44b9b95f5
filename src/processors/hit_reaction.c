/* Lets a humanoid give way to blows and recover, over any pose.
 *
 * Springs hold how far the hips, hands and feet have moved and the spine and head have turned. The limbs are
 * solved to those, so the feet stay down and no joint leaves its range. */
#include "body/blows.h"
#include "body/poser.h"
#include "body/recoil.h"

/* The ends of the limbs come first, by LimbId. */
enum { SPRING_HIPS = LIMB_COUNT, SPRING_SPINE, SPRING_HEAD, SPRINGS };

/* In trunk lengths or radians, and those a second. */
typedef struct WState {
    WVec3 blows[BLOW_PLACES]; /* as Blows */
    WVec3 offsets[SPRINGS], rates[SPRINGS];
} WState;

typedef struct Settings {
    float recovery_time, strength;
} Settings;

#define AT_REST 1e-8f   /* the sum of the squares of all offsets and rates, below which it stops */
#define FASTEST 100.0f  /* trunk lengths a second: a harder blow does no more */
#define LIMB_LAG 0.6f   /* how much of the trunk's speed the hands, and the head, are left behind by */
#define KNEE_GIVE 0.35f /* how far the hips sink for each unit that they are pushed aside */
#define FOOT_LIFT 0.4f  /* how far a foot rises for each unit that it is knocked along */

/* What each spring's offset nears, however hard the blows. */
static const float most_offsets[SPRINGS] = {0.9f, 0.9f, 0.7f, 0.7f, 0.4f, 0.9f, 0.8f};

static const Setting rows[] = {
    {LIVE(Settings, recovery_time), NUMBER(0.9f, 0.05f, 10, "s"), .main = true,
     .meaning = "From a blow until the pose is back. A longer time also gives way further."},
    {LIVE(Settings, strength), NUMBER(1, 0, 100, NULL), .main = true, .meaning = "Multiplies every blow."},
};

static const SettingTable table = {"hit_reaction", "Lets a humanoid give way to blows and recover.",
                                   TABLE_ROWS(rows), .setup_size = sizeof(Humanoid),
                                   .live_size = sizeof(Settings)};

static bool prepare(Preparation *preparation) {
    preparation->state_size = sizeof(WState) / SN_WIDTH;
    return sn_humanoid_prepare(preparation, preparation->setup, 0);
}

static void add(WVec3 *sum, WVec3 a, float share) {
    *sum = wv3_add_scaled(*sum, a, wf_splat(share));
}

/* Turns the blows into speeds of the springs, by the levers that the pose gives them. */
static void take_blows(const Poser *poser, WState *state) {
    const Humanoid *body = poser->body;
    Wide per_trunk = wf_splat(1 / body->trunk_length),
         strength = TICK_SETTING(poser->tick, Settings, strength);
    WVec3 *blows = state->blows, *rates = state->rates, hips = poser_position(poser, body->hips);
    for (int place = 0; place < BLOW_PLACES; place++)
        blows[place] = wv3_limit(wv3_scale(blows[place], strength * per_trunk), wf_splat(FASTEST));
    WVec3 trunk = wv3_scale(wv3_sub(poser_between(poser, LEFT_ARM), hips), per_trunk);
    WVec3 upper = wv3_add(blows[BLOW_LEFT_SHOULDER], blows[BLOW_RIGHT_SHOULDER]);
    for (int arm = LEFT_ARM; arm <= RIGHT_ARM; arm++) {
        WVec3 lever = wv3_scale(wv3_sub(poser_position(poser, body->limbs[arm].root.id), hips), per_trunk);
        /* A trunk twists far more readily than it bends, having less mass away from that axis. */
        add(&lever, wv3_sub(lever, trunk), 2);
        add(&rates[SPRING_SPINE], wv3_cross(lever, blows[BLOW_LEFT_SHOULDER + arm]), 1);
        add(&rates[arm], wv3_add(upper, wv3_add(blows[BLOW_HIPS], blows[BLOW_HEAD])), -LIMB_LAG);
    }
    add(&rates[SPRING_HIPS], blows[BLOW_HIPS], 1);
    add(&rates[SPRING_HIPS], upper, 0.35f);
    add(&rates[SPRING_HIPS], blows[BLOW_HEAD], 0.15f);
    /* A blow to the belly folds the body round it. */
    add(&rates[SPRING_SPINE], wv3_cross(trunk, wv3_sub(blows[BLOW_HEAD], blows[BLOW_HIPS])), 0.8f);
    add(&rates[SPRING_HEAD], wv3_cross(trunk, blows[BLOW_HEAD]), 2);
    add(&rates[SPRING_HEAD], wv3_cross(trunk, upper), -2 * LIMB_LAG);
    for (int id = 0; id < LIMB_COUNT; id++)
        add(&rates[id], blows[id], 1);
    for (int place = 0; place < BLOW_PLACES; place++)
        blows[place] = wv3_zero();
}

static WVec3 shown_offset(const Poser *poser, const WState *state, int spring) {
    WVec3 offset = state->offsets[spring];
    float most = most_offsets[spring], unit = spring < SPRING_SPINE ? poser->body->trunk_length : 1;
    return wv3_scale(offset, tick_weight(poser->tick) * unit /
                                 wf_sqrt(1.0f + wv3_dot(offset, offset) / (most * most)));
}

static void move_legs(const Poser *poser, const WState *state) {
    const Humanoid *body = poser->body;
    WVec3 up = wv3_splat(body->axes.y), move = shown_offset(poser, state, SPRING_HIPS), strides[2];
    move = wv3_add_scaled(move, up, -KNEE_GIVE * wv3_length(wv3_reject(move, up)));
    for (int i = 0; i < 2; i++) {
        WVec3 offset = shown_offset(poser, state, LEFT_LEG + i), along = wv3_reject(offset, up);
        strides[i] = wv3_add_scaled(along, up, wf_max(wv3_dot(offset, up), FOOT_LIFT * wv3_length(along)));
    }
    WIDE(sn_poser_sway)(poser, wq_identity(), move, strides);
}

static void give_way(const Poser *poser, const WState *state) {
    const Humanoid *body = poser->body;
    move_legs(poser, state);
    WIDE(sn_poser_bend_spine)(poser, shown_offset(poser, state, SPRING_SPINE));
    WQuat nod = wq_from_turn(shown_offset(poser, state, SPRING_HEAD));
    WIDE(sn_poser_turn_head)(poser, wq_mul(nod, poser_change(poser, &body->head)), wf_splat(1));
    for (int id = LEFT_ARM; id <= RIGHT_ARM; id++) {
        WVec3 wrist = wv3_add(poser_position(poser, body->limbs[id].end.id), shown_offset(poser, state, id));
        WIDE(sn_poser_reach)
        (poser, &body->limbs[id], &(WReach){wrist, wv3_zero(), wf_splat(0), wf_splat(1), wf_splat(0)});
    }
}

static void tick_hit_reaction(Tick *tick) {
    enum { FLOATS = sizeof(WState) / sizeof(Wide), FIRST_SPRING = 3 * BLOW_PLACES };
    union {
        WState state;
        Wide floats[FLOATS];
    } all;
    WIDE_GATHER(tick->states, 0, &all);
    WideMask fresh = tick_fresh(tick);
    Wide energy = wf_splat(0), per_trunk = wf_splat(1 / ((const Humanoid *)tick->setup)->trunk_length);
    for (int i = 0; i < FLOATS; i++) {
        if (i >= FIRST_SPRING)
            all.floats[i] = wf_select(fresh, wf_splat(0), all.floats[i]);
        Wide value = i < FIRST_SPRING ? all.floats[i] * per_trunk : all.floats[i];
        energy += value * value;
    }
    Poser poser = {tick, tick->setup, energy > AT_REST};
    if (wf_any(poser.lanes)) {
        take_blows(&poser, &all.state);
        WRecoil spring = wrecoil(TICK_SETTING(tick, Settings, recovery_time), tick_delta_time(tick));
        for (int i = FIRST_SPRING; i < FIRST_SPRING + 3 * SPRINGS; i++)
            wrecoil_advance(&spring, &all.floats[i], &all.floats[i + 3 * SPRINGS]);
        give_way(&poser, &all.state);
    }
    for (int i = 0; i < FLOATS; i++)
        all.floats[i] = wf_select(poser.lanes, all.floats[i], wf_splat(0));
    WIDE_SCATTER(tick->states, 0, &all);
}

static void draw(const Drawing *drawing) {
    sn_humanoid_draw(drawing, drawing->setup);
}

DEFINE_PROCESSOR(hit_reaction, tick_hit_reaction, .settings = &table, .stage = SINEW_STAGE_IK,
                 .prepare = prepare, .draw = draw);
