/* Four places can be seen in any T or A pose: the fingertips, the crotch, the armpit and the neck.
 * The joints lie between them in human proportions, each in the middle of its limb. */
#include "autorig/humanoid/landmarks.h"

typedef struct pixel {
    int x, y;
} pixel;

typedef enum region { UNMARKED, UNDER_ARM, ARM } region;

typedef struct figure {
    const mt_silhouette *view;
    mt_dvec3 *joints;
    uint8_t *regions; /* these two have room for every pixel */
    pixel *queue;
    pixel fingertip, armpit;
    int crotch, neck;     /* rows */
    int widest_gap;       /* that is not air, as between a robot's arm and its trunk */
    mt_dvec3 above_chord; /* the normal of the line from the trunk to the fingertip */
} figure;

/* Part of a row. */
typedef struct span {
    int begin, end;
    mt_dvec3 middle; /* of the body behind it */
    double deepest;
} span;

static mt_dvec3 point_at(const mt_silhouette *view, pixel at) {
    return (mt_dvec3){at.x + 0.5, at.y + 0.5, mt_stretch_at(view, at.x, at.y).middle};
}

/* The row's first run of filled pixels: the trunk, the head or a leg. It is empty if the row is. */
static span inner_span(const mt_silhouette *view, int y) {
    span run = {.middle = {0, y + 0.5, 0}};
    while (run.begin < view->width && !mt_is_filled(view, run.begin, y)) {
        run.begin++;
    }
    double volume = 0;
    for (run.end = run.begin; mt_is_filled(view, run.end, y); run.end++) {
        const double depth = mt_stretch_at(view, run.end, y).depth;
        volume += depth;
        run.middle = mt_between(run.middle, point_at(view, (pixel){run.end, y}), depth / volume);
        run.deepest = MT_MAX(run.deepest, depth);
    }
    return run;
}

/* The middle of that run at a height, or in the nearest row that has one. */
static mt_dvec3 middle_at(const mt_silhouette *view, double height) {
    span run = {0};
    for (int i = 0; i < 2 * view->height && run.deepest == 0; i++) {
        run = inner_span(view, (int)height + (i % 2 ? i / 2 : -i / 2));
    }
    return (mt_dvec3){run.middle.x, height, run.middle.z};
}

/* Thighs that touch still leave a groove between them. */
static bool has_two_legs(const mt_silhouette *view, int y) {
    const span run = inner_span(view, y);
    return run.deepest > 0 && mt_stretch_at(view, 0, y).depth < 0.55 * run.deepest;
}

/* The row that best parts rows with two legs, below, from rows with one trunk, above. */
static const char *find_crotch(figure *body) {
    const mt_silhouette *view = body->view;
    int score = 0, best = 0;
    for (int y = 0; y < view->height * 2 / 3; y++) {
        /* Shoes often touch, so the score cannot fall below zero. */
        score = MT_MAX(score + (has_two_legs(view, y) ? 1 : -1), 0);
        if (score > best) {
            best = score;
            body->crotch = y + 1;
        }
    }
    if (best < 0.02 * view->height) {
        return "it does not stand on two legs";
    }
    return body->crotch >= view->height * 2 / 3 ? "it has no trunk above its legs" : NULL;
}

static void find_fingertip(figure *body, int ceiling) {
    const mt_silhouette *view = body->view;
    body->fingertip = (pixel){0};
    for (int y = MT_MAX(body->crotch / 2, view->height / 5); y < ceiling; y++) {
        for (int x = body->fingertip.x + 1; x < view->width; x++) {
            body->fingertip = mt_is_filled(view, x, y) ? (pixel){x, y} : body->fingertip;
        }
    }
}

static double height_above_chord(const figure *body, pixel at) {
    const mt_dvec3 offset = {at.x - body->fingertip.x, at.y - body->fingertip.y, 0};
    return mt_dvec3_dot(body->above_chord, offset);
}

static bool is_air(const figure *body, pixel at) {
    bool left = false, right = false;
    for (int step = 0; step <= body->widest_gap; step++) {
        left |= mt_is_filled(body->view, at.x - step, at.y);
        right |= mt_is_filled(body->view, at.x + step, at.y);
    }
    return !(left && right);
}

