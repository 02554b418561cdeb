"""generate and --subdivide, against formulas."""

import math
import struct
import unittest

from gltf_files import Gltf
from harness import SAMPLES, CliTest

PHI = (1 + 5**0.5) / 2
CLOSED = "--deny", "open-edge", "--strict"


def cross(a, b):
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


class Obj:
    def __init__(self, data):
        rows = [line.split() for line in data.decode().splitlines() if line]
        for key in "v", "vt", "vn", "vw":
            setattr(self, key, [tuple(map(float, row[1:])) for row in rows if row[0] == key])
        corners = [[corner.split("/") for corner in row[1:]] for row in rows if row[0] == "f"]
        self.faces = [[[int(i or 0) - 1 for i in corner] for corner in face] for face in corners]

    def volume(self):
        total = 0
        for face in self.faces:
            first, *rest = [self.v[corner[0]] for corner in face]
            for b, c in zip(rest, rest[1:]):
                total += sum(x * y for x, y in zip(first, cross(b, c))) / 6
        return total


class ShapeTest(CliTest):
    def made(self, *arguments):
        self.meshtool(*arguments, "-o", "out.obj")
        return Obj(self.read("out.obj"))


class Generate(ShapeTest):
    def test_an_icosahedron_ignores_any_number_of_segments(self):
        self.assertEqual(len(self.made("generate", "icosahedron", "--segments", 6000).faces), 20)

    def test_closed_shapes_approach_their_formulas(self):
        pi, edge = math.pi, 2 / PHI
        for shape, extent, volume, area in [
            ("box", "1,2,3", 6, 22),
            ("sphere", "2,2,2", 4 / 3 * pi, 4 * pi),
            ("hemisphere", "2,1,2", 2 / 3 * pi, 3 * pi),
            ("icosahedron", "2,2,2", 5 / 6 * PHI**2 * edge**3, 5 * 3**0.5 * edge**2),
            ("cylinder", "2,3,2", 3 * pi, 8 * pi),
            ("cone", "2,3,2", pi, pi + pi * 10**0.5),
            ("capsule", "2,5,2", 3 * pi + 4 / 3 * pi, 10 * pi),
        ]:
            with self.subTest(shape):
                segments = "3,2" if shape == "box" else "96,48"
                mesh = self.made("generate", shape, "--extent", extent, "--segments", segments)
                self.meshtool("check", "out.obj", *CLOSED)
                self.assertNear(mesh.volume() / volume, 1, 2e-3)
                self.assertNear(self.info("out.obj")["area"] / area, 1, 2e-3)

    def test_coarse_shapes_fill_their_extent_and_their_uvs_are_not_mirrored(self):
        for shape in "box sphere hemisphere icosahedron cylinder cone capsule".split():
            for segments in "3,2", "7,5":
                mesh = self.made("generate", shape, "--extent", "1,5,3", "--segments", segments)
                self.meshtool("check", "out.obj", *CLOSED)
                self.assertEqual([max(axis) for axis in zip(*mesh.v)], [0.5, 2.5, 1.5])
                self.assertEqual([min(axis) for axis in zip(*mesh.v)], [-0.5, -2.5, -1.5])
                self.assertTrue(all(0 <= x <= 1 for uv in mesh.vt for x in uv))
                for face in mesh.faces:
                    a, b, c = ((*mesh.vt[corner[1]], 1) for corner in face[:3])
                    self.assertGreater(sum(x * y for x, y in zip(a, cross(b, c))), 0, shape)

    def test_an_ellipsoid_has_the_normals_of_its_equation(self):
        mesh = self.made("generate", "sphere", "--extent", "2,4,8", "--segments", "8,4")
        for position, _, normal in (corner for face in mesh.faces for corner in face):
            gradient = [x / r**2 for x, r in zip(mesh.v[position], (1, 2, 4))]
            self.assertNear(mesh.vn[normal], [x / math.hypot(*gradient) for x in gradient])

    def test_a_plane_faces_along_its_flat_axis(self):
        for extent, normal in ("2,9,3", (0, 1, 0)), ("2,3,0", (0, 0, 1)), ("0,2,3", (1, 0, 0)):
            mesh = self.made("generate", "plane", "--extent", extent, "--segments", "4,2")
            self.assertEqual((len(mesh.v), len(mesh.faces), mesh.vn), (15, 8, [normal]))
            self.assertNear(self.info("out.obj")["area"], 6)

    def test_impossible_shapes_are_refused(self):
        self.meshtool("generate", "sphere", "--segments", "2,2", "-o", "a.obj", code=2)
        self.meshtool("generate", "box", "--extent", "1,0,1", "-o", "a.obj", code=2)
        self.meshtool("generate", "box", "--extent", "1,-1,1", "-o", "a.obj", code=2)
        self.meshtool("generate", "box", "--segments", "4000000000,1", "-o", "a.obj", code=3)


