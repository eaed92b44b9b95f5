/* A spring's settings, its presets, and what each chain inherits. */
#include "spring/spring.h"

#include "processor/read.h"

#include <string.h>

#define CURVE_ROW(member, of)                                                                 \
    {                                                                                         \
        SETUP(SpringChain, member),                                                           \
            .type = SETTING_CURVE,                                                            \
            .meaning = "Multiplies " of " along a chain: 0 is its first bone and 1 its last." \
    }

/* A processor is a chain itself, and gives its listed chains their defaults. */
#define CHAIN_ROWS                                                                                         \
    {SETUP(SpringChain, root), .type = SETTING_JOINT, .main = true,                                        \
     .meaning = "The first joint that swings; so do all below it."},                                       \
        {SETUP(SpringChain, tip), .type = SETTING_JOINT,                                                   \
         .meaning = "Swing only the joints from root to this."},                                           \
        {SETUP(SpringChain, exclude), .type = SETTING_JOINT, .list = true,                                 \
         .meaning = "Joints to leave alone, with all below them."},                                        \
        {SETUP(SpringChain, joints), .type = SETTING_JOINT, .list = true,                                  \
         .meaning = "In place of root: joints that each aim at the next, which is somewhere below."},      \
        {SETUP(SpringChain, preset), CHOICE(0, SN_SPRING_PRESETS), .main = true,                           \
         .meaning = "Defaults that suit a kind of part."},                                                 \
        {SETUP(SpringChain, extend), NUMBER(0, 0, SN_HUGE, "model units"),                                 \
         .meaning = "Swings the last joint too, as a bone of this length."},                               \
        {SETUP(SpringChain, center), .type = SETTING_JOINT,                                                \
         .meaning = "The joint whose motion center_weight cancels; the character's root when absent."},    \
        {SETUP(SpringChain, colliders), .type = SETTING_RAW,                                               \
         .meaning =                                                                                        \
             "The colliders that apply: names, \"#0\" or whole colliders. All of the rig's when absent."}, \
        {SETUP(SpringChain, hinge), VECTOR(0, 0, 0, NULL),                                                 \
         .meaning = "An axis of each joint that it may only turn about; zero leaves it free."},            \
        CURVE_ROW(damping_curve, "damping"), CURVE_ROW(elasticity_curve, "elasticity"),                    \
        CURVE_ROW(stiffness_curve, "stiffness"), CURVE_ROW(mass_curve, "mass"),                            \
        CURVE_ROW(gravity_curve, "gravity"), CURVE_ROW(radius_curve, "radius"),                            \
        CURVE_ROW(angle_limit_curve, "angle_limit")

static const Setting chain_rows[] = {{SETUP(SpringChain, name), .type = SETTING_TEXT,
                                      .meaning = "Its name in keys; its first joint's when absent."},
                                     CHAIN_ROWS};

static const SettingTable chain_table = {"spring_chain", "One of the chains of a spring.",
                                         TABLE_ROWS(chain_rows), .setup_size = sizeof(SpringChain)};

