/* FBX files that tests state as text, and read in each of the format's encodings. */
#ifndef TESTS_SUPPORT_FBX_FILES_H
#define TESTS_SUPPORT_FBX_FILES_H

#include "scene/scene.h"
#include "support/testing.h"

/* These join strings, which brackets would prevent. NOLINTBEGIN(bugprone-macro-parentheses) */

/* In the text, a single quote stands for a double one. */
#define FBX_PROPERTIES(list) "Properties70: {\n" list "}\n"
#define FBX_P(name, values) "P: '" name "', '', '', '', " values "\n"
#define FBX_ARRAY(name, values) name ": *0 { a: " values " }\n"
#define FBX_OBJECT(class, id, name, subclass, body)                                                \
    class ": " #id ", '" class "::" name "', '" subclass "' {\n" body "}\n"
#define FBX_NODE(id, name, properties) FBX_OBJECT("Model", id, name, "", FBX_PROPERTIES(properties))
#define FBX_GEOMETRY(id, vertices, polygons, more)                                                 \
    FBX_OBJECT("Geometry", id, "", "Mesh",                                                         \
               FBX_ARRAY("Vertices", vertices) FBX_ARRAY("PolygonVertexIndex", polygons) more)
#define FBX_TRIANGLE(id) FBX_GEOMETRY(id, "0,0,0,1,0,0,0,1,0", "0,1,-3", "")
#define FBX_LINK(from, to) "C: 'OO', " #from ", " #to "\n"
#define FBX_LINK_TO(from, to, property) "C: 'OP', " #from ", " #to ", '" property "'\n"

/* The unit is a metre unless `settings` says otherwise. A second has 141120000 ticks. */
#define FBX_FILE(settings, objects, links)                                                         \
    "; FBX 7.4.0 project file\n"                                                                   \
    "FBXHeaderExtension: { FBXHeaderVersion: 1004 OtherFlags: { TCDefinition: 0 } }\n"             \
    "GlobalSettings: { " FBX_PROPERTIES(FBX_P("UnitScaleFactor", "100")                            \
                                            settings) "}\n"                                        \
                                                      "Objects: {\n" objects                       \
                                                      "}\nConnections: {\n" links "}\n"

/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct fbx_encoding {
    bool binary, wide, big_endian, deflated;
} fbx_encoding;

/* A base/array.h array. A binary file of version 7400 becomes 7500 if it is wide. */
uint8_t *encode_fbx(const char *text, fbx_encoding encoding);

/* A main() that runs `tests` once for each encoding. A test's state is what read_fbx takes. */
int run_in_each_fbx_encoding(const struct CMUnitTest *tests, size_t count);

/* Each empties `log` first. read_fbx must succeed, and with a NULL log, without a warning. */
mt_scene *read_fbx(void **state, const char *text, diagnostic_log *log);
void refuse_fbx(void **state, const char *text, diagnostic_log *log);

uint32_t node_named(const mt_scene *scene, const char *name);

/* The first clip's track, or NULL. */
const mt_track *track_of(const mt_scene *scene, uint32_t target, mt_channel channel);

/* Where a point of a node is at a time in the first clip, or at rest for FBX_AT_REST. */
enum { FBX_AT_REST = -1 };
mt_dvec3 point_of_node(const mt_scene *scene, uint32_t node, double time, mt_dvec3 point);

#define assert_point_near(actual, ex, ey, ez)                                                      \
    do {                                                                                           \
        const mt_dvec3 point_ = (actual);                                                          \
        assert_floats_near(FLOATS(point_.x, point_.y, point_.z), FLOATS(ex, ey, ez), 3, 1e-4);     \
    } while (0)

#endif
