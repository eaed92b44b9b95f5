/* An FBX file's objects, their properties and the connections between them. */
#ifndef SN_IO_FBX_OBJECTS_H
#define SN_IO_FBX_OBJECTS_H

#include "io/fbx/records.h"
#include "io/omissions.h"

typedef struct FbxLink {
    struct FbxObject *source;
    const char *property; /* of the object that it is connected to; "" for the object itself */
    struct FbxLink *next;
} FbxLink;

typedef struct FbxObject {
    int64_t id;
    const FbxRecord *record;
    const char *type, *subtype, *name;      /* as "Model", "LimbNode" and "Hips" */
    const FbxRecord *properties, *defaults; /* either may be NULL */
    FbxLink *links, *last_link;             /* what is connected to it, in the file's order */
    int made;                               /* 1 + the index of what it has become, or 0 */
    void *read;                             /* what has been read from it, or NULL */
} FbxObject;

typedef struct Fbx {
    FbxFile file;
    SinewModel *model;
    size_t object_count;
    FbxObject *objects; /* in the file's order */
    FbxObject scene;    /* it has the global settings for properties */
    double ticks;       /* a second */
    Omissions omissions;
    int node_count;
    struct FbxNode *nodes; /* parents first; the first is the scene */
} Fbx;

bool sn_fbx_read_objects(Fbx *fbx);

/* A NULL subtype matches any. */
bool sn_fbx_is(const FbxObject *object, const char *type, const char *subtype);
/* The first of a type that is connected to the object, or NULL. */
FbxObject *sn_fbx_source(const FbxObject *object, const char *type, const char *subtype);

/* Its values start at FBX_PROPERTY_VALUE. NULL when it is absent. */
const FbxRecord *sn_fbx_property(const FbxObject *object, const char *name);
enum { FBX_PROPERTY_VALUE = 4 };
double sn_fbx_real(const FbxObject *object, const char *name, double fallback);
/* `fallback` for one that is not from 0 to below `count`. */
int sn_fbx_choice(const FbxObject *object, const char *name, int count, int fallback);
Vec3 sn_fbx_triple(const FbxObject *object, const char *name, float fallback);

#define FBX_LINKS(link, object) for (const FbxLink *link = (object)->links; link; link = link->next)

#endif