static const Setting rows[] = {
    CHAIN_ROWS,
    {SETUP(SpringSetup, chains), .type = SETTING_OBJECT, .table = &chain_table, .list = true,
     .has_parts = true, .meaning = "In place of root: several chains, each with any settings of its own."},
    {PART(SpringFeel, damping), SHARE(0.1f), .main = true,
     .meaning = "The share of its speed lost in a step."},
    {PART(SpringFeel, elasticity), NUMBER(30, 0, SN_HUGE, "1/s^2"), .main = true,
     .meaning = "The pull back to the incoming pose. With the vrm integrator, VRM's stiffness."},
    {PART(SpringFeel, stiffness), SHARE(0),
     .meaning = "The share of each step's movement that is held back."},
    {PART(SpringFeel, mass), NUMBER(1, 0.001f, SN_HUGE, NULL),
     .meaning = "Divides the elasticity, the force and the turbulence."},
    {PART(SpringFeel, gravity_multiply), NUMBER(0, 0, SN_HUGE, NULL), .main = true,
     .meaning = "How much of gravity applies."},
    {PART(SpringFeel, gravity), VECTOR(0, -9.8f, 0, "model units/s^2"),
     .meaning = "Along the world's axes. The default points down for any up axis."},
    {PART(SpringFeel, radius), NUMBER(0, 0, SN_HUGE, "model units"), .main = true,
     .meaning = "A bone's thickness at its tip, for collisions."},
    {PART(SpringFeel, root_radius), NUMBER(SINEW_WORD(0), 0, SN_HUGE, "model units"), .words = "same",
     .meaning = "A bone's thickness at its joint."},
    {PART(SpringFeel, angle_limit), NUMBER(360, 0, 360, "degrees"), .main = true,
     .meaning = "The full opening of the cone that a bone stays in; 360 is no limit."},
    {PART(SpringFeel, center_weight), NUMBER(SINEW_WORD(0), 0, 1, NULL), .words = "auto",
     .meaning = "The share of the center's motion that causes no swing; auto is 1 with a center, else 0."},
    {LIVE(SpringSettings, force), VECTOR(0, 0, 0, "model units/s^2"),
     .meaning = "A push on every tip, along the world's axes."},
    {LIVE(SpringSettings, force_scale), NUMBER(1, 0, SN_HUGE, NULL), .meaning = "Multiplies the force."},
    {LIVE(SpringSettings, wind), VECTOR(0, 0, 0, "model units/s"),
     .meaning = "The speed of the air, which damping drags the tips towards."},
    {LIVE(SpringSettings, turbulence), NUMBER(0, 0, SN_HUGE, "model units/s^2"),
     .meaning = "The strength of a push whose direction wanders."},
    {LIVE(SpringSettings, turbulence_seed), INTEGER(0, 0, 16777216),
     .meaning = "Equal seeds give equal turbulence."},
    {LIVE(SpringSettings, turbulence_change), NUMBER(0.05f, 0, 1000, NULL),
     .meaning = "How much the turbulence's drift changes in a step."},
    {LIVE(SpringSettings, turbulence_change_max), NUMBER(0.1f, 0, 1000, NULL),
     .meaning = "The most that the turbulence's direction drifts in a step."},
    {SETUP(SpringSetup, elastic_function), CHOICE(0, "linear|quadratic|cubic"),
     .meaning = "How the pull grows with distance."},
    {SETUP(SpringSetup, elastic_length), NUMBER(0.01f, 1e-9f, SN_HUGE, "model units"),
     .meaning = "The distance at which a quadratic pull is twice a linear one."},
    {SETUP(SpringSetup, collide), CHOICE(COLLIDE_BONE, "bone|tip"),
     .meaning = "The whole bone, all through each step; or only its tip, at the step's end."},
    {SETUP(SpringSetup, iterations), INTEGER(5, 0, 32),
     .meaning = "The most rounds of collision in a step; 0 turns collision off."},
    {SETUP(SpringSetup, ground), CHOICE(GROUND_NONE, "none|height|mesh"),
     .meaning = "Collide with a level at ground_height, or with the frame's ground."},
    {LIVE(SpringSettings, ground_height), NUMBER(0, -SN_HUGE, SN_HUGE, "world units"),
     .meaning = "How high the level ground is in the world."},
    {LIVE(SpringSettings, ground_cutoff), NUMBER(SINEW_WORD(0), 0, SN_HUGE, "model units"), .words = "auto",
     .meaning = "A bone deeper than this in the mesh is left there; auto is three times its length."},
    {SETUP(SpringSetup, links), CHOICE(LINKS_NONE, "none|open|ring"),
     .meaning = "Ties each listed chain to the next, as cloth; a ring ties the last to the first."},
    {LIVE(SpringSettings, link_stretch), NUMBER(0.2f, 0, 1000, NULL),
     .meaning = "The share of its length by which a link may grow."},
    {LIVE(SpringSettings, paused), SWITCH(false),
     .meaning = "Holds the swing as it is, while the body moves on."},
    {LIVE(SpringSettings, reset), SWITCH(false),
     .meaning = "While on, starts afresh from the incoming pose."},
    {SETUP(SpringSetup, warm_up), NUMBER(0, 0, 10, "s"),
     .meaning = "Time to settle, run at once on each start."},
    {LIVE(SpringSettings, teleport_distance), NUMBER(SINEW_WORD(0), 0, SN_HUGE, "model units"),
     .words = "auto",
     .meaning =
         "A root that moves further in a step causes no swing; auto is three times the skeleton's size."},
    {LIVE(SpringSettings, teleport_angle), NUMBER(90, 0, 180, "degrees"),
     .meaning = "A root that turns further in a step causes no swing."},
    {SETUP(SpringSetup, rate), NUMBER(60, 1, 1000, "Hz"),
     .meaning = "Steps in a second, whatever the frame rate. Damping and stiffness act once in each."},
    {SETUP(SpringSetup, max_steps), INTEGER(16, 1, 1000),
     .meaning = "The most steps in a frame; the start of a longer frame is skipped."},
    {SETUP(SpringSetup, integrator), CHOICE(INTEGRATOR_BONE, "bone|vrm"),
     .meaning = "boneDynamicsNode's equations, or VRM's, which pull towards the rest pose."},
    {SETUP(SpringSetup, remeasure), SWITCH(true),
     .meaning = "With the vrm integrator, measure each bone anew in each step, as three-vrm does."},
};

const SettingTable sn_spring_table = {"spring",
                                      "Swings hair, tails, ears and cloth behind the body's motion.",
                                      TABLE_ROWS(rows),
                                      .setup_size = sizeof(SpringSetup),
                                      .live_size = sizeof(SpringSettings),
                                      .part_size = sizeof(SpringFeel)};