static bool belongs(const figure *body, pixel at, region kind) {
    const mt_silhouette *view = body->view;
    if (at.x < 0 || at.x > body->fingertip.x || at.y < 0 || at.y >= view->height ||
        body->regions[at.y * view->width + at.x] != UNMARKED) {
        return false;
    }
    return kind == UNDER_ARM ? is_air(body, at) && height_above_chord(body, at) > -1
                             : mt_is_filled(view, at.x, at.y) && at.x > body->armpit.x;
}

/* Marks the region that holds `seed`, lists it in the queue, and returns its size. */
static size_t flood(figure *body, pixel seed, region kind) {
    size_t count = 0;
    body->queue[count++] = seed;
    body->regions[seed.y * body->view->width + seed.x] = (uint8_t)kind;
    for (size_t i = 0; i < count; i++) {
        const pixel at = body->queue[i];
        const pixel around[] = {
            {at.x - 1, at.y}, {at.x + 1, at.y}, {at.x, at.y - 1}, {at.x, at.y + 1}};
        for (size_t k = 0; k < MT_LENGTH(around); k++) {
            if (belongs(body, around[k], kind)) {
                body->regions[around[k].y * body->view->width + around[k].x] = (uint8_t)kind;
                body->queue[count++] = around[k];
            }
        }
    }
    return count;
}

/* A line from the belly to the fingertip closes off the air under the arm. The armpit is the part
 * of that air which is farthest from the line. */
static const char *find_armpit(figure *body) {
    const mt_silhouette *view = body->view;
    const pixel tip = body->fingertip;
    const int belly = MT_MAX(body->crotch + view->height / 20, tip.y / 2);
    body->above_chord = mt_dvec3_unit((mt_dvec3){belly - tip.y, tip.x, 0});
    double farthest = 0;
    for (int x = 1; x < tip.x; x++) {
        const pixel seed = {x, belly + (int)rint((double)(tip.y - belly) * x / tip.x)};
        if (!belongs(body, seed, UNDER_ARM)) {
            continue;
        }
        const size_t count = flood(body, seed, UNDER_ARM);
        pixel deepest = seed;
        bool is_open = false;
        for (size_t i = 0; i < count; i++) {
            const pixel at = body->queue[i];
            is_open |= at.y == view->height - 1;
            deepest =
                height_above_chord(body, at) > height_above_chord(body, deepest) ? at : deepest;
        }
        if (!is_open && height_above_chord(body, deepest) > farthest) {
            farthest = height_above_chord(body, deepest);
            body->armpit = deepest;
        }
    }
    const mt_dvec3 arm = {tip.x - body->armpit.x, tip.y - body->armpit.y, 0};
    if (farthest < 0.02 * view->height || mt_dvec3_length(arm) < 0.1 * view->height) {
        return "it has no arms that stand clear of its trunk";
    }
    return arm.y > 0.7 * arm.x || body->armpit.y <= body->crotch
               ? "its arms are neither level nor lowered"
               : NULL;
}

static double girth_at(const mt_silhouette *view, int y) {
    const span run = inner_span(view, y);
    return run.begin > 0 ? 0 : run.end;
}

/* The lowest row in the range that is about as narrow as any. */
static int narrow_row(const mt_silhouette *view, int low, int high) {
    double narrowest = girth_at(view, low);
    for (int y = low; y <= high; y++) {
        narrowest = MT_MIN(narrowest, girth_at(view, y));
    }
    while (girth_at(view, low) > 1.15 * narrowest + 1) {
        low++;
    }
    return low;
}

/* Takes the widest thing below `ceiling` for the arms, and looks for the neck above them. */
static const char *find_arms(figure *body, int ceiling) {
    const int height = body->view->height;
    find_fingertip(body, ceiling);
    const char *flaw = NULL;
    for (int attempt = 0; attempt < 2; attempt++) {
        memset(body->regions, UNMARKED, mt_count(body->regions));
        body->widest_gap = attempt * height / 40;
        flaw = find_armpit(body);
        if (!flaw) {
            const int low = body->armpit.y + 1;
            body->neck = narrow_row(body->view, low, low + (height - low) * 2 / 3);
            break;
        }
    }
    return flaw;
}

