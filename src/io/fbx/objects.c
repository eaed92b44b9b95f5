#include "io/fbx/objects.h"

#include <stdlib.h>
#include <string.h>

/* Every object searches its type's defaults, so no more of them count. */
enum { MOST_DEFAULTS = 256 };

bool sn_fbx_is(const FbxObject *object, const char *type, const char *subtype) {
    return strcmp(object->type, type) == 0 && (!subtype || strcmp(object->subtype, subtype) == 0);
}

FbxObject *sn_fbx_source(const FbxObject *object, const char *type, const char *subtype) {
    FBX_LINKS(link, object) {
        if (sn_fbx_is(link->source, type, subtype))
            return link->source;
    }
    return NULL;
}

static const FbxRecord *find_named(const FbxRecord *list, const char *name, int most) {
    FBX_EACH(record, list) {
        if (most-- == 0)
            break;
        if (strcmp(sn_fbx_text(record, 0), name) == 0)
            return record;
    }
    return NULL;
}

const FbxRecord *sn_fbx_property(const FbxObject *object, const char *name) {
    const FbxRecord *own = find_named(object->properties, name, INT32_MAX);
    return own ? own : find_named(object->defaults, name, MOST_DEFAULTS);
}

double sn_fbx_real(const FbxObject *object, const char *name, double fallback) {
    return sn_fbx_number(sn_fbx_property(object, name), FBX_PROPERTY_VALUE, fallback);
}

int sn_fbx_choice(const FbxObject *object, const char *name, int count, int fallback) {
    int choice = (int)sn_fbx_index(sn_fbx_real(object, name, fallback), (size_t)count);
    return choice < count ? choice : fallback;
}

Vec3 sn_fbx_triple(const FbxObject *object, const char *name, float fallback) {
    const FbxRecord *property = sn_fbx_property(object, name);
    double numbers[3];
    for (size_t i = 0; i < 3; i++)
        numbers[i] = sn_fbx_number(property, FBX_PROPERTY_VALUE + i, fallback);
    return sn_fbx_vector(numbers);
}

static int64_t id_of(const FbxRecord *record, size_t index) {
    return index < record->count && record->values[index].type == 'N' ? record->values[index].id : -1;
}

static FbxObject object_of(const Fbx *fbx, const FbxRecord *record, const FbxRecord *definitions) {
    /* Text has "Model::Hips". Binary has the class after a zero byte. */
    const char *name = sn_fbx_text(record, 1), *colons = fbx->file.is_text ? strstr(name, "::") : NULL;
    const FbxRecord *definition = find_named(definitions, record->name, MOST_DEFAULTS);
    const FbxRecord *template = definition ? definition->child : NULL;
    for (int i = 0; template && strcmp(template->name, "PropertyTemplate") != 0; i++)
        template = i < MOST_DEFAULTS ? template->next : NULL;
    return (FbxObject){id_of(record, 0),
                       record,
                       record->name,
                       sn_fbx_text(record, 2),
                       colons ? colons + 2 : name,
                       sn_fbx_child(record, "Properties70"),
                       template ? template->child : NULL};
}

static int by_id(const void *a, const void *b) {
    const FbxObject *first = *(FbxObject *const *)a, *second = *(FbxObject *const *)b;
    return first->id != second->id ? (first->id > second->id) - (first->id < second->id)
                                   : (first > second) - (first < second);
}

static FbxObject *find_object(Fbx *fbx, FbxObject **sorted, int64_t id) {
    size_t low = 0;
    for (size_t high = fbx->object_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sorted[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return id == 0 ? &fbx->scene : low < fbx->object_count && sorted[low]->id == id ? sorted[low] : NULL;
}

/* A connection is "OO", "OP", "PO" or "PP": each end is an object, or an object and a property. */
static bool connect(Fbx *fbx, FbxObject **sorted, const FbxRecord *connections) {
    FBX_EACH(record, connections) {
        size_t second = sn_fbx_text(record, 0)[0] == 'P' ? 3 : 2;
        FbxObject *source = find_object(fbx, sorted, id_of(record, 1));
        FbxObject *target = find_object(fbx, sorted, id_of(record, second));
        if (!source || !target)
            continue;
        FbxLink *link = FBX_NEW(&fbx->file, FbxLink, 1);
        if (!link)
            return false;
        *link = (FbxLink){source, sn_fbx_text(record, second + 1)};
        *(target->links ? &target->last_link->next : &target->links) = link;
        target->last_link = link;
    }
    return true;
}

/* Newer files may opt in to a coarser clock. */
static double ticks_of(const FbxFile *file) {
    const FbxRecord *header = sn_fbx_child(&file->root, "FBXHeaderExtension");
    const FbxRecord *stated = sn_fbx_child(sn_fbx_child(header, "OtherFlags"), "TCDefinition");
    bool states = stated && sn_fbx_number(sn_fbx_child(header, "FBXHeaderVersion"), 0, 0) >= 1004;
    return (states ? sn_fbx_number(stated, 0, 0) == 127 : file->version < 8000) ? 46186158000.0 : 141120000.0;
}

bool sn_fbx_read_objects(Fbx *fbx) {
    FbxFile *file = &fbx->file;
    const FbxRecord *objects = sn_fbx_child(&file->root, "Objects");
    const FbxRecord *connections = sn_fbx_child(&file->root, "Connections");
    const FbxRecord *definitions = sn_fbx_child(&file->root, "Definitions");
    if (!objects || !connections)
        return sn_fbx_damaged(file, "it has no %s", objects ? "Connections" : "Objects");
    fbx->scene = (FbxObject){
        0,  NULL,       "",
        "", "RootNode", sn_fbx_child(sn_fbx_child(&file->root, "GlobalSettings"), "Properties70")};
    fbx->ticks = ticks_of(file);
    FBX_EACH(record, objects) {
        fbx->object_count++;
    }
    fbx->objects = FBX_NEW(file, FbxObject, fbx->object_count);
    FbxObject **sorted = fbx->objects ? FBX_NEW(file, FbxObject *, fbx->object_count) : NULL;
    if (!sorted)
        return false;
    size_t count = 0;
    FBX_EACH(record, objects) {
        fbx->objects[count] = object_of(fbx, record, definitions);
        sorted[count] = &fbx->objects[count];
        count++;
    }
    qsort(sorted, count, sizeof *sorted, by_id);
    return connect(fbx, sorted, connections);
}
