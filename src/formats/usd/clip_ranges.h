/* A stage has one timeline, so several clips are written one after another. Entries in the root
 * layer's customLayerData say where each is: "meshtool:clip0" is "START END NAME", in time codes.
 */
#ifndef MT_FORMATS_USD_CLIP_RANGES_H
#define MT_FORMATS_USD_CLIP_RANGES_H

#define USD_CLIP_KEY "meshtool:clip%zu"

#endif
