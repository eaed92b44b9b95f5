/* A shot is one offline run: a character, a rig and everything that changes over time. */
#ifndef SN_BAKE_SHOT_SHOT_H
#define SN_BAKE_SHOT_SHOT_H

#include "text/value.h"

#define SN_MAX_FPS 1000
#define SN_MAX_SHOT_FRAMES 1000000

/* Another file that styles come from. */
typedef struct StyleFile {
    const char *path, *name; /* from the working folder, and as it was given */
    const Value *source;
    int clip_count; /* once it has been opened */
    bool is_style;  /* it is an item of "styles" itself */
} StyleFile;

/* What can be checked without opening another file has been. Names are resolved later, from `tree`. */
typedef struct Shot {
    const Value *tree;
    /* As paths from the working folder. All but the model may be NULL. */
    const char *model, *ground, *rig_path, *clip_from;
    const char *library; /* likewise; its sets are added to the rig */
    int style_file_count;
    StyleFile *style_files;
    const char *name; /* of the animation; NULL means "sinew" */
    double tolerance; /* that keys are reduced to, in model units; 0 keeps them all */
    double fps;
    double duration;     /* negative when the walk or the clip decides it */
    SinewVec3 forward;   /* the model's; zero when it is not given */
    SinewVec3 ground_up; /* likewise, the ground file's up */
    SinewVec3 clip_up;   /* and that of `clip_from` */
    bool with_ground;    /* the output gets the ground too */
    bool walks;          /* a walker follows a path */
    bool needs_walker;   /* for that, or to make cycles */
    int path_count;      /* 0 when the path is to be found */
    const SinewPoint *path;
    const float *times, *pauses; /* as a SinewRoute has them */
    double speed;                /* 0 when the rig decides it */
} Shot;

static inline bool sn_has_styles(const Shot *shot) {
    return shot->style_file_count > 0 || sn_value_get(shot->tree, "styles");
}

/* The keys of a shot file, ending with NULL. */
extern const char *const sn_shot_keys[];

/* `file` is what paths are relative to, or NULL for the working folder. The shot lives in the arena. */
bool sn_shot_read(Shot *shot, const Value *given, const char *file, Arena *arena, SinewError *error);
/* Takes the "name" and the "tolerance" that `tree` has, in place of the shot's. */
bool sn_shot_read_output(Shot *shot, const Value *tree, SinewError *error);
bool sn_shot_load(Shot *shot, const char *file, Arena *arena, SinewError *error);

/* "+Z", "-x" or "y". */
bool sn_read_axis(const char *text, SinewVec3 *axis, SinewError *error);

#endif
