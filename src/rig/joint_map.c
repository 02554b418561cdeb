/* Making and viewing joint maps. */
#include "rig/joint_map.h"

#include "base/text/text.h"

mt_status mt_joint_map_create(mt_joint_map **map) {
    *map = calloc(1, sizeof **map);
    return mt_allocated(*map);
}

void mt_joint_map_free(mt_joint_map *map) {
    if (map) {
        mt_names_free(&map->sources);
        mt_release_strings(map->targets);
        free(map->file);
        free(map);
    }
}

mt_status mt_joint_map_add(mt_joint_map *map, mt_joint_pair pair) {
    char *target;
    uint32_t index;
    MT_TRY(mt_reserve(map->targets, mt_count(map->targets) + 1));
    MT_TRY(mt_text_copy(pair.target, &target));
    if (mt_names_intern(&map->sources, pair.source, strlen(pair.source), &index) != MT_OK) {
        free(target);
        return MT_OUT_OF_MEMORY;
    }
    if (index < mt_count(map->targets)) {
        free(map->targets[index]);
    }
    mt_truncate(map->targets, mt_count(map->sources.list));
    map->targets[index] = target;
    return MT_OK;
}

size_t mt_joint_map_count(const mt_joint_map *map) {
    return map ? mt_count(map->targets) : 0;
}

mt_joint_pair mt_joint_map_at(const mt_joint_map *map, size_t index) {
    return index < mt_joint_map_count(map)
               ? (mt_joint_pair){map->sources.list[index], map->targets[index]}
               : (mt_joint_pair){0};
}