/* Ears or a hat can be wider than the arms. The figure is then narrower somewhere below them than
 * at its supposed neck, and has arms below that place too. */
static const char *find_upper_body(figure *body) {
    const mt_silhouette *view = body->view;
    const int ceiling = view->height * 9 / 10;
    const char *flaw = find_arms(body, ceiling);
    const int top = flaw ? body->fingertip.y : body->armpit.y;
    const int pinch = narrow_row(view, (body->crotch + top) / 2, top);
    if (!flaw && girth_at(view, pinch) >= girth_at(view, body->neck)) {
        return NULL;
    }
    return find_arms(body, pinch) ? find_arms(body, ceiling) : NULL;
}

/* The middle of the arm's cross-section at a distance from the shoulder. */
static mt_dvec3 arm_middle(const figure *body, size_t count, mt_dvec3 shoulder, double share) {
    const mt_dvec3 tip = point_at(body->view, body->fingertip);
    const mt_dvec3 expected = mt_between(shoulder, tip, share);
    const double length = mt_distance(shoulder, tip);
    mt_dvec3 middle = expected;
    double volume = 0;
    for (size_t i = 0; i < count; i++) {
        const pixel at = body->queue[i];
        const mt_dvec3 point = point_at(body->view, at);
        if (fabs(mt_distance(point, shoulder) - share * length) < 1.5 &&
            mt_distance(point, expected) < 0.25 * length) {
            const double depth = mt_stretch_at(body->view, at.x, at.y).depth;
            volume += depth;
            middle = mt_between(middle, point, depth / volume);
        }
    }
    return middle;
}

/* The shoulder is above the armpit, half of the arm's thickness below the skin. A thick arm starts
 * deeper in the trunk. */
static const char *place_arm(figure *body) {
    const mt_silhouette *view = body->view;
    const pixel pit = body->armpit;
    int top = pit.y + 1;
    while (top < body->neck && mt_is_filled(view, pit.x, top)) {
        top++;
    }
    const size_t count = flood(body, body->fingertip, ARM);
    mt_dvec3 shoulder = point_at(view, (pixel){pit.x, (pit.y + top) / 2});
    shoulder.z =
        mt_is_filled(view, pit.x, (pit.y + top) / 2) ? shoulder.z : middle_at(view, shoulder.y).z;
    const mt_dvec3 upper = arm_middle(body, count, shoulder, 0.3);
    const double thickness = mt_stretch_at(view, (int)upper.x, (int)upper.y).depth;
    shoulder.y = MT_MAX(shoulder.y, top - 0.6 * MT_MAX(thickness, 0.05 * view->height));
    shoulder.x -= MT_MIN(0.6 * MT_MAX(thickness - 0.06 * view->height, 0), 0.3 * shoulder.x);
    body->joints[MT_AT_SHOULDER] = shoulder;
    body->joints[MT_AT_ELBOW] = arm_middle(body, count, shoulder, 0.38);
    body->joints[MT_AT_WRIST] = arm_middle(body, count, shoulder, 0.73);
    return view->height - top < 0.04 * view->height ? "it has no head above its shoulders" : NULL;
}

/* The hips are a little above the crotch, unless a skirt or thighs that meet hide it. They are then
 * where they usually are, which is lower in figures with larger heads. */
static double hip_height(const figure *body) {
    const mt_silhouette *view = body->view;
    const double shoulder = body->joints[MT_AT_SHOULDER].y;
    const double usual =
        shoulder * MT_MIN(MT_MAX(0.8 * shoulder / view->height - 0.02, 0.42), 0.63);
    const double seen = body->crotch + 0.16 * (shoulder - body->crotch);
    const bool is_stout = inner_span(view, (int)usual).deepest > 0.4 * shoulder;
    if (seen < 0.8 * usual) {
        return is_stout ? seen : usual;
    }
    return MT_MAX(seen + 0.25 * (usual - seen), body->crotch);
}

