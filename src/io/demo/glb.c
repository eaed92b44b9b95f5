#include "io/demo/glb.h"

#include "base/error.h"
#include "io/demo/shapes.h"

#include <jansson.h>
#include <string.h>

enum {
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    VERTEX_BUFFER = 34962,
    INDEX_BUFFER = 34963
};
enum { VERTEX_VIEW, INDEX_VIEW, BIND_VIEW };

typedef struct BindMatrices {
    float values[SN_DEMO_JOINTS][16];
} BindMatrices;

/* The vertices lie in the buffer as they do in memory, then the triangles, then any bind matrices. */
typedef struct Document {
    const DemoMesh *mesh;
    const BindMatrices *binds;
    json_t *root, *accessors;
    bool failed;
} Document;

static void put(Document *document, json_t *object, const char *key, json_t *value) {
    document->failed |= json_object_set_new(object, key, value) != 0;
}

static void append(Document *document, json_t *list, json_t *value) {
    document->failed |= json_array_append_new(list, value) != 0;
}

static json_t *vector(Vec3 v) {
    return json_pack("[fff]", (double)v.x, (double)v.y, (double)v.z);
}

static int add_accessor(Document *document, int view, size_t offset, int component, const char *type,
                        int count) {
    append(document, document->accessors,
           json_pack("{sisisisssi}", "bufferView", view, "byteOffset", (int)offset, "componentType",
                     component, "type", type, "count", count));
    return (int)json_array_size(document->accessors) - 1;
}

static int add_attribute(Document *document, json_t *attributes, const char *name, size_t offset,
                         int component, const char *type) {
    int accessor = add_accessor(document, VERTEX_VIEW, offset, component, type, document->mesh->vertex_count);
    put(document, attributes, name, json_integer(accessor));
    return accessor;
}

static json_t *make_attributes(Document *document) {
    const DemoMesh *mesh = document->mesh;
    Vec3 low = mesh->vertices[0].position, high = low;
    for (int i = 1; i < mesh->vertex_count; i++) {
        Vec3 p = mesh->vertices[i].position;
        low = v3(f_min(low.x, p.x), f_min(low.y, p.y), f_min(low.z, p.z));
        high = v3(f_max(high.x, p.x), f_max(high.y, p.y), f_max(high.z, p.z));
    }
    json_t *attributes = json_object();
    int positions =
        add_attribute(document, attributes, "POSITION", offsetof(DemoVertex, position), FLOAT, "VEC3");
    put(document, json_array_get(document->accessors, (size_t)positions), "min", vector(low));
    put(document, json_array_get(document->accessors, (size_t)positions), "max", vector(high));
    add_attribute(document, attributes, "NORMAL", offsetof(DemoVertex, normal), FLOAT, "VEC3");
    add_attribute(document, attributes, "COLOR_0", offsetof(DemoVertex, colour), FLOAT, "VEC3");
    if (document->binds) {
        add_attribute(document, attributes, "JOINTS_0", offsetof(DemoVertex, joints), UNSIGNED_SHORT, "VEC4");
        add_attribute(document, attributes, "WEIGHTS_0", offsetof(DemoVertex, weights), FLOAT, "VEC4");
    }
    return attributes;
}

static json_t *make_material(const char *name, double roughness, Vec3 glow) {
    return json_pack("{sss{sfsf}so}", "name", name, "pbrMetallicRoughness", "metallicFactor", 0.0,
                     "roughnessFactor", roughness, "emissiveFactor", vector(glow));
}

/* The triangles from `first_glowing` on get the second material. */
static void add_mesh(Document *document, const char *name, double roughness, int first_glowing) {
    json_t *attributes = make_attributes(document), *primitives = json_array(), *materials = json_array();
    int starts[3] = {0, first_glowing, document->mesh->triangle_count};
    for (int part = 0; part < 2 && starts[part] < starts[part + 1]; part++) {
        int indices = add_accessor(document, INDEX_VIEW, (size_t)starts[part] * sizeof(DemoTriangle),
                                   UNSIGNED_INT, "SCALAR", 3 * (starts[part + 1] - starts[part]));
        append(document, primitives,
               json_pack("{sOsisi}", "attributes", attributes, "indices", indices, "material", part));
        append(document, materials,
               part ? make_material("light", 0.5, v3(1, 0.6f, 0.1f))
                    : make_material(name, roughness, v3_zero()));
    }
    json_decref(attributes);
    put(document, document->root, "meshes", json_pack("[{ssso}]", "name", name, "primitives", primitives));
    put(document, document->root, "materials", materials);
}

static Document begin(const DemoMesh *mesh, const BindMatrices *binds) {
    json_t *root =
        json_pack("{s{ssss}sis[]}", "asset", "version", "2.0", "generator", "Sinew", "scene", 0, "accessors");
    return (Document){mesh, binds, root, json_object_get(root, "accessors")};
}

static unsigned char *put_word(unsigned char *out, size_t word) {
    for (int i = 0; i < 4; i++)
        *out++ = (unsigned char)(word >> 8 * i);
    return out;
}

