/* JSON Schemas (draft 7) for rig and shot files, from the settings tables. NULL when memory runs out. */
#ifndef SN_CLI_SCHEMA_H
#define SN_CLI_SCHEMA_H

#include <jansson.h>

json_t *sn_rig_schema(void);
json_t *sn_shot_schema(void);

#endif
