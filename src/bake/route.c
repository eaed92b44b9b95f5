/* The ground is sampled from above on a grid, storey by storey. Neighbouring spots are linked where one could
 * step between them, and the route keeps to the spots furthest from any edge. */
#include "bake/route.h"

#include "base/error.h"
#include "math/placement.h"

#define MOST_CELLS 160 /* along a side */
#define STOREYS 4
#define LEVEL_ENOUGH 0.75f /* the cosine of the steepest slope */
/* In leg lengths: */
#define FINEST_CELL 0.4
#define ROUTE_LENGTH 15.0
#define HEADROOM 1.5
#define HIGHEST_STEP 0.25
#define ELBOW_ROOM 1.6

typedef struct Spot {
    bool walkable;
    double height;
    int links[4];  /* towards +Z, +X, -Z and -X; -1 where there is no way */
    int clearance; /* in cells, from the nearest edge */
    int distance;  /* in cells, from where the last flood began; -1 if it never came */
} Spot;

typedef struct Survey {
    const SinewGround *ground;
    SinewPoint low, high;
    double leg, cell;
    int columns, rows, count;
    Spot *spots;
    int *queue;
} Survey;

static SinewPoint spot_point(const Survey *survey, int spot) {
    int column = spot / STOREYS % survey->columns, row = spot / STOREYS / survey->columns;
    return (SinewPoint){survey->low.x + (column + 0.5) * survey->cell, survey->spots[spot].height,
                        survey->low.z + (row + 0.5) * survey->cell};
}

static SinewHit cast(const Survey *survey, SinewPoint from, Vec3 along) {
    SinewRay ray = {from, v3_unit(along), v3_length(along), 0};
    SinewHit hit;
    survey->ground->cast(survey->ground->context, &ray, &hit, 1);
    return hit;
}

static void sound_cell(Survey *survey, int first) {
    SinewPoint from = spot_point(survey, first);
    double above = HUGE_VAL, gap = 0.02 * survey->leg;
    from.y = survey->high.y + survey->leg;
    for (int found = 0, tries = 0; found < STOREYS && tries < 4 * STOREYS; tries++) {
        SinewHit hit = cast(survey, from, v3(0, (float)(survey->low.y - survey->leg - from.y), 0));
        if (hit.distance < 0)
            return;
        double height = from.y - (double)hit.distance;
        from.y = height + gap;
        if (hit.normal.y > LEVEL_ENOUGH && above - height > HEADROOM * survey->leg &&
            cast(survey, from, v3(0, (float)(HEADROOM * survey->leg), 0)).distance < 0)
            survey->spots[first + found++] =
                (Spot){.walkable = true, .height = height, .links = {-1, -1, -1, -1}};
        above = height;
        from.y = height - gap;
    }
}

static bool can_step(const Survey *survey, int a, int b) {
    SinewPoint from = spot_point(survey, a), to = spot_point(survey, b);
    if (!survey->spots[b].walkable || fabs(to.y - from.y) > HIGHEST_STEP * survey->leg + 0.3 * survey->cell)
        return false;
    from.y += 0.5 * survey->leg;
    to.y += 0.5 * survey->leg;
    return cast(survey, from, point_sub(to, from)).distance < 0 &&
           cast(survey, to, point_sub(from, to)).distance < 0;
}

static void link_spot(Survey *survey, int spot) {
    int cell = spot / STOREYS;
    int beside[2] = {cell / survey->columns + 1 < survey->rows ? cell + survey->columns : -1,
                     cell % survey->columns + 1 < survey->columns ? cell + 1 : -1};
    for (int way = 0; way < 2; way++) {
        for (int storey = 0; beside[way] >= 0 && storey < STOREYS; storey++) {
            int other = beside[way] * STOREYS + storey;
            if (survey->spots[spot].links[way] < 0 && survey->spots[other].links[way + 2] < 0 &&
                can_step(survey, spot, other)) {
                survey->spots[spot].links[way] = other;
                survey->spots[other].links[way + 2] = spot;
            }
        }
    }
}