static bool pack(const Document *document, const size_t sizes[3], DemoFile *file) {
    size_t length = json_dumpb(document->root, NULL, 0, JSON_COMPACT), padded = sn_align(length, 4);
    size_t binary = sizes[0] + sizes[1] + sizes[2];
    file->size = 28 + padded + binary;
    file->bytes = SN_NEW(document->mesh->arena, unsigned char, file->size);
    if (!file->bytes || length == 0)
        return false;
    unsigned char *out = put_word(put_word(put_word(file->bytes, 0x46546c67), 2), file->size);
    out = put_word(put_word(out, padded), 0x4e4f534a);
    memset(out, ' ', padded);
    if (json_dumpb(document->root, (char *)out, length, JSON_COMPACT) != length)
        return false;
    out = put_word(put_word(out + padded, binary), 0x004e4942);
    const void *parts[3] = {document->mesh->vertices, document->mesh->triangles, document->binds};
    for (int i = 0; i < 3 && parts[i]; out += sizes[i++])
        memcpy(out, parts[i], sizes[i]);
    return true;
}

static bool finish(Document *document, DemoFile *file, SinewError *error) {
    size_t sizes[3] = {(size_t)document->mesh->vertex_count * sizeof(DemoVertex),
                       (size_t)document->mesh->triangle_count * sizeof(DemoTriangle),
                       document->binds ? sizeof(BindMatrices) : 0};
    json_t *views = json_array();
    int offset = 0;
    for (int view = 0; view < 3 && sizes[view] > 0; offset += (int)sizes[view++])
        append(document, views,
               json_pack("{sisisi}", "buffer", 0, "byteOffset", offset, "byteLength", (int)sizes[view]));
    put(document, json_array_get(views, VERTEX_VIEW), "byteStride", json_integer(sizeof(DemoVertex)));
    put(document, json_array_get(views, VERTEX_VIEW), "target", json_integer(VERTEX_BUFFER));
    put(document, json_array_get(views, INDEX_VIEW), "target", json_integer(INDEX_BUFFER));
    put(document, document->root, "bufferViews", views);
    put(document, document->root, "buffers", json_pack("[{si}]", "byteLength", offset));
    bool packed = !document->failed && pack(document, sizes, file);
    json_decref(document->root);
    return packed || sn_fail_memory(error);
}

static void add_skeleton(Document *document, const DemoCreature *creature, BindMatrices *binds) {
    json_t *nodes = json_array(), *joints = json_array();
    for (int joint = 0; joint < SN_DEMO_JOINTS; joint++) {
        append(document, nodes,
               json_pack("{ssso}", "name", creature->names[joint], "translation",
                         vector(creature->rest[joint].translation)));
        append(document, joints, json_integer(joint));
        Vec3 at = creature->positions[joint];
        memcpy(binds->values[joint], (float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -at.x, -at.y, -at.z, 1},
               sizeof binds->values[joint]);
        if (creature->parents[joint] < 0)
            continue;
        json_t *parent = json_array_get(nodes, (size_t)creature->parents[joint]);
        if (!json_object_get(parent, "children"))
            put(document, parent, "children", json_array());
        append(document, json_object_get(parent, "children"), json_integer(joint));
    }
    append(document, nodes, json_pack("{sssisi}", "name", "strider", "mesh", 0, "skin", 0));
    put(document, document->root, "nodes", nodes);
    put(document, document->root, "scenes", json_pack("[{s[ii]}]", "nodes", 0, SN_DEMO_JOINTS));
    int matrices = add_accessor(document, BIND_VIEW, 0, FLOAT, "MAT4", SN_DEMO_JOINTS);
    put(document, document->root, "skins",
        json_pack("[{sosi}]", "joints", joints, "inverseBindMatrices", matrices));
}

bool sn_demo_creature_file(DemoFile *file, Arena *arena, SinewError *error) {
    DemoCreature creature;
    BindMatrices binds;
    if (!sn_demo_creature(&creature, arena, error))
        return false;
    Document document = begin(&creature.mesh, &binds);
    add_mesh(&document, "strider", 0.35, creature.first_glowing);
    add_skeleton(&document, &creature, &binds);
    return finish(&document, file, error);
}

static bool make_scenery(DemoFile *file, const DemoMesh *mesh, const char *name, SinewError *error) {
    Document document = begin(mesh, NULL);
    add_mesh(&document, name, 0.95, mesh->triangle_count);
    put(&document, document.root, "nodes", json_pack("[{sssi}]", "name", name, "mesh", 0));
    put(&document, document.root, "scenes", json_pack("[{s[i]}]", "nodes", 0));
    return finish(&document, file, error);
}

bool sn_demo_course_file(DemoFile *file, Arena *arena, SinewError *error) {
    DemoCourse course;
    return sn_demo_course(&course, arena, error) && make_scenery(file, &course.mesh, "course", error);
}

bool sn_demo_floor_file(DemoFile *file, SinewPoint low, SinewPoint high, Arena *arena, SinewError *error) {
    DemoMesh mesh = {.arena = arena};
    for (int corner = 0; corner < 4; corner++) {
        Vec3 at =
            v3((float)(corner & 1 ? high.x : low.x), (float)low.y, (float)(corner & 2 ? high.z : low.z));
        sn_demo_vertex(&mesh, at, sn_demo_colour(0xb9b4a8), 0);
    }
    sn_demo_triangle(&mesh, 0, 2, 3);
    sn_demo_triangle(&mesh, 0, 3, 1);
    sn_demo_find_normals(&mesh);
    return mesh.failed ? sn_fail_memory(error) : make_scenery(file, &mesh, "floor", error);
}
