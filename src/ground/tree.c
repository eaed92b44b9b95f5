#include "ground/tree.h"

#include "base/memory.h"
#include "ground/pairs.h"
#include "ground/split.h"

#include <string.h>

/* From this depth on, no split is more uneven than one to three and the fullest run is split first. A child
 * then holds at most a quarter of its parent, so 4^13 > SINEW_MAX_TRIANGLES keeps within MESH_MAX_DEPTH. */
enum { EVEN_DEPTH = MESH_MAX_DEPTH - 14 };

/* Planes are rounded outwards by at least this share of a step, which covers a box test's own rounding. */
#define PLANE_MARGIN (1.0f / 256)

typedef struct Builder {
    const SinewMeshDef *def;
    SinewMesh *mesh;
    MeshNode *nodes;
    MeshQuad *quads;
    uint32_t node_count, node_capacity, quad_count;
} Builder;

typedef struct Children {
    BuildRun runs[MESH_BRANCHES];
    int count;
} Children;

static void *allocate_lines(const SinewAllocator *allocator, size_t count, size_t size, void **memory) {
    char *start = *memory = sn_allocate(allocator, count + MESH_CACHE_LINE / size + 1, size);
    return start ? start + (sn_align((uintptr_t)start, MESH_CACHE_LINE) - (uintptr_t)start) : NULL;
}

static bool resize_nodes(Builder *builder, uint32_t capacity) {
    SinewMesh *mesh = builder->mesh;
    void *memory;
    MeshNode *nodes = allocate_lines(&mesh->allocator, capacity, sizeof *nodes, &memory);
    if (!nodes)
        return false;
    if (builder->nodes)
        memcpy(nodes, builder->nodes, builder->node_count * sizeof *nodes);
    sn_release(&mesh->allocator, mesh->node_memory);
    mesh->node_memory = memory;
    mesh->nodes = builder->nodes = nodes;
    builder->node_capacity = capacity;
    return true;
}

static Bounds quad_bounds(const MeshQuad *quad) {
    Bounds bounds;
    for (int axis = 0; axis < 3; axis++) {
        const float *at = quad->at[axis];
        bounds.low[axis] = f_min(f_min(at[0], at[1]), f_min(at[2], at[3]));
        bounds.high[axis] = f_max(f_max(at[0], at[1]), f_max(at[2], at[3]));
    }
    bounds.low[BOUNDS_SIZE_AXIS] = bounds.high[BOUNDS_SIZE_AXIS] = bounds_longest(&bounds);
    return bounds;
}

static int list_items(const SinewMeshDef *def, BuildItem *items) {
    int count = 0;
    for (int triangle = 0; triangle < def->triangle_count;) {
        MeshQuad quad;
        int held = sn_mesh_read_quad(def, triangle, &quad);
        if (held > 0)
            items[count++] = (BuildItem){quad_bounds(&quad), triangle};
        triangle += i_max(held, 1);
    }
    return count;
}

/* The child most worth splitting among those too full for one node, or -1. */
static int child_to_split(const Children *children, bool even) {
    int best = -1;
    double most = -1;
    for (int i = 0; i < children->count; i++) {
        const BuildRun *run = &children->runs[i];
        double worth = even ? (double)run->count : (double)bounds_area(&run->bounds);
        if (run->count > MESH_BRANCHES && worth > most) {
            most = worth;
            best = i;
        }
    }
    return best;
}

/* A child's quads become children themselves where there is room, which saves a node. */
static void dissolve_small_children(Children *children) {
    for (int i = 0, count = children->count; i < count; i++) {
        BuildRun run = children->runs[i];
        if (children->count + run.count - 1 > MESH_BRANCHES)
            continue;
        for (int item = 0; item < run.count; item++)
            children->runs[item ? children->count++ : i] =
                (BuildRun){run.items[item].bounds, &run.items[item], 1};
    }
}

static void divide(BuildRun run, bool even, Children *children) {
    children->runs[0] = run;
    children->count = 1;
    while (children->count < MESH_BRANCHES) {
        int chosen = child_to_split(children, even);
        if (chosen < 0)
            break;
        BuildRun *split = &children->runs[chosen];
        sn_build_split(*split, even ? (split->count + 3) / 4 : 1, split, &children->runs[children->count++]);
    }
    dissolve_small_children(children);
}

static MeshNode node_around(const Bounds *bounds) {
    MeshNode node = {0};
    for (int axis = 0; axis < 3; axis++) {
        node.corner[axis] = bounds->low[axis] - bounds_extent(bounds, axis) / 1024;
        node.step[axis] = f_max((bounds->high[axis] - node.corner[axis]) / 254, SN_TINY);
    }
    return node;
}

static void set_planes(MeshNode *node, int slot, const Bounds *bounds) {
    for (int axis = 0; axis < 3; axis++) {
        float low = (bounds->low[axis] - node->corner[axis]) / node->step[axis];
        float high = (bounds->high[axis] - node->corner[axis]) / node->step[axis];
        node->planes[axis][slot] = (uint8_t)(int)(low - PLANE_MARGIN);
        node->planes[3 + axis][slot] = (uint8_t)(int)(high + (1 + PLANE_MARGIN));
    }
}

static bool build_node(Builder *builder, uint32_t index, BuildRun run, int depth) {
    Children children;
    divide(run, depth >= EVEN_DEPTH, &children);
    MeshNode node = node_around(&run.bounds);
    int slot = 0;
    for (int i = 0; i < children.count; i++) {
        if (children.runs[i].count > 1)
            set_planes(&node, slot++, &children.runs[i].bounds);
    }
    uint32_t child = builder->node_count;
    if (child + (uint32_t)slot > builder->node_capacity && !resize_nodes(builder, 2 * child + MESH_BRANCHES))
        return false;
    builder->node_count += (uint32_t)slot;
    node.nodes = child << MESH_COUNT_BITS | (uint32_t)slot;
    node.quads = builder->quad_count << MESH_COUNT_BITS | (uint32_t)children.count;
    for (int i = 0; i < children.count; i++) {
        const BuildRun *lone = &children.runs[i];
        if (lone->count == 1) {
            set_planes(&node, slot++, &lone->bounds);
            sn_mesh_read_quad(builder->def, lone->items->triangle, &builder->quads[builder->quad_count++]);
        }
    }
    builder->nodes[index] = node;
    for (int i = 0; i < children.count; i++) {
        if (children.runs[i].count > 1 && !build_node(builder, child++, children.runs[i], depth + 1))
            return false;
    }
    return true;
}

static bool build_from_items(Builder *builder, BuildItem *items, int count) {
    SinewMesh *mesh = builder->mesh;
    mesh->quads = builder->quads =
        allocate_lines(&mesh->allocator, (size_t)count, sizeof(MeshQuad), &mesh->quad_memory);
    if (!builder->quads || !resize_nodes(builder, (uint32_t)count / 8 + 1))
        return false;
    builder->nodes[builder->node_count++] = (MeshNode){0};
    return count == 0 || build_node(builder, 0, sn_build_run(items, count), 0);
}

bool sn_mesh_build_tree(SinewMesh *mesh, const SinewMeshDef *def) {
    BuildItem *items = sn_allocate(&mesh->allocator, (size_t)def->triangle_count, sizeof *items);
    if (!items)
        return false;
    Builder builder = {.def = def, .mesh = mesh};
    bool built = build_from_items(&builder, items, list_items(def, items));
    sn_release(&mesh->allocator, items);
    return built && resize_nodes(&builder, builder.node_count);
}
