/* Holds a walk against the limits of a good one, and says when and where it went past them. */
#ifndef SN_BAKE_REPORT_VERDICT_H
#define SN_BAKE_REPORT_VERDICT_H

#include "bake/report/record.h"

/* In leg lengths. */
#define SN_GOOD_SLIDE 0.03
#define SN_GOOD_SINK 0.02
#define SN_GOOD_WORST_SINK 0.06

typedef enum Fault {
    FAULT_SLIDE,
    FAULT_SINK,
    FAULT_HOVER,
    FAULT_CROUCH,
    FAULT_POP,
    FAULT_BODY_SINK,
    FAULT_COUNT
} Fault;

/* The worst of one fault: in seconds for a hover, degrees for a pop, and otherwise leg lengths. */
typedef struct Finding {
    double value, limit;
    int frame;
    int leg; /* -1 when it is the whole body's */
} Finding;

typedef struct Verdict {
    WalkSummary walk;
    Finding findings[FAULT_COUNT];
} Verdict;

#define SN_WARNING_SIZE 320

Verdict sn_judge_walk(const Record *record);
/* False, with nothing written, when the walk kept within that fault's limit. */
bool sn_describe_fault(const Record *record, const Verdict *verdict, Fault fault, char text[SN_WARNING_SIZE]);

#endif
