/* The clips that a scene's walker moves as. */
#ifndef SN_BAKE_STYLES_H
#define SN_BAKE_STYLES_H

#include "bake/scene.h"

/* Gives the builder the clips that styles may name, if the shot or the builder has any styles. The scene
 * keeps them until it closes. It does nothing the second time. */
bool sn_lend_clips(Scene *scene, SinewBuilder *builder, SinewError *error);
/* Gives a shot's "styles" to its walker, once the clips are lent. */
bool sn_give_styles(const Shot *shot, SinewBuilder *builder, SinewError *error);
/* Lends a model's clips, for a rig that has no shot. */
bool sn_lend_model_clips(const SinewModel *model, const SinewSkeleton *skeleton, SinewBuilder *builder,
                         LentClips *lent, Arena *arena, SinewError *error);
void sn_release_clips(LentClips *lent);

/* Whether the model has a clip that its walker could move as, and was given no styles. */
bool sn_has_unused_cycle(const Scene *scene);
/* The walker that `key` names, or with no key the first. NULL when there is none. */
Value *sn_listed_walker(const SinewBuilder *builder, const char *key);

#endif
