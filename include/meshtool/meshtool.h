/* The whole library. meshbin.h, for engines that only load blobs, stands apart. */
#ifndef MESHTOOL_MESHTOOL_H
#define MESHTOOL_MESHTOOL_H

#include <meshtool/autorig.h>
#include <meshtool/buffers.h>
#include <meshtool/clip.h>
#include <meshtool/core.h>
#include <meshtool/edit.h>
#include <meshtool/export.h>
#include <meshtool/files.h>
#include <meshtool/format.h>
#include <meshtool/geometry.h>
#include <meshtool/inspect.h>
#include <meshtool/layout.h>
#include <meshtool/material.h>
#include <meshtool/mesh.h>
#include <meshtool/model.h>
#include <meshtool/obj.h>
#include <meshtool/render.h>
#include <meshtool/rig.h>
#include <meshtool/scene.h>
#include <meshtool/scene_edit.h>
#include <meshtool/skin.h>
#include <meshtool/text.h>
#include <meshtool/transaction.h>

#endif