/* Returns whether the feet point backwards. */
static bool place_leg(figure *body) {
    const mt_silhouette *view = body->view;
    mt_dvec3 *joints = body->joints;
    const double hip = hip_height(body), ankle = 0.1 * hip;
    const mt_dvec3 thigh = middle_at(view, 0.95 * body->crotch - 1);
    joints[MT_AT_HIP] = middle_at(view, hip);
    joints[MT_AT_HIP].x = MT_MIN(thigh.x, 0.55 * inner_span(view, (int)hip).end);
    joints[MT_AT_ANKLE] = middle_at(view, 0.17 * hip);
    joints[MT_AT_ANKLE].y = ankle;
    const double knee = (hip + ankle) / 2;
    joints[MT_AT_KNEE] = knee < body->crotch
                             ? middle_at(view, knee)
                             : mt_between(joints[MT_AT_HIP], joints[MT_AT_ANKLE], 0.5);
    const mt_dvec3 sole = middle_at(view, ankle / 3);
    const double length = inner_span(view, (int)sole.y).deepest;
    joints[MT_AT_TOES] = sole;
    joints[MT_AT_TOES].z = MT_MAX(sole.z + 0.25 * length, joints[MT_AT_ANKLE].z + 0.5 * ankle);
    return sole.z < joints[MT_AT_ANKLE].z - 0.1 * length - 1;
}

static void place_trunk(figure *body) {
    const mt_silhouette *view = body->view;
    mt_dvec3 *joints = body->joints;
    const mt_dvec3 shoulder = joints[MT_AT_SHOULDER];
    const double hip = joints[MT_AT_HIP].y, trunk = shoulder.y - hip;
    const double neck = MT_MAX(shoulder.y + 0.6 * (body->neck - shoulder.y), shoulder.y + 1);
    const double head =
        MT_MAX(body->neck, neck) + MT_MIN(0.12 * trunk, 0.2 * (view->height - neck));
    const double heights[] = {hip + 0.08 * trunk, hip + 0.3 * trunk, hip + 0.6 * trunk, neck, head};
    for (int joint = MT_AT_HIPS; joint <= MT_AT_HEAD; joint++) {
        /* The head turns on the neck, which is behind the middle of the face. */
        const double z = middle_at(view, joint >= MT_AT_NECK ? body->neck : heights[joint]).z;
        joints[joint] = (mt_dvec3){0, heights[joint], z};
    }
    joints[MT_AT_CLAVICLE] = (mt_dvec3){0.25 * shoulder.x, shoulder.y, shoulder.z};
}

/* A beast on four legs is long from front to back. */
static const char *check_build(const mt_silhouette *view) {
    if (view->height < 32) {
        return "it is too flat";
    }
    if (view->symmetry < 0.6) {
        return "its left and right sides differ";
    }
    double deepest = 0;
    for (int y = 0; y < view->height; y++) {
        deepest = MT_MAX(deepest, inner_span(view, y).deepest);
    }
    return deepest > 0.75 * view->height ? "it is nearly as deep as it is tall" : NULL;
}

static const char *measure(figure *body, bool *faces_back) {
    const char *flaw = check_build(body->view);
    flaw = flaw ? flaw : find_crotch(body);
    flaw = flaw ? flaw : find_upper_body(body);
    if (flaw) {
        return flaw;
    }
    flaw = place_arm(body);
    *faces_back = place_leg(body);
    place_trunk(body);
    return flaw;
}

mt_status mt_find_landmarks(const mt_silhouette *silhouette, mt_landmarks *found) {
    *found = (mt_landmarks){0};
    figure body = {.view = silhouette, .joints = found->at};
    mt_status status = mt_resize_zeroed(body.regions, mt_count(silhouette->pixels));
    status = status == MT_OK ? mt_resize(body.queue, mt_count(silhouette->pixels)) : status;
    if (status == MT_OK) {
        found->flaw = measure(&body, &found->faces_back);
    }
    mt_release(body.regions);
    mt_release(body.queue);
    return status;
}
