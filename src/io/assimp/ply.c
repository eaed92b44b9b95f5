/* Walks a PLY file's records without reading their values. */
#include "io/assimp/assimp.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ELEMENTS = 16, MAX_PROPERTIES = 128 };

typedef struct Element {
    unsigned long long count;
    int property_count;
    uint8_t sizes[MAX_PROPERTIES], count_sizes[MAX_PROPERTIES]; /* the second is 0 unless it is a list */
} Element;

typedef struct Ply {
    const char *at, *end;
    bool text, big_endian;
    int element_count;
    Element elements[MAX_ELEMENTS];
} Ply;

static uint8_t type_size(const char *type) {
    if (strstr(type, "char") || strchr(type, '8'))
        return 1;
    if (strstr(type, "short") || strstr(type, "16"))
        return 2;
    return strstr(type, "double") || strstr(type, "64") ? 8 : 4;
}

static bool read_header(Ply *ply) {
    for (;;) {
        size_t length = strcspn(ply->at, "\r\n");
        char line[128], words[4][32] = {""};
        if (!ply->at[length])
            return false;
        snprintf(line, sizeof line, "%.*s", length < sizeof line ? (int)length : (int)sizeof line, ply->at);
        ply->at += length + 1 + (ply->at[length] == '\r' && ply->at[length + 1] == '\n');
        if (sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]) < 1)
            continue;
        if (strcmp(words[0], "end_header") == 0)
            return true;
        if (strcmp(words[0], "format") == 0) {
            ply->text = strcmp(words[1], "ascii") == 0;
            ply->big_endian = strcmp(words[1], "binary_big_endian") == 0;
        } else if (strcmp(words[0], "element") == 0) {
            if (ply->element_count == MAX_ELEMENTS)
                return false;
            ply->elements[ply->element_count++].count = strtoull(words[2], NULL, 10);
        } else if (strcmp(words[0], "property") == 0) {
            Element *element = &ply->elements[i_max(ply->element_count - 1, 0)];
            bool list = strcmp(words[1], "list") == 0;
            if (element->property_count == MAX_PROPERTIES)
                return false;
            element->count_sizes[element->property_count] = list ? type_size(words[2]) : 0;
            element->sizes[element->property_count++] = type_size(words[list ? 3 : 1]);
        }
    }
}

/* Steps over a number. `count` is its value, were it the length of a list. */
static bool step(Ply *ply, size_t size, uint64_t *count) {
    if (ply->text) {
        ply->at += strspn(ply->at, " \t\r\n");
        size = strcspn(ply->at, " \t\r\n");
    }
    if (size == 0 || size > (size_t)(ply->end - ply->at))
        return false;
    *count = 0;
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)ply->at[ply->text || ply->big_endian ? i : size - 1 - i];
        *count = ply->text ? *count * 10 + byte - '0' : *count << 8 | byte;
    }
    ply->at += size;
    return true;
}

static bool step_over(Ply *ply, const Element *element) {
    for (unsigned long long record = 0; record < element->count; record++) {
        for (int i = 0; i < element->property_count; i++) {
            uint64_t count = 1, unused;
            if (element->count_sizes[i] && !step(ply, element->count_sizes[i], &count))
                return false;
            for (; count > 0; count--) {
                if (!step(ply, element->sizes[i], &unused))
                    return false;
            }
        }
        if (element->property_count == 0)
            return false;
    }
    return true;
}

bool sn_ply_check(Bytes file, SinewError *error) {
    Ply ply = {(const char *)file.data, (const char *)file.data + file.size};
    bool whole = read_header(&ply);
    for (int i = 0; whole && i < ply.element_count; i++)
        whole = step_over(&ply, &ply.elements[i]);
    return whole || sn_fail(error, SINEW_ERROR_INPUT,
                            "cut short: it holds less than its header says; copy or export the file again");
}
