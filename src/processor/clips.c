#include "processor/clips.h"

#include <stdio.h>
#include <string.h>

const NamedClip *sn_find_clip(const ClipList *clips, const char *name) {
    for (int i = 0; i < clips->count; i++) {
        if (strcmp(clips->items[i].name, name) == 0)
            return &clips->items[i];
    }
    for (int i = clips->first_numbered; i < clips->count && name[0] == '#'; i++) {
        char number[16];
        snprintf(number, sizeof number, "#%d", i - clips->first_numbered);
        if (strcmp(number, name) == 0)
            return &clips->items[i];
    }
    return NULL;
}
