/* SinewModifier3D: its state, and the parts that work on it. */
#ifndef GODOT_NODE_MODIFIER_H
#define GODOT_NODE_MODIFIER_H

#include "engine/classes.h"
#include "node/ground.h"
#include "rig/blueprint.h"

/* In the order of modifier_properties. */
typedef enum PropertyId {
    RIG,
    LIBRARIES,
    LEGS,
    STYLES,
    AIR_STYLE,
    COLLISION_MASK,
    PREVIEW,
    GOAL,
    FOLLOW_PATH,
    NAVIGATION_AGENT,
    VELOCITY,
    MODEL_ROOT,
    FORWARD,
    ANIMATION_SOURCE,
    BATCHED,
    PROPERTY_COUNT
} PropertyId;

typedef enum Preview { PREVIEW_OFF, PREVIEW_STAND, PREVIEW_WALK } Preview;

/* Each holds one message at a time. A blueprint has a list of its own. */
typedef enum Fault {
    FAULT_SKELETON,
    FAULT_MODEL,
    FAULT_SCALE,
    FAULT_GROUND,
    FAULT_LIBRARIES,
    FAULT_STYLES,
    FAULT_SETTINGS,
    FAULT_TARGETS,
    FAULT_STEERING,
    FAULT_AGENT,
    FAULT_UPDATE,
    FAULT_COUNT
} Fault;

typedef enum Order { FOLLOW_NODE, GO_TO_POINT, GO_TO_GOAL, GO_ALONG_PATH, GO_AT_VELOCITY } Order;

/* What the walker has been told, and how far it has got. A snapshot holds it as bytes. */
typedef struct Errand {
    Order order;
    SinewVec3 point, velocity;
    int next, point_count; /* of the route */
    bool closed;
    uint64_t source; /* a hash of what the route was made from */
    bool arrived, blocked, airborne;
    float footing; /* 0 to 1: multiplies foot placement, which lets go in the air */
} Errand;

/* A target as the scene gives it: a node, or else a fixed place. */
typedef struct Target {
    Var path; /* null unless it follows a node */
    ObjectId node;
    bool use_rotation;
} Target;

/* Where the model is. */
typedef struct Placing {
    ObjectId model, body; /* the body is a CharacterBody3D above the model, if there is one */
    Xform seen;           /* the skeleton in the world, as last read */
    bool known, usable;
    SinewPlacement root; /* the character's, as the nodes last agreed with it */
} Placing;

/* This frame's update, which another modifier's batch may already have run. */
typedef struct Turn {
    uint64_t tick; /* of that batch; 0 once it is spent */
    double delta;
    bool solved, changed_bones;
    int batch_size;
    int slot;         /* in the list of those that can be batched, or -1 */
    bool threaded;    /* a thread group last called it */
    bool first;       /* no other modifier comes before it */
    uint64_t entered; /* the physics frame in which it came into the tree */
} Turn;

/* What an update did to a bone. Most bones only turn, if that, and each call costs the skeleton some work. */
typedef struct Change {
    int bone;
    SinewChannelPath path;
    float value[4];
} Change;

typedef struct Modifier {
    Object self;
    Var properties[PROPERTY_COUNT];
    Var settings, parameters, targets; /* Dictionaries of what has been set, by key or name */
    Var followers;                     /* keys of parts' settings that were set and then reverted */
    Var faults[FAULT_COUNT];

    ObjectId skeleton;
    int64_t skeleton_version;
    unsigned rig_edits;
    bool stale, inside, batched;
    Blueprint *plain, *blueprint; /* without the structural settings, and the one in use */
    SinewCharacter *character;    /* NULL while there is no sound rig */
    SinewTransform *input, *pose;
    Change *changes;
    int change_count;
    Target *bound_targets; /* by the rig's ids */
    int target_count;

    Placing placing;
    Probe probe;
    Errand errand;
    SinewPoint *route;
    Turn turn;
} Modifier;

