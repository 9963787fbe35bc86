/* One number as it changes with time. Times are in seconds. */
#ifndef PL_FORMATS_FBX_ANIMATION_CURVE_H
#define PL_FORMATS_FBX_ANIMATION_CURVE_H

#include "formats/fbx/syntax/document.h"

/* A time this near a jump counts as the jump's key, so that a rounded frame time gets its frame. */
#define PL_FBX_INSTANT 1e-5

/* As version 7 has them. */
enum {
    PL_FBX_KEY_CONSTANT = 0x2,
    PL_FBX_KEY_LINEAR = 0x4,
    PL_FBX_KEY_CUBIC = 0x8,
    PL_FBX_KEY_NEXT = 0x100, /* a constant span has the value of its end */
    PL_FBX_KEY_TCB = 0x200,
    PL_FBX_KEY_USER = 0x400, /* with neither this nor TCB, the tangent is automatic */
    PL_FBX_KEY_CLAMP = 0x1000,
    PL_FBX_KEY_TIME_INDEPENDENT = 0x2000,
    PL_FBX_KEY_NO_OVERSHOOT = 0x4000,
    PL_FBX_KEY_WEIGHT_OUT = 0x1000000,
    PL_FBX_KEY_WEIGHT_IN = 0x2000000
};

#define PL_FBX_PLAIN_WEIGHT (1.0F / 3)

/* A key, and the span from it to the next. */
typedef struct pl_fbx_key {
    double time;
    float value;
    uint32_t flags;
    /* The slopes out of this key and into the next. Until pl_fbx_solve_tangents, an automatic key
     * has its leanings here, and a TCB key its tension, continuity and bias. */
    float tangents[3];
    float weights[2]; /* how far along the span each of the two slopes reaches */
} pl_fbx_key;

/* What a curve does outside its keys, by the letters that files use. */
enum {
    PL_FBX_REPEAT = 'R',
    PL_FBX_REPEAT_RISING = 'A', /* each cycle starts where the last one ended */
    PL_FBX_MIRROR = 'M',
    PL_FBX_KEEP_SLOPE = 'K'
};

typedef struct pl_fbx_extrapolation {
    char mode;     /* any other letter holds the value */
    double cycles; /* 0 unless it repeats; may be infinite */
} pl_fbx_extrapolation;

typedef struct pl_fbx_curve {
    pl_fbx_key *keys; /* a block; finite, and each later than the one before */
    size_t key_count;
    pl_fbx_extrapolation before, after;
    size_t recent; /* the key last used, from which the next is usually a step away */
    bool is_damaged;
} pl_fbx_curve;

/* How many of the file's units of time make a second. */
double pl_fbx_ticks_per_second(const pl_fbx_document *document);

/* These take an AnimationCurve, or a Channel of version 6, whose count is an upper bound. */
size_t pl_fbx_count_keys(const pl_fbx_record *record);
bool pl_fbx_read_curve(const pl_fbx_document *document, const pl_fbx_record *record,
                       pl_fbx_curve *curve);

void pl_fbx_solve_tangents(pl_fbx_curve *curve);

/* The curve must have a key. */
double pl_fbx_curve_value(pl_fbx_curve *curve, double time);

#endif
