/* Position channels replace a joint's offset, as they do in Blender, unless that would collapse the skeleton.
 */
#include "io/bvh/bvh.h"
#include "io/gltf/build.h"
#include "io/gltf/fields.h"

#include <string.h>

#define SPACES " \t\r\n\f\v"
#define LARGEST 1e15

const char *const sn_bvh_channel_names[] = {"Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation",
                                            "Zrotation", "Xscale",    "Yscale",    "Zscale"};

typedef struct Parser {
    SinewModel *model;
    SinewError *error;
    const char *start, *at, *end;
    BvhLayout *layout;
    int *parents;
    size_t row_size; /* numbers in a frame */
} Parser;

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static void skip_spaces(Parser *parser) {
    while (is_space(*parser->at))
        parser->at++;
}

static bool expected(Parser *parser, const char *what) {
    int line = 1;
    for (const char *c = parser->start; c < parser->at; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    if (parser->at == parser->end)
        return sn_fail(parser->error, SINEW_ERROR_INPUT,
                       "cut short at line %d, before %s; copy or export the file again", line, what);
    size_t length = strcspn(parser->at, SPACES);
    return sn_fail(parser->error, SINEW_ERROR_INPUT, "line %d: expected %s, not \"%.*s\"", line, what,
                   length < 40 ? (int)length : 40, parser->at);
}

/* In any case, and with or without a colon after it. */
static bool take(Parser *parser, const char *word) {
    skip_spaces(parser);
    const char *at = parser->at;
    bool brace = *word == '{' || *word == '}';
    for (; *word; word++, at++) {
        if (brace ? *at != *word : (*at | 32) != (*word | 32))
            return false;
    }
    if (!brace && (*at | 32) >= 'a' && (*at | 32) <= 'z')
        return false;
    at += strspn(at, " \t");
    parser->at = at + (*at == ':');
    return true;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static double scaled(double value, int exponent) {
    double power = 1;
    for (int i = i_min(exponent < 0 ? -exponent : exponent, 300); i > 0; i--)
        power *= 10;
    return exponent < 0 ? value / power : value * power;
}

/* strtod would follow the host's locale. A decimal comma is taken too, since some exporters follow theirs. */
static bool take_number(Parser *parser, double *number, const char *what) {
    skip_spaces(parser);
    const char *at = parser->at + (*parser->at == '-' || *parser->at == '+');
    double digits = 0;
    int exponent = 0, count = 0;
    for (bool fraction = false; count < 200 && (is_digit(*at) || (!fraction && (*at == '.' || *at == ',')));
         at++) {
        if (!is_digit(*at)) {
            fraction = true;
            continue;
        }
        digits = digits * 10 + (*at - '0');
        exponent -= fraction;
        count++;
    }
    if ((*at | 32) == 'e' && is_digit(at[1 + (at[1] == '-' || at[1] == '+')])) {
        int sign = at[1] == '-' ? -1 : 1, power = 0;
        for (at += is_digit(at[1]) ? 1 : 2; is_digit(*at); at++)
            power = i_min(power * 10 + (*at - '0'), 1000);
        exponent += sign * power;
    }
    *number = scaled(*parser->at == '-' ? -digits : digits, exponent);
    if (count == 0 || !(fabs(*number) < LARGEST) || !(is_space(*at) || *at == '}' || at == parser->end))
        return expected(parser, what);
    parser->at = at;
    return true;
}

static bool take_channels(Parser *parser, BvhJoint *joint) {
    double count;
    skip_spaces(parser);
    const char *before = parser->at, *what = "a number of channels from 0 to 9";
    if (!take_number(parser, &count, what))
        return false;
    if (count < 0 || count > BVH_CHANNEL_KINDS || count != floor(count)) {
        parser->at = before;
        return expected(parser, what);
    }
    for (; joint->channel_count < count; parser->row_size++) {
        uint8_t kind = 0;
        while (kind < BVH_CHANNEL_KINDS && !take(parser, sn_bvh_channel_names[kind]))
            kind++;
        if (kind == BVH_CHANNEL_KINDS)
            return expected(parser, "a channel such as Xposition or Zrotation");
        joint->channels[joint->channel_count++] = kind;
    }
    return true;
}

/* The rest of the line, since names have spaces. An end site is named after its joint. */
static const char *take_name(Parser *parser, int parent, bool end_site) {
    const char *name = parser->at;
    size_t length = strcspn(name, "\r\n{");
    parser->at += length;
    while (length > 0 && is_space(name[length - 1]))
        length--;
    if (!end_site)
        return sn_arena_text(&parser->model->arena, name, length);
    const char *above = json_string_value(json_object_get(
        json_array_get(json_object_get(parser->model->root, "nodes"), (size_t)parent), "name"));
    char own[128];
    snprintf(own, sizeof own, "%.120s_end", above ? above : "");
    return sn_arena_text(&parser->model->arena, own, strlen(own));
}

static bool open_joint(Parser *parser, int parent, bool end_site) {
    BvhLayout *layout = parser->layout;
    Arena *arena = &parser->model->arena;
    if (layout->count == SINEW_MAX_JOINTS)
        return sn_fail(parser->error, SINEW_ERROR_LIMIT, "it has more than the limit of %d joints",
                       SINEW_MAX_JOINTS);
    layout->joints = sn_arena_grow(arena, layout->joints, (size_t)layout->count, sizeof(BvhJoint));
    parser->parents = sn_arena_grow(arena, parser->parents, (size_t)layout->count, sizeof(int));
    const char *name = take_name(parser, parent, end_site);
    if (!layout->joints || !parser->parents || !name)
        return sn_fail_memory(parser->error);
    parser->parents[layout->count] = parent;
    BvhJoint *joint = &layout->joints[layout->count++];
    double offset[3] = {0};
    if (!take(parser, "{"))
        return expected(parser, "{");
    bool channels_first = take(parser, "CHANNELS");
    if (channels_first && !take_channels(parser, joint))
        return false;
    if (!take(parser, "OFFSET"))
        return expected(parser, "OFFSET");
    for (int axis = 0; axis < 3; axis++) {
        if (!take_number(parser, &offset[axis], "the three numbers of an offset"))
            return false;
    }
    if (!channels_first && take(parser, "CHANNELS") && !take_channels(parser, joint))
        return false;
    joint->offset = v3((float)offset[0], (float)offset[1], (float)offset[2]);
    joint->end_site = end_site && joint->channel_count == 0;
    return sn_add_node(parser->model, name, parent, &(Transform){joint->offset, q_identity(), v3(1, 1, 1)},
                       parser->error) >= 0;
}

static bool take_hierarchy(Parser *parser) {
    if (!take(parser, "HIERARCHY"))
        return expected(parser, "HIERARCHY");
    for (int open = -1;;) {
        bool end_site = open >= 0 && (take(parser, "End") || take(parser, "EndSite"));
        if (end_site || take(parser, open < 0 ? "ROOT" : "JOINT")) {
            if (!open_joint(parser, open, end_site))
                return false;
            open = parser->layout->count - 1;
        } else if (open < 0) {
            return parser->layout->count > 0 || expected(parser, "ROOT");
        } else if (take(parser, "}")) {
            open = parser->parents[open];
        } else {
            return expected(parser, "JOINT, End Site or }");
        }
    }
}

/* Reads a joint's numbers for one frame. `values` has an array for each path that the joint has. */
static bool take_key(Parser *parser, const BvhJoint *joint, float *const *values, size_t frame) {
    float parts[BVH_CHANNEL_KINDS] = {joint->offset.x, joint->offset.y, joint->offset.z, 0, 0, 0, 1, 1, 1};
    Quat rotation = q_identity();
    for (int i = 0; i < joint->channel_count; i++) {
        int kind = joint->channels[i], axis = kind % 3;
        double number;
        if (!take_number(parser, &number, "the next number of a frame"))
            return false;
        parts[kind] = (float)number;
        if (kind - axis == BVH_ROTATION)
            rotation = q_mul(rotation, q_about(v3(axis == 0, axis == 1, axis == 2),
                                               (float)fmod(number, 720) * SN_RADIANS));
    }
    if (values[SINEW_TRANSLATION])
        memcpy(values[SINEW_TRANSLATION] + 3 * frame, parts + BVH_POSITION, sizeof(Vec3));
    if (values[SINEW_ROTATION])
        memcpy(values[SINEW_ROTATION] + 4 * frame, &rotation, sizeof rotation);
    if (values[SINEW_SCALE])
        memcpy(values[SINEW_SCALE] + 3 * frame, parts + BVH_SCALE, sizeof(Vec3));
    return true;
}

/* Some exporters, MakeHuman among them, write positions below the root as changes to the offsets. The first
 * frame tells: its positions are then nearer to zero than to the offsets. */
static void add_offsets_if_relative(Parser *parser, float *const *values, size_t frames) {
    BvhLayout *layout = parser->layout;
    double to_zero = 0, to_offsets = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t index = 0; index < (size_t)layout->count; index++) {
            const BvhJoint *joint = &layout->joints[index];
            const float offset[] = {joint->offset.x, joint->offset.y, joint->offset.z};
            for (int axis = 0; axis < 3 && parser->parents[index] >= 0; axis++) {
                if (!memchr(joint->channels, BVH_POSITION + axis, joint->channel_count))
                    continue;
                float *position = values[3 * index + SINEW_TRANSLATION] + axis;
                to_zero += f_abs(*position);
                to_offsets += f_abs(*position - offset[axis]);
                for (size_t frame = 0; layout->relative && frame < frames; frame++)
                    position[3 * frame] += offset[axis];
            }
        }
        layout->relative |= pass == 0 && to_zero < to_offsets / 4;
    }
}