static const char *const preset_keys[] = {"damping", "elasticity", "gravity_multiply", "angle_limit",
                                          "center_weight"};
/* In the order of SN_SPRING_PRESETS, less "none". */
static const float presets[][SN_COUNT(preset_keys)] = {
    {0.2f, 200, 0.1f, 180, 0.7f},  {0.5f, 500, 0, 360, 0.75f}, {0.45f, 900, 0, 50, 0.8f},
    {0.25f, 120, 0.2f, 150, 0.8f}, {0.35f, 600, 0, 90, 0.85f},
};

static bool gives(const Value *source, const char *key) {
    const Value *value = sn_value_get(source, key);
    return value && value->kind != VALUE_NULL;
}

/* Fills in what `source` leaves unsaid, and returns a bit for each setting that it filled. */
static uint64_t apply_preset(float preset, const Value *source, void *feel) {
    uint64_t filled = 0;
    for (int i = 0; i < SN_COUNT(preset_keys) && preset > 0; i++) {
        const Setting *setting = sn_setting_named(&sn_spring_table, preset_keys[i]);
        if (gives(source, setting->name))
            continue;
        memcpy((char *)feel + setting->offset, &presets[(int)preset - 1][i], sizeof(float));
        filled |= sn_override_bit(setting);
    }
    return filled;
}

bool sn_spring_fail(const Preparation *preparation, int chain, const char *key, const char *format, ...) {
    const SpringSetup *setup = preparation->setup;
    SinewError cause;
    va_list arguments;
    va_start(arguments, format);
    sn_fail_list(&cause, SINEW_ERROR_INPUT, format, arguments);
    va_end(arguments);
    Preparation located = *preparation;
    if (setup->chains.given &&
        (!key || gives(setup->chains.sources[chain], key) || !gives(located.source, key)))
        located.source = setup->chains.sources[chain];
    return sn_prepare_fail(&located, key, "%s", cause.message);
}

static void inherit(SpringChain *chain, const SpringChain *own, const Value *source) {
#define INHERIT(member) chain->member = gives(source, #member) ? chain->member : own->member
    INHERIT(exclude);
    INHERIT(extend);
    INHERIT(center);
    INHERIT(colliders);
    INHERIT(hinge);
    INHERIT(damping_curve);
    INHERIT(elasticity_curve);
    INHERIT(stiffness_curve);
    INHERIT(mass_curve);
    INHERIT(gravity_curve);
    INHERIT(radius_curve);
    INHERIT(angle_limit_curve);
#undef INHERIT
}

static bool check_ends(const Preparation *preparation, int index) {
    const SpringChain *chain = spring_chain(preparation->setup, index);
    if (chain->joints.given && (chain->root >= 0 || chain->tip >= 0))
        return sn_spring_fail(preparation, index, "joints",
                              "give \"joints\" or \"root\" and \"tip\", not both");
    if (chain->root < 0 && chain->joints.count == 0)
        return sn_spring_fail(preparation, index, NULL, "\"root\" is missing: the first joint that swings");
    return true;
}

static bool add_chain(Preparation *preparation, int index) {
    SpringSetup *setup = preparation->setup;
    SpringChain *chain = spring_chain(setup, index);
    const Value *source = setup->chains.sources[index];
    inherit(chain, &setup->own, source);
    if (!check_ends(preparation, index))
        return false;
    JointLabel label;
    int first = chain->root >= 0 ? chain->root : *(const int *)chain->joints.items;
    const char *name = chain->name ? chain->name : sn_joint_label(preparation->skeleton, first, &label);
    if (!sn_prepare_part(preparation, name, source))
        return false;
    Part *part = &preparation->processor->parts[index];
    part->overridden |= apply_preset(chain->preset, source, part->initial);
    return true;
}

bool sn_spring_settle_chains(Preparation *preparation) {
    SpringSetup *setup = preparation->setup;
    SpringSettings *settings = preparation->settings;
    if (!gives(preparation->source, "gravity"))
        settings->feel.gravity = v3_sub(v3_zero(), v3_scale(preparation->skeleton->up, 9.8f));
    apply_preset(setup->own.preset, preparation->source, settings);
    if (setup->links != LINKS_NONE && setup->chains.count < 2)
        return sn_prepare_fail(preparation, "links",
                               "links need two or more \"chains\", listed side by side");
    if (!setup->chains.given)
        return check_ends(preparation, 0);
    if (setup->own.root >= 0 || setup->own.tip >= 0 || setup->own.joints.given)
        return sn_prepare_fail(preparation, "chains",
                               "with \"chains\", each chain gives its own root and tip");
    if (setup->chains.count == 0)
        return sn_prepare_fail(preparation, "chains", "\"chains\" is empty; each is {\"root\": JOINT}");
    for (int index = 0; index < setup->chains.count; index++) {
        if (!add_chain(preparation, index))
            return false;
    }
    return true;
}
