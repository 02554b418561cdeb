/* The skin of one node's mesh, gathered from the bones of its parts. */
#ifndef MT_FORMATS_ASSIMP_SKIN_H
#define MT_FORMATS_ASSIMP_SKIN_H

#include "base/distinct.h"
#include "formats/assimp/reader.h"

/* Set the first two fields, and zero the rest. */
typedef struct assimp_skin {
    assimp_reader *reader;
    uint32_t node; /* of the dump */
    mt_distinct joints;
    mt_source_weight *pairs;
    mt_weight_table weights; /* of the last part: a row for each vertex */
    mt_weight_faults faults;
} assimp_skin;

/* Sets `weights`, and adds the part's bones to the node's skin. A vertex that has no weight follows
 * the node. */
mt_status mt_assimp_skin_part(assimp_skin *skin, const assimp_part *part);
void mt_assimp_skin_free(assimp_skin *skin);

#endif
