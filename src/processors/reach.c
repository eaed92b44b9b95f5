/* Lays a hand on whatever surface a ray finds: a wall, a table or a ledge. */
#include "math/placement.h"
#include "processors/hand.h"

typedef struct Setup {
    int root, tip;
    Arm arm;
} Setup;

typedef struct Settings {
    Vec3 origin, direction, fingers, elbow;
    float palm_length, palm_depth, rotation_weight, length, fade_time, hold;
} Settings;

typedef struct WSettings {
    WVec3 origin, direction, fingers, elbow;
    Wide palm_length, palm_depth, rotation_weight, length, fade_time, hold;
} WSettings;

typedef struct Touch {
    Vec3 position, normal; /* in model space */
    float grasp;           /* 0 to 1, as the hand fades onto the surface */
} Touch;

typedef struct State {
    Touch touch;
    int found; /* the surface is there now */
    uint32_t surface;
    SinewPoint point; /* in the surface's space, as is the normal */
    Vec3 normal;
} State;

static const Setting rows[] = {
    ARM_ROWS(Setup),
    {LIVE(Settings, origin), VECTOR(0, 0, 0, "arm lengths"), .main = true,
     .meaning = "Where the ray starts, as left, up and forward of the shoulder."},
    {LIVE(Settings, direction), VECTOR(0, 0, 1, NULL), .main = true,
     .meaning = "The way that it goes, as left, up and forward."},
    {LIVE(Settings, length), NUMBER(1, 0, 100, "arm lengths"), .main = true, .meaning = "How far it goes."},
    {LIVE(Settings, fingers), VECTOR(0, 1, 1, NULL),
     .meaning = "The fingers lie on the surface as near to this way as they can."},
    {LIVE(Settings, fade_time), NUMBER(0.25f, 0, 60, "s"),
     .meaning = "How long the hand takes to reach a surface, and to let go."},
    {LIVE(Settings, hold), SWITCH(false),
     .meaning = "Keeps the hand on the point first found for as long as it can reach; else it slides."},
    HAND_ROWS(Settings),
};

static const SettingTable table = {"reach", "Lays a palm on the surface that a ray finds.", TABLE_ROWS(rows),
                                   .setup_size = sizeof(Setup), .live_size = sizeof(Settings)};

static bool prepare(Preparation *preparation) {
    Setup *setup = preparation->setup;
    preparation->state_size = sizeof(State);
    return prepare_arm(preparation, &setup->arm, setup->root, setup->tip, 0);
}

static Vec3 ray_start(const Arm *arm, const Settings *settings, Vec3 shoulder) {
    return v3_add_scaled(shoulder, m_vector(&arm->axes, settings->origin), arm->length);
}

static Vec3 ray_way(const Arm *arm, const Settings *settings) {
    return v3_unit_or(m_vector(&arm->axes, settings->direction), arm->axes.z);
}

static SinewRay make_ray(const Tick *tick, int lane, Vec3 shoulder) {
    const Arm *arm = &((const Setup *)tick->setup)->arm;
    const Settings *settings = tick->settings[lane];
    const SinewCharacter *character = tick->characters[lane];
    return (SinewRay){placement_to_world(&character->root, ray_start(arm, settings, shoulder)),
                      q_rotate(character->root.rotation, ray_way(arm, settings)),
                      settings->length * arm->length * character->root.scale, character->filter};
}

/* Without a ground there is a floor through the root. */
static SinewHit hit_floor(const Tick *tick, int lane, const SinewRay *ray) {
    const SinewPlacement *root = &tick->characters[lane]->root;
    Vec3 up = q_rotate(root->rotation, tick->skeleton->up);
    float height = v3_dot(point_sub(ray->origin, root->position), up), fall = -v3_dot(ray->direction, up);
    bool hits = fall > 0 && height >= 0 && height <= fall * ray->length;
    return (SinewHit){hits ? height / fall : -1, up, SINEW_STATIC_SURFACE};
}

static bool place_surface(const SinewGround *ground, uint32_t surface, SinewPlacement *placement) {
    *placement = placement_identity();
    return surface == SINEW_STATIC_SURFACE || !ground || !ground->place ||
           (ground->place(ground->context, surface, placement) && placement_valid(placement));
}

/* Brings the touch up to date with its surface, and says whether the hand can be there. */
static bool follow_surface(const Tick *tick, int lane, State *state, Vec3 shoulder) {
    const SinewPlacement *root = &tick->characters[lane]->root;
    const Settings *settings = tick->settings[lane];
    SinewPlacement surface;
    if (!place_surface(tick->ground, state->surface, &surface))
        return false;
    SinewPoint point = state->surface == SINEW_STATIC_SURFACE
                           ? state->point
                           : placement_to_world(&surface, point_sub(state->point, (SinewPoint){0}));
    Vec3 position = placement_to_local(root, point);
    if (!(v3_distance(position, shoulder) <=
          (1 + settings->palm_length) * ((const Setup *)tick->setup)->arm.length))
        return false;
    state->touch.position = position;
    state->touch.normal = q_unrotate(root->rotation, q_rotate(surface.rotation, state->normal));
    return true;
}

