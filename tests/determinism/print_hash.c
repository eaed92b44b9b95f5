/* Prints the scenario's hash, for comparing builds. */
#include "scenario.h"

#include <inttypes.h>
#include <stdio.h>

int main(void) {
    SinewError error;
    uint64_t hash = scenario_hash(&(ScenarioOptions){0}, &error);
    if (!hash) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%016" PRIx64 "\n", hash);
    return 0;
}
