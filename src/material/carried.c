#include "material/carried.h"

#include "base/array.h"
#include "base/text/text.h"

#include <jansson.h>

mt_status mt_carried_materials_create(mt_carried_materials **carried) {
    *carried = calloc(1, sizeof **carried);
    MT_TRY(mt_allocated(*carried));
    atomic_init(&(*carried)->references, 1);
    return MT_OK;
}

mt_carried_materials *mt_carried_materials_retain(mt_carried_materials *carried) {
    if (carried) {
        atomic_fetch_add(&carried->references, 1);
    }
    return carried;
}

void mt_carried_materials_release(mt_carried_materials *carried) {
    if (!carried || atomic_fetch_sub(&carried->references, 1) > 1) {
        return;
    }
    for (size_t i = 0; i < mt_count(carried->images); i++) {
        mt_free_const(carried->images[i].path);
        mt_free_const(carried->images[i].found_at);
        mt_release_const(carried->images[i].data);
    }
    mt_release(carried->images);
    json_decref(carried->lists);
    free(carried);
}