static void forget_distances(Survey *survey) {
    for (int spot = 0; spot < survey->count; spot++)
        survey->spots[spot].distance = -1;
}

/* Spreads from the first `count` spots of the queue over those with that much clearance, and returns how
 * many the queue then holds, nearest first. */
static int flood(Survey *survey, int count, int clearance) {
    for (int i = 0; i < count; i++)
        survey->spots[survey->queue[i]].distance = 0;
    for (int i = 0; i < count; i++) {
        const Spot *spot = &survey->spots[survey->queue[i]];
        for (int way = 0; way < 4; way++) {
            Spot *next = spot->links[way] < 0 ? NULL : &survey->spots[spot->links[way]];
            if (next && next->distance < 0 && next->clearance >= clearance) {
                next->distance = spot->distance + 1;
                survey->queue[count++] = spot->links[way];
            }
        }
    }
    return count;
}

static int flood_from(Survey *survey, int spot, int clearance) {
    forget_distances(survey);
    survey->queue[0] = spot;
    return flood(survey, 1, clearance);
}

static void find_clearances(Survey *survey) {
    int edges = 0;
    for (int spot = 0; spot < survey->count; spot++) {
        const int *links = survey->spots[spot].links;
        if (survey->spots[spot].walkable && (links[0] < 0 || links[1] < 0 || links[2] < 0 || links[3] < 0))
            survey->queue[edges++] = spot;
    }
    forget_distances(survey);
    flood(survey, edges, 0);
    for (int spot = 0; spot < survey->count; spot++)
        survey->spots[spot].clearance = survey->spots[spot].distance + 1;
}

static bool make_survey(Survey *survey, Arena *arena) {
    double width = survey->high.x - survey->low.x, depth = survey->high.z - survey->low.z;
    double coarse = (width > depth ? width : depth) / MOST_CELLS;
    survey->cell = coarse > FINEST_CELL * survey->leg ? coarse : FINEST_CELL * survey->leg;
    survey->columns = i_max(1, (int)(width / survey->cell));
    survey->rows = i_max(1, (int)(depth / survey->cell));
    survey->count = survey->columns * survey->rows * STOREYS;
    survey->spots = SN_NEW(arena, Spot, survey->count);
    survey->queue = SN_NEW(arena, int, survey->count);
    if (!survey->spots || !survey->queue)
        return false;
    for (int spot = 0; spot < survey->count; spot += STOREYS)
        sound_cell(survey, spot);
    for (int spot = 0; spot < survey->count; spot++) {
        if (survey->spots[spot].walkable)
            link_spot(survey, spot);
    }
    find_clearances(survey);
    return true;
}

/* Room counts only up to what the route can use. Beyond that, the middle of a level has more to see. */
static double appeal(const Survey *survey, int spot) {
    SinewPoint at = spot_point(survey, spot);
    double aside =
        fabs(2 * at.x - survey->low.x - survey->high.x) + fabs(2 * at.z - survey->low.z - survey->high.z);
    int enough = 2 + (int)(0.5 * ROUTE_LENGTH * survey->leg / survey->cell);
    return i_min(survey->spots[spot].clearance, enough) - aside / (4 * MOST_CELLS * survey->cell);
}

/* The best spot of the largest area that has that clearance all over, or -1. */
static int find_middle(Survey *survey, int clearance, int *area) {
    int middle = -1;
    *area = 0;
    forget_distances(survey);
    for (int spot = 0; spot < survey->count; spot++) {
        if (survey->spots[spot].distance >= 0 || survey->spots[spot].clearance < clearance)
            continue;
        survey->queue[0] = spot;
        int size = flood(survey, 1, clearance);
        if (size <= *area)
            continue;
        *area = size;
        middle = spot;
        for (int i = 0; i < size; i++) {
            if (appeal(survey, survey->queue[i]) > appeal(survey, middle))
                middle = survey->queue[i];
        }
    }
    return middle;
}

