"""What a .meshbin keeps for an engine, read here by docs/meshbin.md alone."""

import math
import shutil
import struct
import subprocess
import unittest
import zlib
from collections import Counter

from gltf_files import TRIANGLE, Gltf, GltfTest, png, turn
from harness import DATA, MESHTOOL, ROOT, SAMPLES

ROBOT = SAMPLES / "robot.glb"
MORPH_WEIGHTS, NODES, JOINT_BOUNDS, PBR, SLOTS = 15, 18, 23, 24, 25


def sections(data):
    """Each kind's flags, record size, offset and count."""
    offset, count = struct.unpack_from("<QI", data, 24)
    rows = struct.iter_unpack("<4I2Q", data[offset : offset + 32 * count])
    return {kind: (flags, size, start, records) for kind, flags, size, _, start, records in rows}


def records(data, kind, form):
    _, size, start, count = sections(data)[kind]
    return [struct.unpack_from("<" + form, data, start + i * size) for i in range(count)]


def image(rows):
    """A PNG of any height."""
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + b"".join(map(bytes, row)) for row in rows))
    chunks = [b"IHDR" + header, b"IDAT" + pixels, b"IEND"]
    return png((0, 0, 0, 0))[:8] + b"".join(
        struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body)) for body in chunks
    )


def bc4(block):
    a, b = block[:2]
    steps = 7 if a > b else 5
    table = [a, b, *(((steps - i) * a + i * b) / steps for i in range(1, steps)), 0, 255]
    return [table[int.from_bytes(block[2:8], "little") >> 3 * i & 7] for i in range(16)]


def bc1_green(block):
    first, second, choices = struct.unpack("<HHI", block[:8])
    a, b = ((color >> 5 & 63) * 255 / 63 for color in (first, second))
    table = [a, b, (2 * a + b) / 3, (a + 2 * b) / 3] if first > second else [a, b, (a + b) / 2, 0]
    return [table[choices >> 2 * i & 3] for i in range(16)]


