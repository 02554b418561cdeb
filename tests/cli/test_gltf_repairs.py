"""Small flaws in glTF files are read past, with a word, and faults in spare parts cost only those."""

import struct
import unittest

from gltf_files import TRIANGLE, Gltf, GltfTest


def triangle(**members):
    gltf = Gltf(**members)
    gltf.mesh()
    return gltf


def moved(x):
    return [(a + x, b, c) for a, b, c in TRIANGLE]


class Repairs(GltfTest):
    def assertRepaired(self, source, corners=TRIANGLE, **keywords):
        self.assertNear(self.corners(source, **keywords), corners)
        self.assertIn("[repaired]", self.result.err)

    def test_other_spellings_of_a_value(self):
        for change in [
            lambda gltf: gltf["bufferViews"][0].update(byteOffset=None),
            lambda gltf: gltf["meshes"][0]["primitives"][0].update(material=-1, indices=-1),
            lambda gltf: gltf["accessors"][0].update(normalized=0),
            lambda gltf: gltf["asset"].update(version="2"),
            lambda gltf: gltf["buffers"][0].update(byteLength=39),
            lambda gltf: gltf["buffers"][0].update(byteLength=12),
        ]:
            gltf = triangle()
            change(gltf)
            self.assertRepaired(gltf)

    def test_glb_lengths(self):
        glb = triangle().as_glb()
        for length in len(glb) - 12, len(glb) + 4:
            self.assertRepaired(self.write("in.glb", glb[:8] + struct.pack("<I", length) + glb[12:]))
        for name in "a", "ab":  # at least one of them needs padding
            glb = triangle(extras=name).as_glb()
            (size,) = struct.unpack_from("<I", glb, 12)
            short = struct.pack("<I", len(glb[20 : 20 + size].rstrip()))
            self.assertEqual(self.corners(self.write("in.glb", glb[:12] + short + glb[16:])), TRIANGLE)

    def test_a_node_is_shown_once_and_in_its_place(self):
        for roots, children in ([0, 1], [1]), ([1], [1]), ([0, 0], [1]), ([0], [1, 1]):
            nodes = [{"children": children, "translation": [5, 0, 0]}, {"mesh": 0}]
            self.assertRepaired(triangle(nodes=nodes, scenes=[{"nodes": roots}]), moved(5))

    def test_indices(self):
        for indices, code in ([0, 1, 2, 1, 2], "B"), ([0, 1, 2], "h"), ([0, 1, 2], "f"):
            gltf = triangle()
            gltf["meshes"][0]["primitives"][0]["indices"] = gltf.accessor(indices, code)
            self.assertRepaired(gltf)

    def test_attributes(self):
        gltf = Gltf()
        gltf.mesh(TEXCOORD_0=[(0.25, 0.5, 9)] * 3)
        self.assertRepaired(gltf, [(0.25, 0.5)] * 3, attribute="texcoord", width=2)
        gltf = Gltf()
        gltf.mesh(COLOR_0=gltf.accessor([(255, 51, 0, 255)] * 3, "B"))
        self.assertNear(self.corners(gltf, "--strict", attribute="color", width=4), [(1, 0.2, 0, 1)] * 3)

    def test_keys_before_zero_move_with_their_animation(self):
        gltf = triangle(nodes=[{"mesh": 0}])
        gltf.animate(0, "translation", [-1, 1], [(0, 0, 0), (2, 0, 0)])
        self.assertNear(self.posed(gltf, 0.5, "--strict"), moved(0.5))

    def test_a_vertex_without_weight_follows_its_first_joint(self):
        nodes = [{"translation": [3, 0, 0]}, {"translation": [7, 0, 0]}, {"mesh": 0, "skin": 0}]
        for attributes, x in ({}, 3), ({"JOINTS_0": [(1, 0, 0, 0)] * 3, "WEIGHTS_0": [(0, 0, 0, 0)] * 3}, 7):
            gltf = Gltf(nodes=nodes, skins=[{"joints": [0, 1]}])
            gltf.mesh(**attributes)
            self.assertNear(self.corners(gltf), moved(x))
            self.assertIn("[unweighted-vertex]", self.result.err)

    def test_a_fault_in_a_spare_part_draws_a_note(self):
        short, unused = triangle(), triangle(nodes=[{"mesh": 0}])
        short["meshes"][0]["primitives"][0]["attributes"]["_SHORT"] = short.accessor([1, 2])
        unused.add("meshes", primitives=[{"attributes": {"POSITION": 99}}])
        for gltf, place in [
            (triangle(nodes=[{"mesh": 0, "camera": 0}], cameras=[{"type": "perspective"}]), "cameras[0].perspective"),
            (triangle(skins=[{"joints": [9]}]), "skins[0].joints[0]"),
            (short, "_SHORT"),
            (unused, "meshes[1].primitives[0]"),
        ]:
            self.assertEqual(self.corners(gltf, "--strict"), TRIANGLE)
            self.assertIn(place, self.result.err)

    def test_extras_that_have_no_place_draw_a_note(self):
        gltf = triangle()
        gltf["accessors"][0]["extras"] = {"unit": "m"}
        self.written(gltf, "--strict")
        self.assertIn("accessors[0]: the extras", self.result.err)


class SparseMorphs(GltfTest):
    def test_they_cost_only_the_vertices_that_they_move(self):
        """Dense, these would be 180 million numbers, which is past this file's limit."""
        gltf = Gltf()
        positions = gltf.add("accessors", componentType=5126, count=30_000, type="VEC3")
        indices = {"bufferView": gltf.view(struct.pack("<I", 4)), "componentType": 5125}
        sparse = {"count": 1, "indices": indices, "values": {"bufferView": gltf.view(struct.pack("<3f", 0, 2, 0))}}
        deltas = gltf.add("accessors", componentType=5126, count=30_000, type="VEC3", sparse=sparse)
        primitive = {**gltf.primitive(positions), "targets": [{"POSITION": deltas}] * 2000}
        gltf.add("meshes", primitives=[primitive], weights=[0] * 1999 + [0.5])
        self.assertNear(self.info(self.save(gltf))["bounds"]["max"], [0, 1, 0])


if __name__ == "__main__":
    unittest.main()
