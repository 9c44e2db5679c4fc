"""Writes a planned map as scene.glb. glTF's axes are the world's: x east, y up and z south."""

import math
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pygltflib as gltf
from numpy.typing import NDArray
from PIL import Image, ImageColor

from lorelake_core.maps.outputs.marks import marked_png
from lorelake_core.maps.outputs.meshes import Mesh, terrain_mesh, unit_mesh, water_mesh
from lorelake_core.maps.placements.geometry import Frame
from lorelake_core.maps.placements.model import Placement, ScenePlan
from lorelake_core.maps.placements.patches import Bools
from lorelake_core.maps.placements.terrain import Terrain, bare_terrain
from lorelake_core.maps.scenes.model import MeasuredMap

_UNASSIGNED = "#c8c8c8"
_FILM_M = 0.02  # of water over a bed that lies at its very level, where the two would otherwise flicker
_LEVEL_TOLERANCE_M, _MIN_LEVEL_SHARE, _BED_SAMPLES = 0.001, 0.05, 10_000
_WATER_ROUGHNESS = 0.35
_TYPES_BY_WIDTH = {1: gltf.SCALAR, 2: gltf.VEC2, 3: gltf.VEC3}


def scene_glb(measured: MeasuredMap, plan: ScenePlan) -> bytes:
    colours = {row.class_name: row.hex for row in measured.scene.classes if row.hex}
    frame, terrain, builder = Frame(measured.scene, plan.ground), bare_terrain(measured), _Builder()
    palette = [*colours.values(), _UNASSIGNED]
    ground = builder.add_mesh("terrain", terrain_mesh(frame), texture=_painted(terrain, palette))
    nodes = [gltf.Node(name="terrain", mesh=ground)]
    is_water = terrain.is_water[terrain.labels]
    if plan.water_level_m is not None and is_water.any():
        colour = palette[np.bincount(terrain.labels[is_water]).argmax()]
        water = builder.add_mesh("water", water_mesh(is_water, frame), colour, _WATER_ROUGHNESS)
        level_m = plan.water_level_m + (_FILM_M if _is_bed_at(plan.water_level_m, is_water, frame) else 0)
        nodes.append(gltf.Node(name="water", mesh=water, translation=[0, level_m, 0]))
    meshes: dict[str, int] = {}
    for placement in plan.placements:
        name = placement.variant or placement.class_name
        if name not in meshes:
            shape = unit_mesh(placement.primitive, placement.front_axis)
            meshes[name] = builder.add_mesh(name, shape, _colour(placement.albedo) or colours[placement.class_name])
        nodes.append(_node(placement, name, meshes[name]))
    return builder.finish(nodes)