/* A root's offset is mostly zero, since its channels replace it, and that leaves the rest pose hanging below
 * the floor of the motion. Where the first frame bears it out, the rest pose is stood on that floor. */
static bool stand_rest_pose(Parser *parser, const float *first_position) {
    const BvhLayout *layout = parser->layout;
    const BvhJoint *root = layout->joints;
    for (int axis = 0; axis < 3; axis++) {
        if (!memchr(root->channels, BVH_POSITION + axis, root->channel_count))
            return true;
    }
    float *heights = SN_NEW(&parser->model->arena, float, layout->count), lowest = 0;
    if (!heights)
        return sn_fail_memory(parser->error);
    Vec3 up = v3_unit_or(parser->model->options.up, v3(0, 1, 0));
    for (int index = 1; index < layout->count && parser->parents[index] >= 0; index++) {
        heights[index] = heights[parser->parents[index]] + v3_dot(layout->joints[index].offset, up);
        lowest = f_min(lowest, heights[index]);
    }
    float given = v3_dot(root->offset, up), standing = -lowest;
    float first = v3_dot(v3(first_position[0], first_position[1], first_position[2]), up);
    if (given >= standing / 2 || first < (given + standing) / 2)
        return true;
    Vec3 stood = v3_add_scaled(root->offset, up, standing - given);
    return sn_json_set(sn_json_item(parser->model->root, "nodes", 0), "translation",
                       sn_json_floats((float[]){stood.x, stood.y, stood.z}, 3)) ||
           sn_fail_memory(parser->error);
}

