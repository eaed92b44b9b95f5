/* A model's triangles as a ground. */
#include "base/suggest.h"
#include "io/gltf/scene.h"
#include "math/placement.h"

#include <stdio.h>
#include <string.h>

/* Further out than this many times its own size, a ground is given an origin of its own. */
#define FAR_AWAY 4.0f

typedef struct Collector {
    Triangles *triangles;
    Matrix upright;
} Collector;

static bool matches(const char *pattern, const char *name) {
    const char *star = NULL, *resume = NULL;
    while (*name) {
        if (*pattern == '*') {
            star = ++pattern;
            resume = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (star) {
            pattern = star;
            name = ++resume;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == 0;
}

static bool mark_matches(Reader *reader, const char *pattern, bool *marks) {
    Suggestion suggestion = sn_suggestion(pattern);
    int count = sn_json_count(reader->root, "nodes");
    bool any = false;
    for (int node = 0; node < count; node++) {
        char number[16];
        snprintf(number, sizeof number, "#%d", node);
        if (strcmp(pattern, number) == 0 ||
            matches(pattern, sn_json_text(sn_json_item(reader->root, "nodes", node), "name")))
            any = marks[node] = true;
    }
    if (any)
        return true;
    for (int node = 0; node < count; node++)
        sn_suggestion_offer(&suggestion, sn_json_text(sn_json_item(reader->root, "nodes", node), "name"));
    sn_fail(reader->error, SINEW_ERROR_INPUT, "no node of the ground is called \"%s\"", pattern);
    return sn_suggestion_append(&suggestion, "`sinew inspect` lists the nodes", reader->error);
}

/* The next entry of a list, without the spaces around it. */
static char *next_entry(const char **list, Arena *arena) {
    const char *start = *list + strspn(*list, " ");
    size_t length = strcspn(start, ",");
    *list = start + length + (start[length] == ',');
    while (length > 0 && start[length - 1] == ' ')
        length--;
    return sn_arena_text(arena, start, length);
}

static bool *choose_nodes(Reader *reader, const Scene *scene, const char *list) {
    bool *chosen = sn_reader_allocate(reader, (size_t)scene->count, sizeof(bool));
    bool *refused = sn_reader_allocate(reader, (size_t)scene->count, sizeof(bool)), listed = false;
    if (!chosen || !refused)
        return NULL;
    while (list && *list) {
        const char *entry = next_entry(&list, &reader->arena);
        if (!entry) {
            sn_fail_memory(reader->error);
            return NULL;
        }
        bool refusal = entry[0] == '!';
        listed |= entry[0] && !refusal;
        if (entry[0] && !mark_matches(reader, entry + refusal, refusal ? refused : chosen))
            return NULL;
    }
    for (int rank = 0; rank < scene->count; rank++) {
        int node = scene->order[rank], parent = scene->parents[node];
        refused[node] |= parent >= 0 && refused[parent];
        chosen[node] |= listed ? parent >= 0 && chosen[parent] : scene->shown[node];
        chosen[node] &= !refused[node];
    }
    return chosen;
}

static SinewPoint turn_point(const Matrix *m, SinewPoint p) {
    return (SinewPoint){m->x.x * p.x + m->y.x * p.y + m->z.x * p.z,
                        m->x.y * p.x + m->y.y * p.y + m->z.y * p.z,
                        m->x.z * p.x + m->y.z * p.y + m->z.z * p.z};
}

static bool add_surface(void *context, const Surface *surface) {
    const Collector *collector = context;
    Triangles *all = collector->triangles;
    if (surface->triangle_count == 0)
        return true;
    uint32_t *indices = all->indices + 3 * (size_t)all->triangle_count;
    for (size_t i = 0; i < 3 * surface->triangle_count; i++)
        indices[i] = surface->indices[i] + (uint32_t)all->vertex_count;
    all->triangle_count += (int)surface->triangle_count;
    Vec3 offset = point_sub(turn_point(&collector->upright, surface->origin), all->origin);
    for (size_t i = 0; i < surface->vertex_count; i++) {
        Vec3 v = v3_add(m_vector(&collector->upright, sn_surface_vertex(surface, i).position), offset);
        if (all->vertex_count == 0)
            all->low = all->high = v;
        all->low = v3(f_min(all->low.x, v.x), f_min(all->low.y, v.y), f_min(all->low.z, v.z));
        all->high = v3(f_max(all->high.x, v.x), f_max(all->high.y, v.y), f_max(all->high.z, v.z));
        all->vertices[all->vertex_count++] = v;
    }
    return true;
}

/* Exact for the six axes. */
static Matrix upright_matrix(const SinewModel *model) {
    Matrix m = m_rigid(sn_model_upright(model), v3_zero());
    Vec3 *axes[] = {&m.x, &m.y, &m.z};
    for (int i = 0; i < 3; i++) {
        Vec3 whole = v3(f_round(axes[i]->x), f_round(axes[i]->y), f_round(axes[i]->z));
        *axes[i] = v3_distance(whole, *axes[i]) < 1e-6f ? whole : *axes[i];
    }
    return m;
}

static bool collect(Reader *reader, Scene *scene, const bool *chosen, Triangles *all) {
    Collector collector = {all, upright_matrix(reader->model)};
    if (!sn_visit_surfaces(reader, scene, chosen, add_surface, &collector))
        return false;
    Vec3 middle = v3_lerp(all->low, all->high, 0.5f);
    if (v3_length(middle) <= FAR_AWAY * v3_distance(all->low, all->high))
        return true;
    all->origin = point_add(all->origin, middle);
    all->vertex_count = all->triangle_count = 0;
    return sn_visit_surfaces(reader, scene, chosen, add_surface, &collector);
}

/* Nothing can stand on a ground whose faces all point down, so it can only have been wound the other way. */
static void face_up(const SinewModel *model, Triangles *all) {
    double up = 0, down = 0;
    uint32_t *end = all->indices + 3 * (size_t)all->triangle_count;
    for (const uint32_t *corners = all->indices; corners < end; corners += 3) {
        Vec3 a = all->vertices[corners[0]];
        float area = v3_cross(v3_sub(all->vertices[corners[1]], a), v3_sub(all->vertices[corners[2]], a)).y;
        up += f_max(area, 0);
        down += f_max(-area, 0);
    }
    if (!(down > 10 * up))
        return;
    sn_model_warn(model, "the ground's faces point down, so they were turned over; flip its normals, or give "
                         "--up if +Y is not its up");
    for (uint32_t *corners = all->indices; corners < end; corners += 3) {
        uint32_t second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
}

static bool read_triangles(Reader *reader, const char *nodes, Triangles *all, Arena *arena) {
    Scene scene;
    uint64_t vertices, triangles;
    const bool *chosen = sn_read_scene(reader, &scene) ? choose_nodes(reader, &scene, nodes) : NULL;
    if (!chosen || !sn_count_surfaces(reader, &scene, chosen, &vertices, &triangles))
        return false;
    if (triangles > SINEW_MAX_TRIANGLES || vertices > 3 * (uint64_t)SINEW_MAX_TRIANGLES)
        return sn_fail(reader->error, SINEW_ERROR_LIMIT,
                       "the ground is over the limit of %d triangles; choose fewer nodes with --ground-nodes",
                       SINEW_MAX_TRIANGLES);
    if (!sn_reader_spend(reader, (size_t)(vertices + triangles), 1))
        return false;
    all->vertices = SN_NEW(arena, Vec3, vertices);
    all->indices = SN_NEW(arena, uint32_t, 3 * triangles);
    if (!all->vertices || !all->indices)
        return sn_fail_memory(reader->error);
    if (!collect(reader, &scene, chosen, all))
        return false;
    if (all->triangle_count == 0)
        return sn_fail(reader->error, SINEW_ERROR_INPUT, "%s no triangles; a ground needs a mesh with faces",
                       nodes && nodes[0] ? "the chosen nodes have" : "it has");
    face_up(reader->model, all);
    return true;
}

bool sn_model_triangles(const SinewModel *model, const char *nodes, Triangles *triangles, Arena *arena,
                        SinewError *error) {
    Reader reader;
    *triangles = (Triangles){0};
    bool done = sn_reader_begin(&reader, model, error) && read_triangles(&reader, nodes, triangles, arena);
    return sn_reader_end(&reader, done);
}
