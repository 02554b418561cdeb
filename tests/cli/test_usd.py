"""Reading and writing USD. Expected values are worked out by hand."""

import json
import shutil
import struct
import subprocess
import unittest
import zipfile

from gltf_files import png
from harness import DATA, CliTest
from usd_files import crate, layer, mesh, moved, package

SEEDS = DATA / "seeds"
PAINT = """def Material "Paint" {
    token outputs:surface.connect = <Surface.outputs:surface>
    asset inputs:image = @images/a.png@
    def Shader "Surface" {
        uniform token info:id = "UsdPreviewSurface"
        color3f inputs:diffuseColor.connect = <../Image.outputs:rgb>
        float inputs:metallic = 0.25
    }
    def Shader "Image" {
        uniform token info:id = "UsdUVTexture"
        asset inputs:file.connect = </Paint.inputs:image>
        float4 inputs:scale = (0.5, 1, 1, 1)
        token inputs:wrapS = "mirror"
    }
}
"""


class UsdTest(CliTest):
    def obj(self, path, *options, command="convert"):
        self.meshtool(command, path, "-o", "out.obj", *options)
        return [line.split() for line in self.read("out.obj").decode().splitlines() if line]

    def points(self, path, *options, **named):
        lines = self.obj(path, *options, **named)
        return [[*map(float, line[1:4])] for line in lines if line[0] == "v"]

    def posed(self, path, time, clip=0):
        return self.points(path, "--animation", clip, "--time", time, command="skin")

    def first_xs(self, body):
        return [point[0] for point in self.points(self.write("a.usda", layer(body)))[::3]]

    def gltf(self, path):
        self.meshtool("convert", path, "-o", "out.gltf")
        return self.read_json("out.gltf")

    def messages(self, content, code=0):
        return self.meshtool("info", self.write("a.usd", content), code=code).err


