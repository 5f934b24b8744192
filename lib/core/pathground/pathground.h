/* pathground for C, and for any language that can call it. Link with -lpathground.
 *
 * A ground conforms an array of heights that the caller keeps. Texel (col, row) stands at
 * (col * cell_x, row * cell_y), and all lengths are metres. A ground is for one thread at a time.
 *
 * Every call that can fail returns a pathground_status. It then changes no height, and
 * pathground_last_error() says why. What a call gives through a pointer belongs to the ground, and lasts
 * until the ground is next conformed, settled, restored or destroyed, or the same call is made again. */
#ifndef PATHGROUND_PATHGROUND_H
#define PATHGROUND_PATHGROUND_H

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this is C. */

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pathground_status {
    PATHGROUND_OK = 0,
    PATHGROUND_INVALID_INPUT = 1,
    PATHGROUND_OVER_LIMIT = 2,
    PATHGROUND_OFF_MAP = 3,             /* The roads miss the ground. */
    PATHGROUND_ROAD_OFF_GROUND = 4,     /* An authored height is too far from the ground to be meant. */
    PATHGROUND_ROAD_OUT_OF_RANGE = 5,   /* An authored height is one that the samples cannot hold. */
    PATHGROUND_GROUND_OUT_OF_RANGE = 6, /* So is a height of the ground. */
    PATHGROUND_BORDERS_DISAGREE = 7,
    PATHGROUND_UNCLEAR_EDITS = 8,   /* See pathground_settle. */
    PATHGROUND_FOREIGN_HISTORY = 9, /* The history is of another ground, or of another bake. */
    PATHGROUND_DAMAGED_HISTORY = 10,
    PATHGROUND_NEWER_HISTORY = 11,
    PATHGROUND_NO_CONVERGENCE = 12,
    PATHGROUND_OUT_OF_MEMORY = 100,
    PATHGROUND_INTERNAL_ERROR = 101
} pathground_status;

enum pathground_sample_type { PATHGROUND_FLOAT32 = 0, PATHGROUND_FLOAT64 = 1, PATHGROUND_UINT16 = 2 };
enum pathground_edits { PATHGROUND_JUDGE = 0, PATHGROUND_AS_SCULPT = 1, PATHGROUND_AS_BASE = 2 };
enum pathground_role {
    PATHGROUND_ON_GROUND = 0,
    PATHGROUND_BRIDGE = 1,
    PATHGROUND_TUNNEL = 2,
    PATHGROUND_WATER = 4
};

typedef struct pathground_ground pathground_ground;

/* Start from all zeros: whatever is left 0 takes its default. */
typedef struct pathground_options {
    void* samples; /* cols * rows of them, row by row. They must outlive the ground. NaN is no data. */
    int32_t sample_type;
    int32_t cols, rows;
    int32_t tile;          /* The side of the tiles that are recomputed and reported (64). */
    double cell_x, cell_y; /* Metres between columns (1), and between rows (cell_x). */
    /* For a 16-bit terrain, the heights of samples 0 and 65535. Floats are then rounded to its steps. */
    double lowest, highest;
    /* A restore file, from pathground_save or the command line. It brings its own range and settings. */
    const void* history;
    size_t history_size;
} pathground_options;

/* A part of the ground whose drawn surface and collision must be rebuilt, in texels. */
typedef struct pathground_tile {
    int32_t col, row, width, height;
} pathground_tile;

typedef struct pathground_warning {
    const char *code, *road, *message;
    double x, y;
} pathground_warning;

/* One piece of road surface. */
typedef struct pathground_mesh {
    const char *road, *material;
    int32_t role;
    const double* vertices; /* x, y and height of each. */
    size_t vertex_count;
    const uint32_t* indices; /* Three for each triangle, anticlockwise in x and y. */
    size_t triangle_count;
} pathground_mesh;

/* Such as "1.1.0". */
const char* pathground_version(void);
/* Why this thread's last failed call failed, in UTF-8. */
const char* pathground_last_error(void);

pathground_status pathground_create(const pathground_options* options, pathground_ground** ground);
/* The samples stay as they are. It takes NULL. */
void pathground_destroy(pathground_ground* ground);

/* Makes the ground that of these roads, on its base with any sculpting taken in. Both texts are the JSON that
 * the command line reads, in UTF-8. With NULL for the settings, the last ones stay. */
pathground_status pathground_conform(pathground_ground* ground, const char* roads, const char* settings);
/* Takes what was edited into the base, and conforms it to the roads as they are. After
 * PATHGROUND_UNCLEAR_EDITS, say here that it was sculpting or that it is all new ground. */
pathground_status pathground_settle(pathground_ground* ground, int32_t edits);
/* Takes every road out, and keeps what was sculpted. */
pathground_status pathground_restore(pathground_ground* ground);
/* Those of the last of the three calls above. */
pathground_status pathground_changed_tiles(pathground_ground* ground, const pathground_tile** tiles,
                                           size_t* count);

/* Sets `stale` to 1 if any height was edited since the ground was conformed, and else to 0. */
pathground_status pathground_is_stale(pathground_ground* ground, int32_t* stale);
/* Bilinear, without the roads and with them. Either pointer may be NULL. */
pathground_status pathground_sample(pathground_ground* ground, double x, double y, double* base,
                                    double* height);
pathground_status pathground_warnings(pathground_ground* ground, const pathground_warning** warnings,
                                      size_t* count);
pathground_status pathground_meshes(pathground_ground* ground, const pathground_mesh** meshes, size_t* count);
/* The bytes of a restore file: the only copy of the ground under the roads. */
pathground_status pathground_save(pathground_ground* ground, const void** bytes, size_t* size);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

#endif