static bool take_hit(const Tick *tick, State *state, const SinewRay *ray, const SinewHit *hit) {
    SinewPlacement surface;
    if (!(hit->distance >= 0 && hit->distance <= ray->length) || !v3_finite(hit->normal) ||
        !place_surface(tick->ground, hit->surface, &surface))
        return false;
    state->surface = tick->ground && tick->ground->place ? hit->surface : SINEW_STATIC_SURFACE;
    state->point = point_add(ray->origin, v3_scale(ray->direction, hit->distance));
    if (state->surface != SINEW_STATIC_SURFACE)
        state->point = point_add((SinewPoint){0}, placement_to_local(&surface, state->point));
    state->normal = q_unrotate(surface.rotation, hit->normal);
    return true;
}

static void plan(const Tick *tick, int lane, Vec3 shoulder, const SinewRay *ray, const SinewHit *hit) {
    const Settings *settings = tick->settings[lane];
    State *state = tick->states[lane];
    if (tick->fresh[lane])
        memset(state, 0, sizeof *state);
    bool held = settings->hold != 0 && state->found && follow_surface(tick, lane, state, shoulder);
    /* A hand that has lost its hold lets go before it takes another. */
    bool seeks = settings->hold == 0 || state->touch.grasp == 0;
    state->found =
        held || (seeks && take_hit(tick, state, ray, hit) && follow_surface(tick, lane, state, shoulder));
    float change = settings->fade_time > 0 ? tick->delta_times[lane] / settings->fade_time : 1;
    state->touch.grasp = f_saturate(state->touch.grasp + (state->found ? change : -change));
}

static void find_surfaces(Tick *tick) {
    const Setup *setup = tick->setup;
    WVec3 shoulder = tick_model(tick, setup->root)->origin;
    SinewRay rays[SN_WIDTH];
    SinewHit hits[SN_WIDTH];
    for (int lane = 0; lane < SN_WIDTH; lane++)
        rays[lane] = make_ray(tick, lane, wv3_lane(shoulder, lane));
    if (tick->ground)
        tick->ground->cast(tick->ground->context, rays, hits, tick->count);
    for (int lane = 0; lane < tick->count && lane < SN_WIDTH; lane++) {
        SinewHit hit = tick->ground ? hits[lane] : hit_floor(tick, lane, &rays[lane]);
        plan(tick, lane, wv3_lane(shoulder, lane), &rays[lane], &hit);
    }
}

static void tick_reach(Tick *tick) {
    const Arm *arm = &((const Setup *)tick->setup)->arm;
    if (!tick->measuring)
        find_surfaces(tick);
    struct {
        WVec3 position, normal;
        Wide grasp;
    } touch;
    WSettings settings;
    WIDE_GATHER(tick->states, 0, &touch);
    WIDE_GATHER(tick->settings, 0, &settings);
    place_hand(tick, arm,
               &(WHandGoal){touch.position, wv3_negate(touch.normal), arm_vector(arm, settings.fingers),
                            elbow_way(arm, settings.elbow), settings.palm_length, settings.palm_depth,
                            tick_weight(tick) * wf_smoothstep(touch.grasp), settings.rotation_weight});
}

static void carry(const void *setup, void *memory, const SinewPlacement *from, const SinewPlacement *to) {
    State *state = memory;
    (void)setup, (void)from;
    state->surface = SINEW_STATIC_SURFACE;
    state->point = placement_to_world(to, state->touch.position);
    state->normal = q_rotate(to->rotation, state->touch.normal);
}

static void draw(const Drawing *drawing) {
    const Setup *setup = drawing->setup;
    const Settings *settings = drawing->settings;
    const State *state = drawing->state;
    const Arm *arm = &setup->arm;
    Vec3 start = ray_start(arm, settings, drawing->model[setup->root].origin);
    draw_arm(drawing, arm);
    sn_draw_line(drawing, start, v3_add_scaled(start, ray_way(arm, settings), settings->length * arm->length),
                 SINEW_LINE_PROBE);
    if (state->found)
        sn_draw_circle(drawing, state->touch.position, state->touch.normal, 0.08f * arm->length,
                       SINEW_LINE_GOAL);
}

DEFINE_PROCESSOR(reach, tick_reach, .settings = &table, .stage = SINEW_STAGE_IK, .measures = true,
                 .prepare = prepare, .carry = carry, .draw = draw);
