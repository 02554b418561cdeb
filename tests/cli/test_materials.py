"""Materials and textures between formats: what MTL files mean, what glTF carries, and copies."""

import struct
import subprocess
import unittest

from gltf_files import Gltf, GltfTest, data_uri, png, png_pixels
from harness import MESHTOOL

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
ORANGE, TEAL, RED = (200, 120, 40, 255), (20, 140, 160, 255), (255, 0, 0, 255)
KTX2 = b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(68)
AVIF = b"\0\0\0\x10ftypavif\0\0\0\0"


def bgr(*colors):
    return b"".join(bytes(color[2::-1]) for color in colors)


def bmp(bits, pixels, compression=0, before=b"", colors=0):
    """Four pixels in a row. `before` is the palette, or a gap."""
    start = 54 + len(before)
    header = struct.pack("<I2i2H6I", 40, 4, 1, 1, bits, compression, len(pixels), 0, 0, colors, 0)
    return struct.pack("<2s3I", b"BM", start + len(pixels), 0, start) + header + before + pixels


def tga(bits, pixels, kind=2, alpha_bits=0):
    return struct.pack("<3B9x2H2B", 0, 0, kind, 4, 1, bits, alpha_bits) + pixels


def tiff(*rgba):
    """One row, with alpha that is not premultiplied."""
    tags = {256: len(rgba), 257: 1, 258: 8, 259: 1, 262: 2, 273: 8, 277: 4, 279: 4 * len(rgba), 338: 2}
    entries = b"".join(struct.pack("<2H2I", tag, 3, 1, value) for tag, value in tags.items())
    pixels = b"".join(map(bytes, rgba))
    return struct.pack("<4sI", b"II*", 8 + len(pixels)) + pixels + struct.pack("<H", len(tags)) + entries + bytes(4)


def webp(red, green, blue, alpha):
    """Four like pixels, lossless: each prefix code has one symbol, so a pixel takes no bits."""
    fields = [(0x2F, 8), (3, 14), (0, 14), (1, 1), (0, 3), (0, 3)]
    for symbol in green, red, blue, alpha, 0:
        fields += [(1, 1), (0, 1), (1, 1), (symbol, 8)]
    bits = "".join(f"{value:0{width}b}"[::-1] for value, width in fields)
    body = int(bits[::-1], 2).to_bytes(16, "little")
    return struct.pack("<4sI8sI", b"RIFF", 12 + len(body), b"WEBPVP8L", len(body)) + body


class MaterialTest(GltfTest):
    def obj(self, statements, image=png(ORANGE), name="a.png", stem="in"):
        path = self.write(f"{stem}.obj", f"mtllib {stem.split('/')[-1]}.mtl\nusemtl m\n{SQUARE}")
        path.with_suffix(".mtl").write_text(f"newmtl m\n{statements}\n")
        path.with_name(name).write_bytes(image)
        return path

    def painted(self, gltf, *materials):
        """One triangle, with the last material."""
        primitive = gltf.primitive(TEXCOORD_0=[(0.5, 0.5)] * 3)
        gltf.update(materials=[*materials], meshes=[{"primitives": [{**primitive, "material": len(materials) - 1}]}])
        return gltf

    def drawn(self, source):
        """The one pixel of a picture from the front."""
        self.meshtool("render", self.save(source), "--view", "0,0", "--size", 1, "-o", "picture.png")
        return png_pixels(self.read("picture.png"))[0]