/* modifier.c, properties.c and methods.c */
extern Class modifier_class;
extern const Property modifier_properties[];
extern const Method modifier_methods[], modifier_signals[];
void properties_start(Modifier *modifier);
Var property_get(void *modifier, int property);
void property_set(void *modifier, int property, Var value);
/* The node at one of its paths, if that is of the class. */
Var node_at(const Modifier *modifier, Var path, const char *class);
bool previews(const Modifier *modifier, Preview preview);

/* faults.c. A fault is a configuration warning, which a running game prints once. NULL clears it. */
void fault_set(Modifier *modifier, Fault fault, const char *message);
Var faults_list(const Modifier *modifier);
void faults_announce_rig(const Modifier *modifier);
void warn(const Modifier *modifier, const char *message);
/* For a call that cannot be obeyed. Returns false. */
bool refuse(const Modifier *modifier, const char *message);

/* rigging.c. Rigs the skeleton again if anything that the rig is made from has changed; true if it can run.
 */
bool rigging_refresh(Modifier *modifier);
/* The same for a call, which is refused if it cannot. */
bool rigging_require(Modifier *modifier);
void rigging_restart(Modifier *modifier);
void rigging_release(Modifier *modifier);

/* placing.c */
void placing_find_model(Modifier *modifier, Var skeleton);
Xform placing_mount(const Modifier *modifier);
/* The node that steering moves. */
Object placing_carrier(const Modifier *modifier);
/* Takes the root from the nodes; false if their transform is of no use. */
bool placing_read(Modifier *modifier);
/* Moves the nodes after a root that the walker has moved. */
void placing_write(Modifier *modifier);

/* settings.c. A key may be any ending that is unique, and null stands for the rig's own value. */
bool setting_set(Modifier *modifier, const char *key, Var value);
Var setting_get(Modifier *modifier, int id);
Var setting_default(Modifier *modifier, int id);
/* Those that need a rig of their own, as rig text by key. */
Var settings_structural(Modifier *modifier);
/* Gives the character the live ones, less those that it has carried over from the rig `before`. */
void settings_apply(Modifier *modifier, const SinewRig *before);

/* targets.c */
bool target_set(Modifier *modifier, const char *name, Var value);
void target_put(Modifier *modifier, const char *name, const char *member, Var value);
Var target_get(const Modifier *modifier, const char *name, const char *member);
bool parameter_set(Modifier *modifier, const char *name, Var value);
void targets_bind(Modifier *modifier);
void targets_unbind(Modifier *modifier);
void targets_follow(Modifier *modifier);

/* steering.c, and jumping.c */
void steering_order(Modifier *modifier, Order order);
void steering_update(Modifier *modifier, const SinewGround *ground);
void jumping_follow_body(Modifier *modifier, float delta);

/* routes.c. Each keeps the route that there is, unless its source has changed. False if there is none. */
bool route_along_path(Modifier *modifier, const SinewGround *ground);
bool route_to_point(Modifier *modifier, SinewVec3 point);
bool route_round_circle(Modifier *modifier);
void route_resize(Modifier *modifier, int count);

/* update.c */
void update_group(Modifier **modifiers, int count, double delta);
/* A pose that leaves no trace in the character's state. */
void update_glance(Modifier *modifier);
void update_release_scratch(void);

/* pose.c */
void pose_read(Modifier *modifier);
void pose_compare(Modifier *modifier);
void pose_write(Modifier *modifier);

/* batch.c */
void batch_start(void);
void batch_end(void);
void batch_leave(Modifier *modifier);
void batch_process(Modifier *modifier, double delta);

/* signals.c. Handlers run after the skeleton's update, so they may free it. */
void signal_emit(const Modifier *modifier, const char *name, const Var *arguments, int count);
void signals_poll(Modifier *modifier);

/* snapshot.c */
Var snapshot_save(Modifier *modifier);
bool snapshot_restore(Modifier *modifier, Var bytes);

/* inspector.c: the properties that come from the rig. */
void inspector_hook(GDExtensionClassCreationInfo5 *hooks);
/* The id of the setting that a property shows, or -1. */
int inspector_setting(Modifier *modifier, const char *property);

/* lines.c */
Var lines_draw(Modifier *modifier);

#endif