/* The file's name without its folder and ending. */
static const char *clip_name(SinewModel *model) {
    const char *slash = strrchr(model->name, '/'), *name = slash ? slash + 1 : model->name,
               *dot = strrchr(name, '.');
    return sn_arena_text(&model->arena, name, dot ? (size_t)(dot - name) : strlen(name));
}

static bool take_frames(Parser *parser, size_t frames, double frame_time) {
    Arena *arena = &parser->model->arena;
    size_t joints = (size_t)parser->layout->count, moving_count = 0;
    float *times = SN_NEW(arena, float, frames), **values = SN_NEW(arena, float *, 3 * joints);
    size_t *moving = SN_NEW(arena, size_t, joints);
    SinewChannel *channels = SN_NEW(arena, SinewChannel, 3 * joints);
    const char *name = clip_name(parser->model);
    if (!times || !values || !moving || !channels || !name)
        return sn_fail_memory(parser->error);
    int count = 0;
    for (size_t index = 0; index < joints; index++) {
        const BvhJoint *joint = &parser->layout->joints[index];
        if (joint->channel_count > 0)
            moving[moving_count++] = index;
        for (int i = 0; i < joint->channel_count; i++) {
            SinewChannelPath path = (SinewChannelPath)(joint->channels[i] / 3);
            float **own = &values[3 * index + path];
            if (*own)
                continue;
            *own = SN_NEW(arena, float, frames *(path == SINEW_ROTATION ? 4 : 3));
            if (!*own)
                return sn_fail_memory(parser->error);
            channels[count++] = (SinewChannel){(int)index, path, SINEW_LINEAR, (int)frames, times, *own};
        }
    }
    for (size_t frame = 0; frame < frames; frame++) {
        times[frame] = (float)((double)frame * frame_time);
        for (size_t i = 0; i < moving_count; i++) {
            if (!take_key(parser, &parser->layout->joints[moving[i]], values + 3 * moving[i], frame))
                return sn_error_prefix(parser->error, "frame %zu of %zu", frame + 1, frames);
        }
    }
    add_offsets_if_relative(parser, values, frames);
    if (!stand_rest_pose(parser, values[SINEW_TRANSLATION]))
        return false;
    skip_spaces(parser);
    if (is_digit(*parser->at) || *parser->at == '-')
        sn_model_warn(parser->model,
                      "the numbers after frame %zu are left out; correct \"Frames:\" to use them", frames);
    return sn_add_animation(parser->model, name, channels, count, parser->error) >= 0 &&
           sn_bvh_stand(parser->model, parser->error);
}