/* Gives up elbow room until some area is worth walking in. */
static int choose_area(Survey *survey, int *clearance) {
    for (*clearance = 1 + (int)(ELBOW_ROOM * survey->leg / survey->cell);; --*clearance) {
        int area, middle = find_middle(survey, *clearance, &area);
        if (area >= 16 || *clearance == 1)
            return area >= 2 ? middle : -1;
    }
}

/* The spot within `reach` cells' walk of `from` that lies furthest from it, with a lean along Z. */
static int furthest_spot(Survey *survey, int from, int clearance, int reach, float lean) {
    int count = flood_from(survey, from, clearance), best = from;
    float best_score = 0;
    for (int i = 0; i < count && survey->spots[survey->queue[i]].distance <= reach; i++) {
        Vec3 away = point_sub(spot_point(survey, survey->queue[i]), spot_point(survey, from));
        float score = v3_length(away) + lean * away.z;
        if (score > best_score) {
            best_score = score;
            best = survey->queue[i];
        }
    }
    return best;
}

/* Of the ways back towards the last flood's start, the one that heads most directly for it. */
static int step_back(const Survey *survey, int spot, SinewPoint goal) {
    int best = -1;
    float nearest = 0;
    for (int way = 0; way < 4; way++) {
        int next = survey->spots[spot].links[way];
        if (next < 0 || survey->spots[next].distance != survey->spots[spot].distance - 1)
            continue;
        float distance = v3_length(point_sub(spot_point(survey, next), goal));
        if (best < 0 || distance < nearest) {
            best = next;
            nearest = distance;
        }
    }
    return best;
}

/* Keeping every fourth spot irons out the grid's zigzag. */
static bool trace_route(SinewRoute *route, const Survey *survey, int start, int end, Arena *arena) {
    int steps = survey->spots[end].distance, legs = (steps + 3) / 4;
    *route =
        (SinewRoute){.size = sizeof *route, .points = SN_NEW(arena, SinewPoint, legs + 1), .count = legs + 1};
    if (!route->points)
        return false;
    for (int point = legs, spot = end; point >= 0; point--) {
        while (survey->spots[spot].distance > point * steps / legs)
            spot = step_back(survey, spot, spot_point(survey, start));
        route->points[point] = spot_point(survey, spot);
    }
    return true;
}

/* Narrows the survey to a sixteenth of its width round a spot, or to what the finest grid covers. */
static void zoom_in(Survey *survey, int spot) {
    SinewPoint centre = spot_point(survey, spot);
    double finest = FINEST_CELL * survey->leg;
    double half = 0.499 * MOST_CELLS * (survey->cell > 16 * finest ? survey->cell / 16 : finest);
    survey->low = (SinewPoint){centre.x - half, survey->low.y, centre.z - half};
    survey->high = (SinewPoint){centre.x + half, survey->high.y, centre.z + half};
}

bool sn_route_find(SinewRoute *route, const SinewGround *ground, SinewPoint low, SinewPoint high,
                   float leg_length, Arena *arena, SinewError *error) {
    Survey survey = {.ground = ground, .low = low, .high = high, .leg = leg_length};
    int middle = -1, clearance = 1;
    do {
        if (middle >= 0)
            zoom_in(&survey, middle);
        if (!make_survey(&survey, arena))
            return sn_fail_memory(error);
        middle = choose_area(&survey, &clearance);
    } while (middle >= 0 && survey.cell > FINEST_CELL * survey.leg);
    if (middle < 0)
        return sn_fail(
            error, SINEW_ERROR_INPUT,
            "found no level area for legs %.3g long on a ground %.3g by %.3g; check that its faces point up "
            "(+Y, or say --up) and that it has the model's scale, or give a --path",
            (double)leg_length, high.x - low.x, high.z - low.z);
    int reach = (int)(ROUTE_LENGTH / FINEST_CELL);
    int start = furthest_spot(&survey, middle, clearance, reach / 2, -0.1f);
    int end = furthest_spot(&survey, start, clearance, reach, 0.1f);
    return trace_route(route, &survey, start, end, arena) || sn_fail_memory(error);
}