class Geometry(UsdTest):
    def test_units_default_to_centimetres_and_z_up_becomes_y_up(self):
        path = self.write("a.usda", layer(mesh(), 'upAxis = "Z"'))
        self.assertNear(self.points(path), [[0, 0, 0], [0.01, 0, 0], [0, 0, -0.01]])

    def test_the_last_operation_acts_first(self):
        operations = """float3 xformOp:translate:pivot = (1, 0, 0)
            float3 xformOp:rotateXYZ = (90, 0, 90)
            uniform token[] xformOpOrder = ["xformOp:translate:pivot", "xformOp:rotateXYZ",
                "!invert!xformOp:translate:pivot"]"""
        path = self.write("a.usda", layer(mesh(more=operations)))
        self.assertNear(self.points(path), [[1, -1, 0], [1, 0, 0], [1, -1, 1]])

    def test_left_handed_corners_keep_their_indexed_values(self):
        more = """uniform token orientation = "leftHanded"
            float2[] primvars:st = [(5, 5), (6, 6), (7, 7)] (interpolation = "faceVarying")
            int[] primvars:st:indices = [2, 0, 1]"""
        lines = self.obj(self.write("a.usda", layer(mesh(more=more))))
        us = [float(line[1]) for line in lines if line[0] == "vt"]
        corners = [corner.split("/") for line in lines if line[0] == "f" for corner in line[1:]]
        self.assertEqual([(v, us[int(t) - 1]) for v, t in corners], [("1", 7), ("3", 6), ("2", 5)])

    def test_what_is_not_shown_is_left_out(self):
        body = mesh("A", moved(1)) + mesh("B", metadata="active = false")
        body += mesh("C", 'uniform token purpose = "proxy"') + f'class "D" {{ {mesh()} }}'
        body += f'def Xform "E" {{ token visibility = "invisible"\n{mesh()} }}'
        body += f'over "F" {{ {mesh()} }}'
        self.assertEqual(self.first_xs(body), [1])

    def test_instances_share_a_mesh(self):
        body = f"""def PointInstancer "P" {{
            rel prototypes = <M>
            int[] protoIndices = [0, 0, 0]
            point3f[] positions = [(10, 0, 0), (20, 0, 0), (30, 0, 0)]
            int64[] invisibleIds = [1]
            {mesh(more=moved(1))} }}
            def "Q" (references = </P/M>) {{}}"""
        self.assertEqual(self.first_xs(body), [11, 31, 1])
        self.assertEqual(len(self.gltf("a.usda")["meshes"]), 1)

    def test_a_whole_turn_between_two_samples(self):
        spin = """float xformOp:rotateZ.timeSamples = {24: 0, 120: 360}
            uniform token[] xformOpOrder = ["xformOp:rotateZ"]"""
        path = self.write("a.usda", layer(mesh(more=spin), "metersPerUnit = 1; startTimeCode = 24"))
        self.assertNear(self.posed(path, 1)[1], [0, 1, 0], 1e-5)

    def test_skin_and_blend_shape(self):
        # At the end, the world has turned 90 degrees, and joint b has cos -0.28 and sin 0.96.
        for name in "features.usda", "features.usdc":
            points = self.posed(SEEDS / name, 2)
            self.assertNear([points[1], points[3]], [[0, 1, -2], [-0.72, 0.96, 0]], 1e-5)

    def test_materials_stay_apart_whatever_their_names(self):
        body = ""
        for i, label in enumerate(["a#2", "a", "a"]):
            paint = PAINT.replace('"Paint"', f'"P{i}" (displayName = "{label}")').replace("</Paint", f"</P{i}")
            body += paint.replace("0.25", f"{(i + 1) / 4}") + mesh(f"M{i}", f"rel material:binding = </P{i}>")
        self.write("images/a.png", png((1, 2, 3)))
        materials = self.gltf(self.write("a.usda", layer(body)))["materials"]
        self.assertEqual([each["pbrMetallicRoughness"]["metallicFactor"] for each in materials], [0.25, 0.5, 0.75])

    def test_what_is_skipped_is_named(self):
        body = mesh(more="float[] primvars:heat = [1]", metadata="clips = {}") + 'def Cone "C" {}'
        text = self.messages(layer(body))
        for word in "'heat'", "value clips", "Cone prims":
            self.assertIn(word, text)


class Composition(UsdTest):
    def test_arcs_from_strongest_to_weakest(self):
        classes = "".join(f'class "C{x}" {{ {moved(x)} }}\n' for x in (2, 4, 5, 6))
        variant = f'variantSet "v" = {{ "no" {{ {moved(9)} }} "yes" {{ {moved(3)} }} }}'
        arcs = ["inherits = </C2>", 'variants = { string v = "yes" }; variantSets = "v"']
        arcs += ["references = </C4>", "payload = </C5>", "specializes = </C6>"]
        body = mesh("Local", moved(1) + variant, "\n".join(arcs))
        body += "".join(mesh(f"M{i}", variant, "\n".join(reversed(arcs[i:]))) for i in range(5))
        self.assertEqual(self.first_xs(classes + body), [1, 2, 3, 4, 5, 6])

    def test_a_referencing_layer_selects_variants_and_overrides_classes(self):
        variants = f'variantSet "v" = {{ "a" {{ {moved(1)} }} "b" {{ {moved(2)} }} }}'
        own = 'inherits = </Kind>; variants = { string v = "a" }; prepend variantSets = "v"'
        self.write("parts/m.usda", layer(mesh("M", variants, own), 'defaultPrim = "M"'))
        body = 'def "A" (references = @parts/m.usda@; variants = { string v = "b" }) {}\n'
        self.assertEqual(self.first_xs(body), [2])
        self.assertEqual(self.first_xs(body + f'class "Kind" {{ {moved(7)} }}'), [7])

    def test_an_instance_ignores_overrides_inside_it(self):
        body = f'class "P" {{ {mesh(more=moved(1))} }}'
        for name, flag in ("A", "false"), ("B", "true"):
            body += f'def "{name}" (references = </P>; instanceable = {flag}) '
            body += f'{{ over "M" {{ {moved(2)} }} }}'
        self.assertEqual(self.first_xs(body), [2, 1])

    def test_a_sublayer_has_its_own_time(self):
        slide = """double3 xformOp:translate.timeSamples = {0: (0, 0, 0), 12: (8, 0, 0)}
            uniform token[] xformOpOrder = ["xformOp:translate"]"""
        self.write("sub.usda", layer(mesh(more=slide), "timeCodesPerSecond = 12"))
        settings = "metersPerUnit = 1; subLayers = [@sub.usda@ (offset = 24; scale = 2)]"
        self.assertNear(self.posed(self.write("a.usda", layer("", settings)), 1.5)[0], [2, 0, 0])

    def test_cycles_and_missing_layers_are_named(self):
        body = mesh(metadata="references = [@a.usd@</M>, @gone.usda@]")
        text = self.messages(layer(body, "subLayers = [@./a.usd@]"))
        for words in "makes a cycle", "sublayer of itself", "gone.usda":
            self.assertIn(words, text)

    def test_confine_covers_layers(self):
        self.write("outside.usda", layer(mesh()))
        self.write("in/a.usda", layer('def "A" (references = @../outside.usda@</M>) {}'))
        self.assertEqual(self.info("in/a.usda")["triangles"], 1)
        result = self.meshtool("info", "in/a.usda", "--confine", "in", code=3)
        self.assertIn("confined", result.err)