static bool take_motion(Parser *parser) {
    double frames, frame_time;
    if (!take(parser, "MOTION"))
        return parser->at == parser->end || expected(parser, "MOTION");
    if (!take(parser, "Frames"))
        return expected(parser, "Frames:");
    if (!take_number(parser, &frames, "the number of frames"))
        return false;
    if (!take(parser, "Frame") || !take(parser, "Time"))
        return expected(parser, "Frame Time:");
    if (!take_number(parser, &frame_time, "the seconds that a frame lasts"))
        return false;
    if (frames > SINEW_MAX_FRAMES)
        return sn_fail(parser->error, SINEW_ERROR_LIMIT, "it has %.0f frames; the limit is %d", frames,
                       SINEW_MAX_FRAMES);
    if (frames < 0 || (frames > 1 && !(frame_time >= 1e-6 && frame_time <= 1e6)))
        return sn_fail(
            parser->error, SINEW_ERROR_INPUT,
            "\"Frames:\" must not be negative, and \"Frame Time:\" must be the seconds that a frame lasts");
    if (2 * frames * (double)parser->row_size > (double)(parser->end - parser->at))
        return sn_fail(parser->error, SINEW_ERROR_INPUT,
                       "cut short: it has too few numbers for its %.0f frames; copy or export the file again",
                       frames);
    return frames < 1 || parser->row_size == 0 || take_frames(parser, (size_t)frames, frame_time);
}

bool sn_bvh_parse(SinewModel *model, Bytes text, SinewError *error) {
    const char *start = (const char *)text.data;
    Parser parser = {model,
                     error,
                     start,
                     start + strspn(start, "\xef\xbb\xbf"),
                     start + text.size,
                     SN_NEW(&model->arena, BvhLayout, 1)};
    model->bvh = parser.layout;
    return parser.layout ? take_hierarchy(&parser) && take_motion(&parser) : sn_fail_memory(error);
}