class Crease(ShapeTest):
    def test_a_repeated_corner_is_no_shared_edge(self):
        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv -24 0 7\nv -24 -1 7\nf 2 3 1 1\nf 4 5 1 1\n")
        mesh = self.made("convert", "a.obj", "--crease", 30)
        for face, normal in zip(mesh.faces, [(0, 0, 1), (0.28, 0, 0.96)]):
            self.assertNear([mesh.vn[corner[2]] for corner in face], [normal] * 4)


class Subdivide(ShapeTest):
    SQUARE = "v 0 0 0 1 0 0\nv 8 0 0 0 0 1\nv 8 8 0 0 0 1\nv 0 8 0 1 0 0\n"

    def test_the_cube(self):
        mesh = self.made("convert", SAMPLES / "cube.obj", "--subdivide", 1)
        sizes = sorted(sorted(map(abs, position)) for position in mesh.v)
        self.assertNear(sizes, [[0, 0, 1]] * 6 + [[0, 0.75, 0.75]] * 12 + [[5 / 9] * 3] * 8, 1e-15)
        self.assertEqual([len(face) for face in mesh.faces], [4] * 24)
        self.meshtool("check", "out.obj", *CLOSED)

    def test_an_open_mesh_of_triangles_a_quad_and_a_pentagon_agrees_with_blender(self):
        points = "0 0 0,2 0 .5,4 0 0,0 2 1,2 2 2,4 2 0,1 4 0,3 5 1,5 4 -1".split(",")
        faces = "f 1 2 5 4\nf 2 3 5\nf 3 6 5\nf 5 6 9 8 7\nf 4 5 7\n"
        self.write("a.obj", "".join(f"v {point}\n" for point in points) + faces)
        # From Blender 3.4.1's modifier at one level, with the limit surface off.
        expected = [
            (0.25, 0.25, 0.1875), (2, 0, 0.375), (3.75, 0.25, 0.0625), (0.125, 2, 0.75),
            (2.08, 1.88267, 1.411), (4.125, 2, -0.125), (1.125, 3.875, 0.25), (3, 4.75, 0.625),
            (4.625, 3.875, -0.625), (1, 0, 0.25), (3, 0, 0.25), (0, 1, 0.5),
            (1.91667, 0.91667, 1.05208), (3, 1, 0.875), (1.75, 3.01667, 0.85), (4, 4.5, 0),
            (4.5, 3, -0.5), (4, 1, 0), (1, 1.91667, 1.21875), (2, 4.5, 0.5), (0.5, 3, 0.5),
            (3.08333, 2.18333, 0.76667), (1, 1, 0.875), (2.66667, 0.66667, 0.83333),
            (3.33333, 1.33333, 0.66667), (3, 3.4, 0.4), (1, 2.66667, 1),
        ]
        mesh = self.made("convert", "a.obj", "--subdivide", 1)
        self.assertNear(sorted([round(x, 5) for x in point] for point in mesh.v), sorted(expected))

    def test_a_format_that_splits_its_seams_stays_closed(self):
        for name, *flags in ["a.glb"], ["far.glb", "--translate=1e7,0,0"], ["a.ply"], ["text.ply", "--ascii"]:
            with self.subTest(name):
                self.meshtool("convert", SAMPLES / "cube.obj", "--triangulate", "-o", name, *flags)
                self.assertEqual(len(self.made("convert", name, "--subdivide", 1).v), 8 + 18 + 12)
                self.meshtool("check", "out.obj", *CLOSED)

    def test_only_colours_keep_a_seam_open_and_they_say_so(self):
        halves = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
        by_half = [(1, 0, 0)] * 3 + [(0, 1, 0)] * 3
        gltf = Gltf()
        gltf.add("nodes", mesh=gltf.mesh(halves, NORMAL=[(0, 0, 1)] * 6))
        gltf["meshes"][0]["primitives"][0]["targets"] = [{"NORMAL": gltf.accessor(by_half)}]
        self.write("a.glb", gltf.as_glb())
        self.assertEqual(len(self.made("skin", "a.glb", "--subdivide", 1).v), 4 + 5 + 2)
        gltf = Gltf()
        gltf.add("nodes", mesh=gltf.mesh(halves, COLOR_0=by_half))
        self.write("a.glb", gltf.as_glb())
        self.assertIn("[open-seam]", self.meshtool("convert", "a.glb", "--subdivide", 1, "-o", "-").err)

    def test_a_boundary_is_a_b_spline_and_attributes_follow(self):
        uvs = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvw 0 0 1\nvw 1 1 1\nvw 2 1 1\nvw 3 0 1\n"
        self.write("a.obj", self.SQUARE + uvs + "g lid\nf 1/1 2/2 3/3 4/4\ng wire\nl 1 3\n")
        mesh = self.made("convert", "a.obj", "--subdivide", 1)
        corner, edge, middle, _ = mesh.faces[0]
        self.assertEqual(mesh.v[corner[0]], (1, 1, 0, 1, 0, 0))
        self.assertEqual(mesh.v[edge[0]], (4, 0, 0, 0.5, 0, 0.5))
        self.assertEqual([mesh.vt[each[1]] for each in (corner, edge, middle)], [(0, 0), (0.5, 0), (0.5, 0.5)])
        self.assertIn((middle[0], 0, 0.5, 1, 0.5), mesh.vw)
        facts = self.info("out.obj")
        self.assertEqual((facts["lines"], facts["groups"][0]), (1, {"name": "lid", "triangles": 8}))

    def test_weights_follow(self):
        self.write("a.obj", self.SQUARE + "f 1 2 3 4\n")
        joints = [{"name": name, "parent": None} for name in "ab"]
        self.write("rig.json", {"schema": 1, "joints": joints, "weights": [[[j, 1]] for j in (0, 1, 1, 0)]})
        self.write("p.json", {"schema": 1, "poses": [{"joints": {"b": {"translation": [0, 0, 2]}}}]})
        mesh = self.made("skin", "a.obj", "--rig", "rig.json", "--poses", "p.json", "--subdivide", 1)
        self.assertEqual({(x, z) for x, _, z, *_ in mesh.v}, {(0, 0), (1, 0), (4, 1), (7, 2), (8, 2)})

    def test_morphing_and_subdividing_commute(self):
        self.write("t.bin", struct.pack("<18f", 0, 0, 0, 8, 0, 0, 0, 8, 0, 0, 0, 8, 0, 0, 0, 0, 0, 0))
        accessor = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
        primitive = {"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}
        gltf = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [primitive], "weights": [0.5]}],
            "accessors": [accessor, {**accessor, "byteOffset": 36}],
            "bufferViews": [{"buffer": 0, "byteLength": 72}],
            "buffers": [{"uri": "t.bin", "byteLength": 72}],
        }
        self.write("t.gltf", gltf)
        morphed_first = self.made("convert", "t.gltf", "--subdivide", 2)
        morphed_last = self.made("skin", "t.gltf", "--subdivide", 2)
        self.assertNear(morphed_last.v, morphed_first.v)
        self.assertGreater(morphed_last.v[0][2], 1)


unittest.main()