class FromMtl(MaterialTest):
    def test_black_under_a_texture_does_not_hide_it(self):
        material = self.written(self.obj("Kd 0 0 0\nKe 0 0 0\nmap_Kd a.png\nmap_Ke a.png"))["materials"][0]
        self.assertEqual(material["pbrMetallicRoughness"]["baseColorFactor"], [1, 1, 1, 1])
        self.assertEqual(material["emissiveFactor"], [1, 1, 1])

    def test_a_lost_texture_leaves_no_glow_and_no_metal(self):
        material = self.written(self.obj("Ke 0 0 0\nmap_Ke gone.png\nmap_Pm gone.png"))["materials"][0]
        self.assertNotIn("emissiveFactor", material)
        self.assertEqual(material["pbrMetallicRoughness"]["metallicFactor"], 0)

    def test_the_diffuse_alpha_chooses_the_mode(self):
        for alpha, mode in (255, None), (0, "MASK"), (128, "BLEND"):
            source = self.obj("map_Kd a.png", png(ORANGE, (1, 2, 3, alpha)))
            self.assertEqual(self.written(source, "--strict")["materials"][0].get("alphaMode"), mode)

    def test_each_clamp_is_a_note(self):
        for statements, words in {
            "Kd 1.8 0 0": "base colour of material 'm' is clamped from 1.8 to 1",
            "d 2": "opacity",
            "Pm -1": "metalness of material 'm' is clamped from -1 to 0",
            "Pr 3": "roughness",
            "Ke -1 0 0": "emission",
            "Pr 1\nNi 0.5": "index of refraction",
            "Ns 2000": "specular exponent",
            "Pc 2": "clearcoat",
        }.items():
            self.written(self.obj(statements), "--strict")
            self.assertIn(words, self.result.err)

    def test_obj_to_obj_keeps_the_statements_that_the_typed_view_changes(self):
        statements = "Kd 0 0 0\nPr 3\nfinish matt\nmap_Kd -blendu off a.png"
        self.meshtool("convert", self.obj(statements), "-o", "out.obj", "--strict")
        self.assertEqual(self.read("out.mtl").decode(), f"newmtl m\n{statements}\n")


class Images(MaterialTest):
    def test_every_kind_becomes_png_whatever_its_name(self):
        row = [ORANGE, ORANGE, ORANGE, TEAL]
        palette = bgr(ORANGE) + b"\0" + bgr(TEAL) + b"\0"
        see_through = (255, 0, 255, 51)
        for name, (image, pixels) in {
            "a gap": (bmp(24, bgr(*row), before=bytes(2)), row),
            "RLE8": (bmp(8, bytes([3, 0, 1, 1, 0, 0, 0, 1]), 1, palette, 2), row),
            "RLE4": (bmp(4, bytes([3, 0, 1, 0x11, 0, 0, 0, 1]), 2, palette, 2), row),
            "one bit": (bmp(1, bytes([0x10, 0, 0, 0]), 0, palette, 2), row),
            "no alpha bits": (tga(32, b"".join(bgr(color) + b"\0" for color in row)), row),
            "alpha bits": (tga(32, (bgr(TEAL) + b"\x09") * 4, alpha_bits=8), [(*TEAL[:3], 9)] * 4),
            "runs": (tga(24, b"\x82" + bgr(ORANGE) + b"\0" + bgr(TEAL), kind=10), row),
            "TIFF": (tiff(ORANGE, see_through), [ORANGE, see_through]),
            "WebP": (webp(*TEAL), [TEAL] * 4),
        }.items():
            with self.subTest(name):
                gltf = self.written(self.obj("map_Kd a.png", image), "--strict")
                self.assertEqual(png_pixels(gltf.image_of({"index": 0})), pixels)
                self.meshtool("convert", "in.obj", "-o", "out.gltf", "--strict")
                self.assertEqual(png_pixels(self.read(self.read_json("out.gltf")["images"][0]["uri"])), pixels)