class Containers(UsdTest):
    def test_each_crate_version(self):
        points = [(100 * i, 100 * (i % 2), 0) for i in range(18)]
        for minor in range(4, 11):
            path = self.write("a.usdc", crate(minor, points, [*range(17, -1, -1)]))
            self.assertNear(self.points(path), [[i, i % 2, 0] for i in range(18)])
            faces = [line[1:] for line in self.obj(path) if line[0] == "f"]
            self.assertEqual((len(faces), faces[0]), (6, ["18", "17", "16"]))

    def test_a_package_holds_layers_and_textures(self):
        root = layer(mesh(more="rel material:binding = </Paint>"), "subLayers = [@look/a.usda@]")
        members = {"a.usda": root, "look/a.usda": layer(PAINT), "look/images/a.png": png((1, 2, 3, 255))}
        for method in zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED:
            document = self.gltf(self.write("a.usdz", package(members, method)))
            pbr = document["materials"][0]["pbrMetallicRoughness"]
            self.assertEqual(pbr["baseColorFactor"], [0.5, 1, 1, 1])
            self.assertEqual(pbr["metallicFactor"], 0.25)
            self.assertEqual(document["samplers"][0]["wrapS"], 33648)
            self.assertEqual(self.read(document["images"][0]["uri"]), png((1, 2, 3, 255)))

    def test_damage_is_an_error_with_its_place(self):
        points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
        stored = package({"a.usda": layer(mesh())})
        cases = [
            (layer(mesh()).replace("(1, 0, 0)", "(1, 0)"), "a.usd:8: error: expected a number"),
            (layer(mesh()).replace("[0, 1, 2]", "[0, 1, 3]"), "/M: face 0 names point 3"),
            (layer(mesh()).replace("[3]", "[4]"), "face 0 does not fit"),
            (layer(mesh())[:-4], "[truncated]"),
            ("v 0 0 0\n", "not a USD layer"),
            (crate(3, points, [0, 1, 2]), "version 0.3"),
            (crate(8, points, [0, 1, 2])[:-9], "[truncated]"),
            (crate(8, points, [0, 1, 2], (-1, 9, 0, 0, -2)), "table of paths is damaged"),
            (stored[:-30], "[truncated]"),
            (stored.replace(b"(1, 0, 0)", b"(2, 0, 0)"), "'a.usda' is damaged"),
        ]
        for content, words in cases:
            self.assertIn(words, self.messages(content, 3))

    def test_limits(self):
        nested = package({"a.usda": layer(mesh())})
        for _ in range(8):
            nested = package({"a.usdz": nested})
        inflating = bytearray(package({"a.usda": layer("")}, zipfile.ZIP_DEFLATED))
        struct.pack_into("<I", inflating, inflating.rindex(b"PK\1\2") + 24, 1 << 31)
        chain = "".join(f'def "P{i}" (references = </P{i + 1}>) {{}}\n' for i in range(70))
        own = 'def PointInstancer "P" { rel prototypes = </P>\nint[] protoIndices = [0] }'
        for content in nested, bytes(inflating), layer(chain), layer(own), layer('def "A" {' * 300):
            self.assertIn("[too-large]", self.messages(content, 3))


