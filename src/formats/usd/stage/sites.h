/* Composition. A prim's opinions come from a tree of sites, each a path in a layer stack, that its
 * arcs join. Depth first, the tree lists them from the strongest to the weakest. */
#ifndef MT_FORMATS_USD_STAGE_SITES_H
#define MT_FORMATS_USD_STAGE_SITES_H

#include "formats/usd/stage/layer_stack.h"
#include "formats/usd/stage/opinions.h"

typedef struct usd_site usd_site;

/* The tree of the stage's root, "/". */
mt_status mt_usd_root_site(usd_files *files, usd_file *root, usd_site **tree);

/* The tree of a child of the prim whose tree is `parent`. The children of an instance take opinions
 * only from behind the instance's own arcs. */
mt_status mt_usd_child_sites(usd_files *files, const usd_site *parent, bool is_instanceable,
                             const char *name, usd_site **tree);

mt_status mt_usd_site_opinions(usd_store *store, const usd_site *tree, usd_opinions *opinions);

#endif
