/* What a scene has and USD has no place for, which we write for our own reader. */
#ifndef MT_FORMATS_USD_CUSTOM_DATA_H
#define MT_FORMATS_USD_CUSTOM_DATA_H

/* A stage has one timeline, so several clips are written one after another. An entry for each in
 * the root layer's customLayerData is "START END NAME", in time codes. */
#define USD_CLIP_KEY "meshtool:clip%zu"

/* An attribute of a BlendShape, for one whose weight at rest is not 0. */
#define USD_REST_WEIGHT "meshtool:restWeight"

#endif