class Writing(UsdTest):
    def test_a_package_is_stored_and_aligned(self):
        self.write("images/a.png", png((1, 2, 3, 255)))
        self.write("a.usda", layer(PAINT + mesh(more="rel material:binding = </Paint>")))
        self.meshtool("convert", "a.usda", "-o", "b.usdz")
        data = self.read("b.usdz")
        with zipfile.ZipFile(self.folder / "b.usdz") as archive:
            self.assertEqual(archive.namelist(), ["model.usda", "textures/a.png"])
            self.assertEqual(archive.read("textures/a.png"), png((1, 2, 3, 255)))
            self.assertIsNone(archive.testzip())
            for member in archive.infolist():
                sizes = struct.unpack_from("<2H", data, member.header_offset + 26)
                self.assertEqual((member.header_offset + 30 + sum(sizes)) % 64, 0)
                self.assertEqual(member.compress_type, zipfile.ZIP_STORED)
        self.assertEqual(self.gltf("b.usdz")["materials"], self.gltf("a.usda")["materials"])

    @unittest.skipUnless(shutil.which("usdchecker"), "OpenUSD is not installed")
    def test_openusd_accepts_our_packages(self):
        for source in "gltf/features.glb", "mmd/leg.pmx", "seeds/layers.usdz":
            self.meshtool("convert", DATA / source, "-o", "a.usdz")
            result = subprocess.run(["usdchecker", self.folder / "a.usdz"], capture_output=True)
            self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_every_clip_comes_back(self):
        source = DATA / "gltf" / "features.glb"
        clips = self.gltf(source)["animations"]
        self.meshtool("convert", source, "-o", "a.usda")
        self.assertEqual(len(self.gltf("a.usda")["animations"]), len(clips))
        for end in "min", "max":  # at rest, where a morph has some weight
            self.assertNear(*(self.info(path)["bounds"][end] for path in ("a.usda", source)), 1e-5)
        self.meshtool("convert", SEEDS / "features.usda", "-o", "b.usdz")
        points = self.posed("b.usdz", 2)
        self.assertNear([points[1], points[3]], [[0, 1, -2], [-0.72, 0.96, 0]], 1e-5)

    def test_any_name_survives(self):
        name = '9 "lives"\\\n} é'
        label = f"displayName = {json.dumps(name, ensure_ascii=False)}"
        self.write("a.usda", layer(mesh("A", moved(1), label) + 'def "B" (references = </A>) {}'))
        self.meshtool("convert", "a.usda", "-o", "b.usda")
        document = self.gltf("b.usda")
        self.assertEqual([node["name"] for node in document["nodes"]].count(name), 4)
        self.assertEqual(len(document["meshes"]), 1)

    def test_a_flat_model_keeps_its_polygons_and_names_its_losses(self):
        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nl 1 3\nf 1 2 3 4\n")
        self.assertIn("lines", self.meshtool("convert", "a.obj", "-o", "a.usda").err)
        self.assertIn(b"faceVertexIndices = [0, 1, 2, 3]", self.read("a.usda"))


if __name__ == "__main__":
    unittest.main()
