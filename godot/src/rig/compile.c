/* From a recipe to a rig: the rig file or else a proposal, then libraries, styles and structural settings. */
#include "rig/recipe.h"

#include <string.h>

typedef struct Draft {
    Var recipe, faults;
    const SinewSkeleton *skeleton;
    SinewBuilder *builder;
    SinewClip **clips;
    int clip_count;
    SinewError error;
} Draft;

static void note(Draft *draft, const char *message) {
    append(draft->faults, v_text(message));
}

static bool lend_clips(Draft *draft) {
    Var animations = get(draft->recipe, "animations"), names = ask(animations, "keys");
    draft->clips = temporary((size_t)size_of(names), sizeof(SinewClip *));
    for (int i = 0; i < size_of(names); i++) {
        const char *name = as_text(item(names, i));
        SinewError error = {SINEW_OK};
        SinewClip *clip = recipe_make_clip(draft->recipe, get(animations, name), draft->skeleton, &error);
        if (error.status != SINEW_OK)
            note(draft, format("The animation \"%s\" is left out: %s", name, sentence(error.message)));
        if (!clip)
            continue;
        draft->clips[draft->clip_count++] = clip;
        if (!sinew_builder_add_clip(draft->builder, name, clip, &draft->error))
            return false;
    }
    return true;
}

static bool read_file(Draft *draft, Var file) {
    size_t size;
    const void *text = as_bytes(get(file, "bytes"), &size);
    return sinew_builder_read(draft->builder, text, size, as_text(get(file, "source")), &draft->error);
}

static bool propose(Draft *draft) {
    Legs legs = (Legs)as_int(get(draft->recipe, "legs"));
    if (!sinew_builder_propose(draft->builder, draft->skeleton, &draft->error))
        return false;
    /* Only a skeleton with legs is given a walker, which has this setting. */
    bool has_legs = sinew_builder_set(draft->builder, "Walk.walker.styles", "null", NULL);
    if (!has_legs && legs != LEGS_UNTOUCHED)
        note(draft,
             "The skeleton has no legs that Sinew can find, so it cannot walk. List them in a rig file, "
             "or set `legs` to Untouched.");
    if (!has_legs || legs == LEGS_WALKER)
        return true;
    return sinew_builder_remove(draft->builder, "Walk", &draft->error) &&
           (legs == LEGS_UNTOUCHED ||
            sinew_builder_add(draft->builder, "Feet", "foot_placement", NULL, &draft->error));
}

static void change(Draft *draft, const char *key, const char *value) {
    SinewError error;
    if (!sinew_builder_set(draft->builder, key, value, &error))
        note(draft, format("The setting %s is ignored: %s", key, sentence(error.message)));
}

static void choose_styles(Draft *draft) {
    Var styles = v_new(TYPE(ARRAY)), named = get(draft->recipe, "styles"),
        air = get(draft->recipe, "air_style");
    for (int i = 0; i < size_of(named); i++) {
        if (as_bool(item(named, i)))
            append(styles, item(named, i));
    }
    if (as_bool(air)) {
        Var style = v_new(TYPE(DICTIONARY));
        put(style, "clip", air);
        put(style, "air", v_bool(true));
        append(styles, style);
    }
    if (size_of(styles) > 0)
        change(draft, "styles", as_text(CALL(instantiate("JSON"), "stringify", styles)));
}

static bool write_draft(Draft *draft) {
    Var rig = get(draft->recipe, "rig"), libraries = get(draft->recipe, "libraries");
    if (!lend_clips(draft) || !(is_nil(rig) ? propose(draft) : read_file(draft, rig)))
        return false;
    for (int i = 0; i < size_of(libraries); i++) {
        if (!read_file(draft, item(libraries, i)))
            return false;
    }
    choose_styles(draft);
    Var structure = get(draft->recipe, "structure"), keys = ask(structure, "keys");
    for (int i = 0; i < size_of(keys); i++)
        change(draft, as_text(item(keys, i)), as_text(get(structure, as_text(item(keys, i)))));
    return true;
}

static void note_broken(void *draft, const char *subject, SinewVerdict verdict, const char *message) {
    if (verdict == SINEW_BROKEN)
        note(draft, sentence(strstr(message, subject) ? message : format("%s: %s", subject, message)));
}

static SinewRig *compile(Draft *draft, Var *text) {
    size_t size = sinew_builder_write(draft->builder, NULL, 0) + 1;
    char *written = temporary(size, 1);
    sinew_builder_write(draft->builder, written, size);
    *text = v_text(written);
    SinewRig *rig = sinew_rig_create(draft->builder, draft->skeleton, &draft->error);
    if (!rig) {
        /* Every fault, where compiling stops at the first. */
        int before = size_of(draft->faults);
        sinew_builder_verify(draft->builder, draft->skeleton, note_broken, draft, NULL);
        if (size_of(draft->faults) == before)
            note(draft, sentence(draft->error.message));
    }
    for (int i = 0; rig && sinew_rig_warning(rig, i); i++)
        note(draft, sentence(sinew_rig_warning(rig, i)));
    return rig;
}

SinewRig *recipe_make_rig(Var recipe, const SinewSkeleton *skeleton, Var *text, Var faults) {
    Draft draft = {recipe, faults, skeleton};
    SinewRig *rig = NULL;
    draft.builder = sinew_builder_create(NULL, &draft.error);
    if (draft.builder && write_draft(&draft))
        rig = compile(&draft, text);
    else
        note(&draft, sentence(draft.error.message));
    sinew_builder_destroy(draft.builder);
    for (int i = 0; i < draft.clip_count; i++)
        sinew_clip_destroy(draft.clips[i]);
    return rig;
}
