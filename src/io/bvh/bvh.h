/* Biovision Hierarchy: motion capture as text. */
#ifndef SN_IO_BVH_BVH_H
#define SN_IO_BVH_BVH_H

#include "io/recording.h"

enum { BVH_POSITION = 0, BVH_ROTATION = 3, BVH_SCALE = 6, BVH_CHANNEL_KINDS = 9 }; /* plus the axis */

typedef struct BvhJoint {
    Vec3 offset;
    bool end_site;
    uint8_t channel_count, channels[BVH_CHANNEL_KINDS];
} BvhJoint;

/* Joint i is node i. */
typedef struct BvhLayout {
    int count;
    BvhJoint *joints;
    bool relative; /* below the roots, position channels add to the offsets */
} BvhLayout;

extern const char *const sn_bvh_channel_names[BVH_CHANNEL_KINDS];

/* Fills an empty model. The text ends with a zero byte. */
bool sn_bvh_parse(SinewModel *model, Bytes text, SinewError *error);
/* Gives a parsed capture a rest pose that stands, where its own does not. */
bool sn_bvh_stand(SinewModel *model, SinewError *error);
/* A model that came from BVH keeps its joints' channels and their order. Failed writes are left in `stream`.
 */
bool sn_bvh_write(const SinewModel *model, const Recording *recording, FILE *stream, SinewError *error);
bool sn_bvh_save(const SinewModel *model, const Recording *recording, const char *path, SinewError *error);

#endif
