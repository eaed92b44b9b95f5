/* The words in joint names that hint at what a joint is. */
#ifndef SN_ANATOMY_WORDS_H
#define SN_ANATOMY_WORDS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    WORD_LEFT = 1 << 0,
    WORD_RIGHT = 1 << 1,
    WORD_FRONT = 1 << 2,
    WORD_BACK = 1 << 3,
    WORD_HIPS = 1 << 4,
    WORD_NECK = 1 << 5,
    WORD_HEAD = 1 << 6,
    WORD_EYE = 1 << 7,
    WORD_JAW = 1 << 8,
    WORD_RIGID = 1 << 9, /* parts of a face, horns and gear: they stick out, but do not swing */
    WORD_ARM = 1 << 10,
    WORD_HAND = 1 << 11,
    WORD_WRIST = 1 << 12,
    WORD_PALM = 1 << 13,
    WORD_LEG = 1 << 14,
    WORD_TOE = 1 << 15,
    WORD_WING = 1 << 16,
    WORD_TAIL = 1 << 17,
    WORD_ANTENNA = 1 << 18,
    WORD_EAR = 1 << 19,
    WORD_HAIR = 1 << 20,
    WORD_CLOTH = 1 << 21,
    WORD_TWIST = 1 << 22,
    WORD_END = 1 << 23,
    WORD_CONTROL = 1 << 24,
    WORD_PINCER = 1 << 25,
    WORD_THUMB = 1 << 26, /* the other fingers follow in order */
    WORD_INDEX = 1 << 27,
    WORD_MIDDLE = 1 << 28,
    WORD_RING = 1 << 29,
    WORD_LITTLE = 1 << 30
};

/* The WORD_ flags of a name. Words end at anything but a letter, and where the case rises. */
uint32_t sn_name_words(const char *name);
/* Whether one of its words is for a part of the face. */
bool sn_names_face(const char *name);

#endif
