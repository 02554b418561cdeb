"""Writes features.gltf and features.glb, one small model with most of what the reader takes, and
scene.glb, which has the rest: compression, instances, a camera, a light, and things to carry.
draco.glb is apart, because reading it needs the Draco module."""

import struct
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "cli"))

from gltf_files import Gltf, png, shift, turn  # noqa: E402
from test_gltf_extensions import draco_triangle, meshopt_triangle  # noqa: E402

gltf = Gltf(scene=0, scenes=[{"nodes": [0, 2, 3]}], extensionsUsed=["KHR_texture_transform"])
texture = gltf.texture(png((255, 0, 0, 128)), sampler=gltf.add("samplers", wrapS=33648))
packed = {"index": gltf.add("textures", source=gltf.add("images", bufferView=gltf.view(png((0, 9, 99, 255)))))}
texture["extensions"] = {"KHR_texture_transform": {"scale": [2, 2]}}
pbr = {"baseColorTexture": texture, "metallicRoughnessTexture": packed}
gltf.add("materials", name="skin", alphaMode="MASK", normalTexture=packed, pbrMetallicRoughness=pbr)

strided = gltf.view(struct.pack("<12b", *[0, 0, 127, 0] * 3), byteStride=4)
normals = gltf.add("accessors", bufferView=strided, componentType=5120, normalized=True, count=3, type="VEC3")
sparse = {
    "count": 1,
    "indices": {"bufferView": gltf.view(b"\2"), "componentType": 5121},
    "values": {"bufferView": gltf.view(struct.pack("<3f", 0, 0, 1))},
}
deltas = gltf.add("accessors", componentType=5126, count=3, type="VEC3", sparse=sparse)
body = gltf.primitive(
    NORMAL=normals,
    TEXCOORD_0=[(0, 0), (1, 0), (0, 1)],
    JOINTS_0=[(0, 1, 0, 0)] * 3,
    WEIGHTS_0=[(1, 0, 0, 0), (0.5, 0.5, 0, 0), (0, 1, 0, 0)],
)
body.update(material=0, indices=gltf.accessor([0, 1, 2], "H"), targets=[{"POSITION": deltas, "NORMAL": deltas}])
gltf.add("meshes", primitives=[body], weights=[0.5], extras={"targetNames": ["lift"]})
prop = {"POSITION": body["attributes"]["POSITION"], "NORMAL": normals, "COLOR_0": deltas}
gltf.add("meshes", primitives=[{"attributes": prop, "mode": mode} for mode in (0, 2, 5)])

gltf.add("skins", joints=[0, 1], inverseBindMatrices=gltf.accessor([shift(0, 0, 0), shift(0, -1, 0)]))
gltf.add("nodes", name="hip", children=[1])
gltf.add("nodes", name="knee", translation=[0, 1, 0], mesh=1)
gltf.add("nodes", name="body", mesh=0, skin=0)
gltf.add("nodes", matrix=[-1, *shift(3, 0, 0)[1:]], mesh=1)
gltf.animate(1, "rotation", [0, 1], [turn(0), turn(90)])
gltf.animate(2, "weights", [0, 1], [0, 0, 1, 1, 1, 0], "CUBICSPLINE")

(HERE / "features.gltf").write_text(gltf.as_text() + "\n")
(HERE / "features.glb").write_bytes(gltf.as_glb())

gltf = meshopt_triangle()
buffers = gltf["buffers"]
primitive = gltf["meshes"][0]["primitives"][0]
primitive["attributes"].update(_HEAT=gltf.accessor([1, 2, 3]), TEXCOORD_0=gltf.accessor([(0, 0), (1, 0), (0, 1)]))
primitive.update(extras=1, targets=[{"POSITION": 0}])
gltf.add("meshes", primitives=[{"attributes": {"POSITION": 0}}])
copies = {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": gltf.accessor([(1, 1, 1), (-1, 2, 1)])}}}
gltf.add("nodes", mesh=0, extensions=copies)
gltf.add("nodes", camera=0, extensions={"KHR_lights_punctual": {"light": 0}, "EXT_other": {}})
gltf.add("nodes", mesh=1, children=[1])
gltf.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 1})
gltf.animate(0, "weights", [-1, 1], [0, 1])
gltf["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "spot"}]}}
gltf["extensionsUsed"].append("EXT_other")
gltf.update(scenes=[{"nodes": [0, 1]}, {"nodes": [2]}], buffers=[*gltf["buffers"], buffers[1]])
(HERE / "scene.glb").write_bytes(gltf.as_glb())

(HERE / "draco.glb").write_bytes(draco_triangle().as_glb())
