/* The built-in meshes as .glb files in memory, so that they enter the program as any user's file does. */
#ifndef SN_IO_DEMO_GLB_H
#define SN_IO_DEMO_GLB_H

#include "io/demo/demo.h"

typedef struct DemoFile {
    size_t size;
    unsigned char *bytes; /* in the arena */
} DemoFile;

bool sn_demo_creature_file(DemoFile *file, Arena *arena, SinewError *error);
bool sn_demo_course_file(DemoFile *file, Arena *arena, SinewError *error);
/* A level rectangle at the height of `low`. */
bool sn_demo_floor_file(DemoFile *file, SinewPoint low, SinewPoint high, Arena *arena, SinewError *error);

#endif