def _is_bed_at(level_m: float, is_water: Bools, frame: Frame) -> bool:
    """Whether a fair part of the ground under the water has this height, as on a flat map or under a painted sea."""
    cells = np.flatnonzero(is_water)
    rows, columns = np.unravel_index(cells[:: 1 + len(cells) // _BED_SAMPLES], is_water.shape)
    bed_m = frame.heights_m((np.column_stack([columns, rows]) / is_water.shape[::-1] - 0.5) * frame.size_m)
    return bool(np.mean(np.abs(bed_m - level_m) <= _LEVEL_TOLERANCE_M) >= _MIN_LEVEL_SHARE)


def _node(placement: Placement, class_name: str, mesh: int) -> gltf.Node:
    extras = {
        "class": class_name,
        "catalog_class": placement.class_name,
        "front_axis": placement.front_axis,
        "collision": placement.collision,
    }
    return gltf.Node(
        name=placement.placement_id,
        mesh=mesh,
        translation=[placement.x_m, placement.y_m, placement.z_m],
        rotation=[0, math.sin(placement.yaw_rad / 2), 0, math.cos(placement.yaw_rad / 2)],
        scale=list(placement.scale_m),
        extras=extras | ({"mesh": placement.mesh} if placement.mesh else {}),
    )


def _colour(albedo: str | None) -> str | None:
    """The albedo, if it is a colour and not, say, the path of a texture."""
    with suppress(ValueError):
        return albedo if albedo and ImageColor.getrgb(albedo) else None
    return None


def _painted(terrain: Terrain, palette: Sequence[str]) -> bytes:
    colours = np.array([ImageColor.getrgb(colour) for colour in palette], dtype=np.uint8)
    if terrain.labels.dtype != np.uint8:
        return marked_png(Image.fromarray(colours[terrain.labels]), compress_level=3)
    picture = Image.fromarray(terrain.labels)
    picture.putpalette(colours.tobytes())
    return marked_png(picture, compress_type=zlib.Z_RLE, bits=8)


def _linear(colour: str) -> list[float]:
    """glTF gives a material's colour in linear light, not in sRGB."""
    levels = np.array(ImageColor.getrgb(colour)[:3]) / 255
    return [*np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4).round(5).tolist(), 1]


class _Builder:
    def __init__(self) -> None:
        self._document = gltf.GLTF2(asset=gltf.Asset(generator="lorelake"))
        self._binary = bytearray()

    def add_mesh(
        self, name: str, mesh: Mesh, colour: str = "white", roughness: float = 1, texture: bytes | None = None
    ) -> int:
        surface = gltf.PbrMetallicRoughness(
            baseColorFactor=_linear(colour), metallicFactor=0, roughnessFactor=roughness
        )
        if texture:
            surface.baseColorTexture = gltf.TextureInfo(index=self._add_texture(name, texture))
        material = _append(self._document.materials, gltf.Material(name=name, pbrMetallicRoughness=surface))
        greys = None if mesh.shades is None else mesh.shades[:, None].repeat(3, axis=1)
        values = {"POSITION": mesh.points, "NORMAL": mesh.normals, "TEXCOORD_0": mesh.texture_points, "COLOR_0": greys}
        attributes = {key: self._add_array(rows.astype("<f4")) for key, rows in values.items() if rows is not None}
        indices = self._add_array(mesh.triangles.astype("<u4").reshape(-1, 1))
        primitive = gltf.Primitive(attributes=gltf.Attributes(**attributes), indices=indices, material=material)
        return _append(self._document.meshes, gltf.Mesh(name=name, primitives=[primitive]))

    def finish(self, nodes: list[gltf.Node]) -> bytes:
        document = self._document
        document.nodes, document.scenes, document.scene = nodes, [gltf.Scene(nodes=list(range(len(nodes))))], 0
        document.buffers = [gltf.Buffer(byteLength=len(self._binary))]
        document.set_binary_blob(bytes(self._binary))
        return b"".join(document.save_to_bytes())

    def _add_texture(self, name: str, png: bytes) -> int:
        document, edge = self._document, gltf.CLAMP_TO_EDGE
        image = _append(document.images, gltf.Image(name=name, bufferView=self._add_view(png), mimeType="image/png"))
        sampler = gltf.Sampler(magFilter=gltf.LINEAR, minFilter=gltf.LINEAR_MIPMAP_LINEAR, wrapS=edge, wrapT=edge)
        return _append(document.textures, gltf.Texture(source=image, sampler=_append(document.samplers, sampler)))

    def _add_array(self, rows: NDArray[Any]) -> int:
        is_index = rows.dtype.kind == "u"
        accessor = gltf.Accessor(
            bufferView=self._add_view(rows.tobytes(), gltf.ELEMENT_ARRAY_BUFFER if is_index else gltf.ARRAY_BUFFER),
            componentType=gltf.UNSIGNED_INT if is_index else gltf.FLOAT,
            type=_TYPES_BY_WIDTH[rows.shape[1]],
            count=len(rows),
            min=[column.min().item() for column in rows.T],
            max=[column.max().item() for column in rows.T],
        )
        return _append(self._document.accessors, accessor)

    def _add_view(self, content: bytes, target: int | None = None) -> int:
        view = gltf.BufferView(buffer=0, byteOffset=len(self._binary), byteLength=len(content), target=target)
        self._binary += content + bytes(-len(content) % 4)
        return _append(self._document.bufferViews, view)


def _append(items: list[Any], item: Any) -> int:
    """Append, and return the index by which glTF refers to the item."""
    items.append(item)
    return len(items) - 1