class GltfToGltf(MaterialTest):
    def test_all_of_a_material_is_carried_and_renumbered(self):
        gltf = Gltf(extensionsUsed=["KHR_materials_sheen", "KHR_texture_transform", "VENDOR_fur"])
        unused = {"emissiveTexture": gltf.texture(png(RED))}
        sampler = {"name": "soft", "minFilter": 9987, "magFilter": 9729, "wrapS": 10497, "extras": 1}
        info = gltf.texture(png(TEAL), sampler=gltf.add("samplers", **sampler), name="nap", extras=[2])
        gltf["images"][1].update(name="teal", extras={"by": "me"})

        def material(index):
            mapped = {"index": index, "extensions": {"KHR_texture_transform": {"rotation": 0.1}}}
            return {
                "name": "velvet",
                "extras": {"noteTexture": {"index": 7}, "nothing": None},
                "extensions": {
                    "KHR_materials_sheen": {"sheenColorFactor": [0.1, 0.2, 0.3], "sheenColorTexture": mapped},
                    "VENDOR_fur": {"layers": [{"furTexture": {"index": index}}]},
                },
            }

        back = self.written(self.painted(gltf, unused, material(info["index"])))
        self.assertEqual(back["materials"], [material(0)])
        self.assertEqual(back["textures"], [{"source": 0, "sampler": 0, "name": "nap", "extras": [2]}])
        self.assertEqual(back["samplers"], [sampler])
        self.assertEqual([(image["name"], image["extras"]) for image in back["images"]], [("teal", {"by": "me"})])
        self.assertEqual(back.image_of({"index": 0}), png(TEAL))
        self.assertCountEqual(back["extensionsUsed"], gltf["extensionsUsed"])
        self.assertIn("KHR_materials_sheen", self.meshtool("convert", "in.glb", "-o", "out.obj").err)

    def test_other_image_formats_are_carried_undecoded(self):
        for name, image, kind in (
            ("EXT_texture_webp", webp(*TEAL), "webp"),
            ("KHR_texture_basisu", KTX2, "ktx2"),
            ("EXT_texture_avif", AVIF, "avif"),
        ):
            gltf = Gltf(extensionsUsed=[name], extensionsRequired=[name], images=[{"uri": data_uri(image)}])
            gltf.add("textures", extensions={name: {"source": 0}})
            back = self.written(self.painted(gltf, {"emissiveTexture": {"index": 0}}), "--strict")
            self.assertEqual((back["textures"], back["extensionsRequired"]), (gltf["textures"], [name]))
            self.assertEqual(back["images"][0]["mimeType"], f"image/{kind}")
            self.assertEqual(back.bytes_of(back["images"][0]), image)

    def test_factors_out_of_range_are_mended(self):
        material = {"pbrMetallicRoughness": {"baseColorFactor": [2, 0, 0, 1]}, "emissiveFactor": [4, 2, 0]}
        back = self.written(self.painted(Gltf(), material))["materials"][0]
        self.assertEqual(back["pbrMetallicRoughness"], {"baseColorFactor": [1, 0, 0, 1]})
        self.assertEqual(back["emissiveFactor"], [1, 0.5, 0])
        self.assertEqual(back["extensions"], {"KHR_materials_emissive_strength": {"emissiveStrength": 4}})

    def test_a_rotation_that_mtl_cannot_hold_is_a_note(self):
        gltf = Gltf(extensionsUsed=["KHR_texture_transform"])
        info = {**gltf.texture(png(TEAL)), "extensions": {"KHR_texture_transform": {"rotation": 1}}}
        source = self.save(self.painted(gltf, {"emissiveTexture": info}))
        self.assertIn("cannot rotate", self.meshtool("convert", source, "-o", "out.obj", "--strict").err)

    def test_a_black_factor_stays_black_in_a_picture(self):
        black = {"metallicFactor": 0, "baseColorFactor": [0, 0, 0, 1]}
        plain = self.drawn(self.painted(Gltf(), {"pbrMetallicRoughness": black}))
        gltf = Gltf()
        textured = {**black, "baseColorTexture": gltf.texture(png(ORANGE))}
        self.assertEqual(self.drawn(self.painted(gltf, {"pbrMetallicRoughness": textured})), plain)


class Copies(MaterialTest):
    def command(self, name, color, suffix):
        source = self.obj("map_Kd the skin.png", png(color), "the skin.png", f"{name}/{name}")
        return ["convert", source, "-o", f"{suffix}/{name}.{suffix}", "--textures", "copy", "--strict"]

    def image_of(self, name, suffix):
        return self.read(f"{suffix}/" + self.info(f"{suffix}/{name}.{suffix}")["textures"][0]["path"])

    def test_a_run_replaces_only_what_its_previous_output_names(self):
        for suffix in "obj", "gltf", "meshbin":
            colors = {}
            for name, color in ("oak", ORANGE), ("elm", TEAL), ("elm", RED), ("oak", TEAL), ("ash", TEAL):
                colors[name] = color
                self.meshtool(*self.command(name, color, suffix))
                for each, expected in colors.items():
                    self.assertEqual(self.image_of(each, suffix), png(expected))
                self.assertEqual(len([*self.folder.glob(f"{suffix}/*.png")]), min(len(colors), 2))

    def test_runs_at_the_same_time_stay_apart(self):
        colors = {f"tree{i}": (i, 0, 0, 255) for i in range(8)}
        commands = [self.command(name, color, "obj") for name, color in colors.items()]
        runs = [subprocess.Popen([MESHTOOL, *each], cwd=self.folder, stderr=subprocess.DEVNULL) for each in commands]
        self.assertEqual([run.wait() for run in runs], [0] * len(runs))
        for name, color in colors.items():
            self.assertEqual(self.image_of(name, "obj"), png(color))


if __name__ == "__main__":
    unittest.main()