def swinging():
    """A triangle that turns a third of a circle in a second, while a morph lifts one corner."""
    gltf = Gltf(scenes=[{"nodes": [0]}])
    mesh = gltf.mesh()
    gltf["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor([(0, 0, 2), (0, 0, 0), (0, 0, 0)])}]
    gltf.add("nodes", mesh=mesh, name="arm")
    gltf.animate(0, "rotation", [0, 1], [turn(0), turn(120)])
    gltf.animate(0, "weights", [0, 1], [0, 0, 0, 0, 1, 0], "CUBICSPLINE")
    gltf["animations"][0]["name"] = "Swing"
    return gltf


class KeepTest(GltfTest):
    def test_poses_as_its_source(self):
        for source in ROBOT, self.write("swing.glb", swinging().as_glb()):
            for keep, edits in ("all", []), ("morphs,clips", []), ("all", ["--axes", "x,z,-y", "--scale", 2]):
                with self.subTest(source=source.name, keep=keep, edits=edits):
                    self.meshtool("convert", source, "--keep", keep, *edits, "-o", "x.meshbin", "--strict")
                    self.assertNear(self.posed("x.meshbin", 0.37), self.posed(source, 0.37, *edits), 1e-5)

    def test_the_sample_plays_without_the_library(self):
        player = MESHTOOL.parent / "tests/samples/play_meshbin"
        c, s = math.cos(math.radians(30)), math.sin(math.radians(30))
        for keep in "all", "morphs,clips":
            self.meshtool("convert", self.save(swinging()), "--keep", keep, "-o", "x.meshbin")
            played = subprocess.check_output([player, self.folder / "x.meshbin", "Swing", "0.25"], text=True)
            points = [list(map(float, line.split())) for line in played.splitlines()]
            self.assertNear(points, [(0, 0, 2 * (3 * 0.25**2 - 2 * 0.25**3)), (c, s, 0), (-s, c, 0)], 1e-5)

    def test_bounds_cover_the_clip_between_its_keys(self):
        for keep in "all", "morphs,clips":
            self.meshtool("convert", self.save(swinging()), "--keep", keep, "-o", "x.meshbin", "--manifest", "x.json")
            bounds = self.read_json("x.json")["bounds"]
            for low, high, least, most in zip(bounds["min"], bounds["max"], (-1, -0.5, 0), (1, 1, 2)):
                self.assertTrue(least - 0.5 < low <= least and most <= high < most + 0.5, bounds)
        self.assertNear(records(self.read("x.meshbin"), JOINT_BOUNDS, "6f"), [(0, 0, 0, 1, 1, 2)])

    def test_dense_keys_in_a_short_clip_count_towards_the_work_limit(self):
        keys, nodes = 50_000, 5_000  # two samples for each key: five times the limit
        gltf = Gltf(scenes=[{"nodes": list(range(nodes))}])
        gltf.add("nodes", mesh=gltf.mesh())
        gltf["nodes"] += [{}] * (nodes - 1)
        times = [key / keys for key in range(keys + 1)]
        gltf.animate(0, "translation", times, [(0, 0, time) for time in times])
        result = self.meshtool("convert", self.save(gltf), "--keep", "all", "-o", "x.meshbin", "--manifest", "x.json")
        self.assertIn("bounds come from only some", result.err)
        self.assertNear(self.read_json("x.json")["bounds"]["max"], (1.005, 1.005, 1.005), 1e-3)

    def test_a_section_is_required_only_where_skipping_would_misdraw(self):
        def required(gltf, *options):
            self.meshtool("convert", self.save(gltf), *options, "-o", "x.meshbin")
            return [kind for kind, (flags, *_) in sections(self.read("x.meshbin")).items() if flags & 1]

        gltf = swinging()
        self.assertEqual(required(gltf), [])
        self.assertEqual(len(sections(self.read("x.meshbin"))), 11)
        self.assertEqual(required(gltf, "--keep", "morphs,clips", "--lod", 1, "--meshlets", "3,4"), [])
        self.assertEqual(required(gltf, "--keep", "nodes"), [NODES])
        gltf["meshes"][0]["weights"] = [0.5]
        self.assertEqual(required(gltf, "--keep", "morphs"), [MORPH_WEIGHTS])

    def test_instances_share_a_mesh_and_meshes_may_differ_in_attributes(self):
        gltf = Gltf(scenes=[{"nodes": [0, 1, 2]}])
        plain, mapped = gltf.mesh(), gltf.mesh(TEXCOORD_0=[(0, 0), (1, 0), (0, 1)])
        for i, mesh in enumerate((plain, mapped, plain)):
            gltf.add("nodes", mesh=mesh, name=f'n"{i}', translation=[0, 0, i])
        self.meshtool("convert", self.save(gltf), "--keep", "nodes", "-o", "x.meshbin", "--manifest", "x.json")
        manifest = self.read_json("x.json")
        self.assertEqual((manifest["vertices"], manifest["bounds"]["max"]), (6, [1, 1, 2]))
        self.assertEqual([(n["name"], n["mesh"]) for n in manifest["nodes"]], [('n"0', 0), ('n"1', 1), ('n"2', 0)])
        self.assertEqual(self.corners("x.meshbin"), [(x, y, z) for z in range(3) for x, y, _ in TRIANGLE])

    def test_objects_become_nodes(self):
        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no left\nf 1 2 3\no right\nf 1 2 4\n")
        self.meshtool("convert", "a.obj", "--keep", "nodes", "-o", "x.meshbin", "--manifest", "x.json")
        self.assertEqual([node["name"] for node in self.read_json("x.json")["nodes"]], ["left", "right"])
        self.assertEqual(self.corners("x.meshbin"), self.corners("a.obj"))

    def test_clips_from_other_files_join_the_models(self):
        for keep in "all", "clips":
            self.meshtool("convert", ROBOT, "--animation", ROBOT, "--keep", keep, "-o", "x.meshbin")
            self.assertEqual([clip["name"] for clip in self.info("x.meshbin")["animations"]], ["Walk", "robot"])

    def test_typed_materials(self):
        gltf = swinging()
        pbr = {"baseColorFactor": [1, 0.5, 0.25, 1], "metallicFactor": 0.75, "roughnessFactor": 0.125}
        pbr["metallicRoughnessTexture"] = gltf.texture(png((1, 2, 3, 255)))
        gltf["meshes"][0]["primitives"][0]["material"] = gltf.add("materials", pbrMetallicRoughness=pbr, doubleSided=True)
        self.meshtool("convert", self.save(gltf), "--keep", "materials", "-o", "x.meshbin")
        (row,) = records(self.read("x.meshbin"), PBR, "18f4I")
        self.assertEqual((row[:4], row[10:12], row[18:]), ((1, 0.5, 0.25, 1), (0.75, 0.125), (0, 1, 0, 2)))
        self.assertEqual([(kind, channel) for kind, _, channel in records(self.read("x.meshbin"), SLOTS, "3I")], [(2, 3), (3, 2)])

    def test_the_stored_files_open_and_have_every_section(self):
        kinds = set()
        for name in "scene", "character", "poses":
            path = DATA / "v1" / f"{name}.meshbin"
            kinds |= {kind for kind, (*_, count) in sections(path.read_bytes()).items() if count > 0}
            self.assertGreater(self.info(path)["triangles"], 0)
        self.assertEqual(kinds, set(range(31)))

    def test_a_reference_out_of_range_is_refused(self):
        data = (DATA / "v1/scene.meshbin").read_bytes()
        # A field of the first record of each section that refers to another.
        for kind, field in (12, 0), (13, 4), (14, 16), (16, 8), (17, 0), (17, 20), (18, 48), (19, 12), (20, 8), (21, 0), (24, 84), (25, 4), (27, 0), (28, 12):  # fmt: skip
            at = sections(data)[kind][2] + field
            with self.subTest(kind=kind, field=field):
                self.meshtool("info", self.write("x.meshbin", data[:at] + b"\0\0\1\0" + data[at + 4 :]), code=3)

    @unittest.skipUnless(shutil.which("c++"), "needs a C++ compiler")
    def test_the_headers_compile(self):
        gltf = swinging()
        gltf["animations"][0]["name"] = 'a"??/\\\n\u00e9'
        self.meshtool("convert", self.save(gltf), "--keep", "all", "--lod", 1, "--meshlets", "3,4", "-o", "x.meshbin", "--header", "x.h")  # fmt: skip
        check = "static_assert(X_CLIPS == 1 && X_LOD_COUNT == 1 && sizeof(x_meshlet) == sizeof(meshbin_meshlet), \"\");"
        source = self.write("a.cpp", f'#include "x.h"\n#include <meshtool/meshbin_play.h>\n{check}\n')
        subprocess.run(["c++", "-std=c++11", "-Wall", "-Werror", "-fsyntax-only", "-I", ROOT / "include", source], check=True)

    def test_the_header_lists_the_palette_with_or_without_nodes(self):
        (skin,) = (gltf := Gltf.of_glb(ROBOT.read_bytes()))["skins"]
        names = "".join(f'    "{gltf["nodes"][node]["name"]}",\n' for node in skin["joints"])
        for keep in "clips", "all":
            self.meshtool("convert", ROBOT, "--keep", keep, "-o", "x.meshbin", "--header", "x.h")
            self.assertIn(f"X_JOINTS = {len(skin['joints'])} ", self.read("x.h").decode())
            self.assertIn("x_names_of_joints[] = {\n" + names, self.read("x.h").decode())

    def test_a_missing_attribute_has_a_remedy(self):
        convert = ("convert", ROBOT, "-o", "x.meshbin", "--buffer")
        self.assertIn("+default", self.meshtool(*convert, "position,texcoord1", code=3).err)
        self.meshtool(*convert, "position,texcoord1+default")

    def test_mistakes(self):
        for options in ("--keep", "bones"), ("--lod", 0), ("--meshlets", "2,4"), ("--buffer", "texcoord+default=1/2/3"):
            self.meshtool("convert", ROBOT, *options, "-o", "x.meshbin", code=2)
        self.meshtool("convert", ROBOT, "--keep", "all", "-o", "x.bin", code=2)
        self.meshtool("convert", ROBOT, "--textures", "bc", "-o", "x.glb", code=2)


class GeometryTest(GltfTest):
    def ball(self, *options):
        self.meshtool("generate", "sphere", "--segments", "32,32", "--extent", 2, *options, "-o", "ball.obj")
        return self.info("ball.obj")["triangles"]

    def buffers(self, *options):
        """The manifest, the bytes, the positions, and a function from submeshes to triangles."""
        self.meshtool("convert", *options, "--layout", "planar", "-o", "x.bin", "--manifest", "x.json")
        manifest, data = self.read_json("x.json"), self.read("x.bin")
        indices = struct.unpack_from(f"<{manifest['indices']['count']}H", data, manifest["indices"]["byte_offset"])

        def triangles(submeshes):
            spans = (range(s["first_index"], s["first_index"] + s["index_count"], 3) for s in submeshes)
            return [indices[i : i + 3] for span in spans for i in span]

        return manifest, data, list(struct.iter_unpack("<3f", data[: 12 * manifest["vertices"]])), triangles

    def test_levels_stay_closed_and_near_the_surface(self):
        for shape, options in ([], []), (["--normals", "flat"], ["--simplify-hard"]):
            count = self.ball(*shape)
            manifest, _, points, triangles = self.buffers("ball.obj", "--lod", "0.25,0.5", *options, "--strict")
            for lod in manifest["lods"]:
                corners = [[points[i] for i in triangle] for triangle in triangles(lod["submeshes"])]
                self.assertNear(len(corners), count * lod["ratio"], 2)
                edges = Counter((t[i - 1], t[i]) for t in corners for i in range(3))
                self.assertEqual(edges, Counter((b, a) for a, b in edges.elements()))
                sag = max(1 - math.hypot(*map(sum, zip(*t))) / 3 for t in corners) / 2
                self.assertTrue(sag / 4 < lod["error"] < sag * 4, (sag, lod["error"]))

    def test_simplifying_stops_at_the_error(self):
        count = self.ball()
        self.meshtool("convert", "ball.obj", "--simplify-error", 0.01, "-o", "small.obj")
        corners = self.corners("small.obj")
        self.assertLess(len(corners) / 3, count / 2)
        for i in range(0, len(corners), 3):
            self.assertGreater(math.hypot(*map(sum, zip(*corners[i : i + 3]))) / 3, 1 - 2 * 0.03)

    def test_hard_simplifying_crosses_flat_shading(self):
        count = self.ball("--normals", "flat")
        self.meshtool("convert", "ball.obj", "--simplify", 0.25, "--simplify-hard", "-o", "small.obj", "--strict")
        self.assertNear(self.info("small.obj")["triangles"], count / 4, 2)
        self.assertNear(self.info("small.obj")["area"], 4 * math.pi, 0.5)

    def test_a_straight_limb_keeps_its_elbow(self):
        rows = range(21)
        self.write("arm.obj", "".join(f"v {x} 0 0\nv {x} 1 0\n" for x in rows) + "".join(f"f {2 * x + 1} {2 * x + 3} {2 * x + 4} {2 * x + 2}\n" for x in rows[:-1]))  # fmt: skip
        gltf = Gltf(scenes=[{"nodes": [0, 1, 2]}], nodes=[{}, {}, {"mesh": 0, "skin": 0}], skins=[{"joints": [0, 1]}])
        points = self.corners("arm.obj")
        gltf.mesh(points, JOINTS_0=[(int(x > 10), 0, 0, 0) for x, _, _ in points], WEIGHTS_0=[(1, 0, 0, 0)] * len(points))
        self.meshtool("convert", self.save(gltf), "--simplify", 0.15, "-o", "small.glb")
        self.assertEqual({x for x, _, _ in self.corners("small.glb")}, {0, 10, 11, 20})

    def test_meshlets_of_a_huge_model_have_its_size(self):
        manifest, data, _, _ = self.buffers(SAMPLES / "cube.obj", "--scale=1e30", "--meshlets", "32,42")
        radius = struct.unpack_from("<f", data, manifest["meshlets"]["byte_offset"] + 32)[0]
        self.assertTrue(math.sqrt(3) * 0.999 <= radius / 1e30 <= 2 * math.sqrt(3), radius)

    def test_every_triangle_is_in_one_meshlet_and_its_sphere(self):
        manifest, data, points, triangles = self.buffers(SAMPLES / "robot.obj", "--meshlets", "32,42")
        where, found = manifest["meshlets"], []
        for i in range(where["count"]):
            submesh, first, count, start, size, *center, radius = struct.unpack_from("<5I4f", data, where["byte_offset"] + 64 * i)  # fmt: skip
            vertices = struct.unpack_from(f"<{count}I", data, where["vertices"]["byte_offset"] + 4 * first)
            self.assertTrue(count <= 32 and size <= 42 and all(math.dist(points[v], center) <= radius for v in vertices))
            at = where["triangles"]["byte_offset"] + 4 * start
            found += [(submesh, tuple(vertices[k] for k in t)) for t in struct.iter_unpack("3Bx", data[at : at + 4 * size])]
        self.assertCountEqual(found, [(i, t) for i, s in enumerate(manifest["submeshes"]) for t in triangles([s])])

    def test_defaults_fill_only_what_a_mesh_lacks(self):
        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        layout = "position+default=9,color+default,texcoord2+default=0.5/-1,tangent+default,weights+default=1"
        self.meshtool("convert", "a.obj", "--buffer", layout, "-o", "a.bin", "--manifest", "a.json")
        self.assertEqual(struct.unpack_from("<17f", self.read("a.bin"), 68), (1, 0, 0, 1, 1, 1, 1, 0.5, -1, 1, 0, 0, 1, 1, 0, 0, 0))  # fmt: skip
        self.meshtool("convert", "a.obj", "--layout", "a.json", "-o", "b.bin", "--strict")
        self.assertEqual(self.read("a.bin"), self.read("b.bin"))


class TextureTest(GltfTest):
    def compressed(self, statements, rows, *options):
        """The DDS's four characters, and its blocks."""
        self.write("t.png", image(rows))
        self.write("a.mtl", f"newmtl m\n{statements}\n")
        self.write("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.meshtool("convert", "a.obj", "--textures", "bc", *options, "-o", "out/a.meshbin", "--strict")
        return self.read("out/t.dds")[84:88], self.read("out/t.dds")[128:]

    def test_colours_are_filtered_in_linear_light(self):
        code, blocks = self.compressed("map_Kd t.png", [[(0, 0, 0, 255), (255,) * 4] * 2] * 4)
        self.assertEqual((code, len(blocks), bc1_green(blocks)[:2]), (b"DXT1", 24, [0, 255]))
        self.assertNear(bc1_green(blocks[16:])[0], 255 * (1.055 * 0.5 ** (1 / 2.4) - 0.055), 2)

    def test_one_channel_is_filtered_as_it_is(self):
        code, blocks = self.compressed("map_Pr -imfchan g t.png", [[(9, 0, 9, 255), (9, 200, 9, 255)]])
        self.assertEqual((code, bc4(blocks)[:2], bc4(blocks[8:])[0]), (b"ATI1", [0, 200], 100))

    def test_normals_keep_unit_length(self):
        code, blocks = self.compressed("norm t.png", [[(255, 128, 128, 255), (128, 128, 255, 255)]])
        self.assertEqual(code, b"ATI2")
        self.assertNear([bc4(blocks[16:])[0], bc4(blocks[24:])[0]], [127.5 * (1 + math.sqrt(0.5)), 128], 1)

    def test_a_cut_out_keeps_its_coverage(self):
        # A quarter shows, but only in pairs that filter to half or less.
        pair, empty = [(0, 99, 0, 255), (0, 99, 0, 0)], [(0, 99, 0, 0)] * 2
        rows = [pair * 2 + empty * 2, pair + empty * 3] * 2 + [pair * 3 + empty, empty * 4] * 2
        gltf = swinging()
        pbr = {"baseColorTexture": gltf.texture(image(rows))}
        gltf["meshes"][0]["primitives"][0]["material"] = gltf.add("materials", pbrMetallicRoughness=pbr, alphaMode="MASK", alphaCutoff=0.75)  # fmt: skip
        self.meshtool("convert", self.save(gltf), "--textures", "bc", "-o", "x.meshbin")
        data = self.read(self.info("x.meshbin")["textures"][0]["path"])
        self.assertEqual((data[84:88], sum(alpha >= 192 for alpha in bc4(data[128 + 64 :]))), (b"DXT5", 2))

    def test_larger_textures_are_scaled_down_in_any_format(self):
        gltf = swinging()
        pbr = {"baseColorTexture": gltf.texture(image([[(1, 2, 3, 255)] * 12] * 6))}
        gltf["meshes"][0]["primitives"][0]["material"] = gltf.add("materials", pbrMetallicRoughness=pbr)
        for limit, size in (8, (8, 4)), (16, (12, 6)):
            written = self.written(gltf, "--max-texture-size", limit)
            self.assertEqual(struct.unpack_from(">II", written.bytes_of(written["images"][0]), 16), size)

    def test_the_depfile_names_the_images_on_every_run(self):
        for _ in range(2):
            self.compressed("map_Kd t.png\nmap_Ke t.png", [[(1, 2, 3, 255)]], "--depfile", "a.d")
            self.assertLessEqual({b"out/t.dds", b"t.png"}, set(self.read("a.d").split()))
        self.assertEqual([name for name in self.files() if name.startswith("out")], ["out/a.meshbin", "out/t.dds"])


if __name__ == "__main__":
    unittest.main()
