"""Generated from bindings/ by `make python-fields`. plinth.h explains each field."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable, Literal, Mapping, Sequence, TypedDict

from .arguments import StrPath
from .memory import Doubles, Floats
from .records import Record

if TYPE_CHECKING:
    import plinth


class MeshOptions(TypedDict, total=False):
    normals: Literal["missing", "keep", "smooth", "flat"]
    crease_angle: float
    simd: bool
    memory_limit: float
    root: StrPath
    pixel_limit: float
    depth_limit: float
    instance_limit: float
    inflate_limit: float
    images: Literal["load", "decompress", "headers", "skip"]
    device_formats: Sequence[str]
    up: Literal["default", "x", "y", "z"]
    scale: float
    fit: bool
    flip_v: bool
    scene: str | int
    tangents: Literal["needed", "all", "keep"]
    left_handed: bool
    clockwise: bool
    bottom_left_uvs: bool
    alpha: Literal["stated", "opaque", "mask", "blend"]
    variant: StrPath
    max_influences: int
    morphs: Literal["auto", "sparse", "dense"]
    source_indices: bool
    custom_attributes: bool
    member: StrPath
    name: StrPath
    fallback_texture: StrPath
    mipmaps: bool
    keep_all: bool
    clips: Sequence[StrPath]
    threads: int
    no_huge_pages: bool
    progress: Callable[[float], object]


class LoadOptions(MeshOptions, total=False):
    layout: Sequence[Mapping[str, Any]]
    strides: Sequence[int]
    indices: Literal[32, 16, "none"]
    weld_distance: float
    weld: bool
    merge: bool
    adjacency: bool
    absolute_indices: bool
    custom_names: Sequence[str]
    path: StrPath
    simplify: float
    lod_count: int
    optimize: bool
    meshlets: bool
    max_meshlet_vertices: int
    max_meshlet_triangles: int


class AttributeFields(Record, of="attribute"):
    semantic: Literal["position", "normal", "uv", "color", "tangent", "joints", "weights", "custom"]
    type: Literal[
        "float32", "float16", "snorm8", "unorm8", "snorm16", "unorm16", "snorm10-10-10-2", "unorm10-10-10-2", "uint8",
        "uint16"
    ]
    component_count: int
    offset: int
    stream: int
    set: int


class StreamFields(Record, of="stream"):
    _vertices: int
    stride: int


class BuffersFields(Record, of="buffers"):
    index: int
    attributes: tuple[plinth.Attribute, ...]
    _vertices: int
    vertex_count: int
    vertex_stride: int
    _streams: tuple[StreamFields, ...]
    _indices: int
    index_count: int
    index_size: int


class ImageLevelFields(Record, of="image_level"):
    _pixels: int
    face_size: int
    row_size: int
    width: int
    height: int


class ImageFields(Record, of="image"):
    index: int
    path: str
    file: str | None
    encoding: str
    width: int
    height: int
    layer_count: int
    face_count: int
    format: Literal[
        "unknown", "rgba8", "rgba16f", "rgba32f", "bc1", "bc2", "bc3", "bc4", "bc4-signed", "bc5", "bc5-signed",
        "bc6h", "bc6h-signed", "bc7", "etc2-rgb", "etc2-rgb-a1", "etc2-rgba", "eac-r11", "eac-rg11", "astc"
    ]
    block_width: int
    block_height: int
    block_size: int
    _levels: tuple[ImageLevelFields, ...]
    color_space: Literal["data", "srgb"]
    alpha: Literal["opaque", "mask", "blend"]
    relief: Literal["heights", "normals"]
    found: bool
    _embedded: int
    embedded_size: int
    damaged: bool


class TextureFields(Record, of="texture"):
    image: plinth.Image
    slot: Literal[
        "diffuse", "specular", "normal", "bump", "emissive", "opacity", "roughness", "metallic", "occlusion",
        "ambient", "shininess", "displacement", "reflection", "sheen", "decal", "specular-weight", "clearcoat",
        "clearcoat-roughness", "clearcoat-normal", "sheen-roughness", "transmission", "thickness", "iridescence",
        "iridescence-thickness", "anisotropy", "diffuse-transmission", "diffuse-transmission-color"
    ]
    rotation: float
    color_space: Literal["data", "srgb"]
    channel: Literal["all", "red", "green", "blue", "alpha", "luminance"]
    uv_set: int
    uv_transform: Floats
    scale: Floats
    offset: Floats
    wrap_u: Literal["repeat", "clamp", "mirror"]
    wrap_v: Literal["repeat", "clamp", "mirror"]
    strength: float
    inverts_green: bool
    bias: float
    gain: float
    mag_filter: Literal["linear", "nearest", "none"]
    min_filter: Literal["linear", "nearest", "none"]
    mip_filter: Literal["linear", "nearest", "none"]


class MaterialFields(Record, of="material"):
    index: int
    name: str
    illumination: int
    alpha_mode: Literal["opaque", "mask", "blend"]
    double_sided: bool
    textures: tuple[plinth.Texture, ...]
    ignores_diffuse_alpha: bool
    unlit: bool
    states_alpha_mode: bool
    tints_rim: bool
    mixed_winding: bool
    imitates_transmission: bool
    transmissive_color: Floats
    extras: str | None
    extensions: str | None
    diffuse: Floats
    opacity: float
    metallic: float
    roughness: float
    alpha_cutoff: float
    emissive_color: Floats
    emissive_strength: float
    surface_ior: float
    specular_weight: float
    specular_tint: Floats
    clearcoat: float
    clearcoat_roughness: float
    sheen_color: Floats
    sheen_roughness: float
    transmission: float
    thickness: float
    attenuation_color: Floats
    attenuation_distance: float
    dispersion: float
    iridescence: float
    iridescence_ior: float
    iridescence_thickness_min: float
    iridescence_thickness_max: float
    anisotropy: float
    anisotropy_angle: float
    diffuse_transmission: float
    diffuse_transmission_color: Floats
    ambient: Floats
    specular: Floats
    shininess: float
    emissive: Floats
    transmission_filter: Floats
    ior: float
    sheen: float
    anisotropy_rotation: float


class BoundsFields(Record, of="bounds"):
    min: Floats
    max: Floats


class TransformFields(Record, of="transform"):
    translation: Floats
    rotation: Floats
    scale: Floats
    outer_scale: Floats


class DeltasFields(Record, of="deltas"):
    semantic: Literal["position", "normal", "uv", "color", "tangent", "joints", "weights", "custom"]
    set: int
    width: int
    _values: int
    count: int
    _vertices: int


class CustomAttributeFields(Record, of="custom_attribute"):
    name: str
    width: int
    _values: int


class VariantFields(Record, of="variant"):
    index: int
    name: str
    extras: str | None
    extensions: str | None


class AssetFields(Record, of="asset"):
    copyright: str | None
    generator: str | None
    extras: str | None
    extensions: str | None
    file_extras: str | None
    file_extensions: str | None


class FieldFields(Record, of="field"):
    name: str
    offset: int
    width: int


class MorphFields(Record, of="morph"):
    _positions: int
    _normals: int
    _tangents: int
    deltas: tuple[plinth.Deltas, ...]


class LodFields(Record, of="lod"):
    first_index: int
    index_count: int
    error: float


class PartFields(Record, of="part"):
    buffers: plinth.Buffers
    material: plinth.Material
    topology: Literal["triangles", "lines", "points"]
    first_index: int
    index_count: int
    base_vertex: int
    vertex_count: int
    bounds: plinth.Bounds
    first_adjacency_index: int
    adjacency_index_count: int
    morphs: tuple[plinth.Morph, ...]
    first_vertex: int
    _source_indices: int
    _custom_attributes: tuple[CustomAttributeFields, ...]
    default_material: plinth.Material
    _variant_materials: int
    extras: str | None
    extensions: str | None
    lods: tuple[plinth.Lod, ...]
    _meshlets: int
    meshlet_count: int
    _meshlet_vertices: int
    meshlet_vertex_count: int
    _meshlet_triangles: int
    meshlet_triangle_count: int


class MeshFields(Record, of="mesh"):
    index: int
    name: str
    parts: tuple[plinth.Part, ...]
    morph_names: tuple[str, ...]
    extras: str | None
    extensions: str | None


class CameraFields(Record, of="camera"):
    index: int
    name: str
    node: plinth.Node
    projection: Literal["perspective", "orthographic"]
    fov: float
    height: float
    aspect: float
    near_plane: float
    far_plane: float
    width: float
    position: Floats
    direction: Floats
    up: Floats
    node_direction: Floats
    node_up: Floats
    extras: str | None
    extensions: str | None


class LightFields(Record, of="light"):
    index: int
    name: str
    node: plinth.Node
    type: Literal["point", "spot", "directional", "ambient"]
    color: Floats
    intensity: float
    attenuation: Floats
    range: float
    inner_cone: float
    outer_cone: float
    position: Floats
    direction: Floats
    node_direction: Floats
    extras: str | None
    extensions: str | None


class SkinFields(Record, of="skin"):
    index: int
    name: str
    joints: tuple[plinth.Node, ...]
    _mesh_to_joint: int
    extras: str | None
    extensions: str | None


class TrackFields(Record, of="track"):
    node: plinth.Node | None
    property: Literal[
        "translation", "rotation", "scale", "outer-scale", "morph-weights", "morph-weight", "visibility", "camera",
        "light", "material", "texture"
    ]
    interpolation: Literal["linear", "step", "cubic"]
    _times: int
    key_count: int
    _values: int
    width: int
    field: plinth.Field | None
    material: plinth.Material | None
    slot: Literal[
        "diffuse", "specular", "normal", "bump", "emissive", "opacity", "roughness", "metallic", "occlusion",
        "ambient", "shininess", "displacement", "reflection", "sheen", "decal", "specular-weight", "clearcoat",
        "clearcoat-roughness", "clearcoat-normal", "sheen-roughness", "transmission", "thickness", "iridescence",
        "iridescence-thickness", "anisotropy", "diffuse-transmission", "diffuse-transmission-color"
    ]
    morph_target: int


class AnimationFields(Record, of="animation"):
    index: int
    name: str
    duration: float
    tracks: tuple[plinth.Track, ...]
    value_tracks: tuple[plinth.Track, ...]
    _holds: int
    hold_count: int
    extras: str | None
    extensions: str | None


class ClipFields(Record, of="clip"):
    animation: plinth.Animation
    matched_count: int
    unmatched: tuple[str, ...]
    warnings: tuple[plinth.Warning, ...]


class PlacementFields(Record, of="placement"):
    up: Literal["default", "x", "y", "z"]
    scale: float
    zero: Doubles


class DrawFields(Record, of="draw"):
    buffers: plinth.Buffers
    material: plinth.Material
    topology: Literal["triangles", "lines", "points"]
    first_index: int
    index_count: int
    base_vertex: int
    vertex_count: int
    mesh_to_world: Floats
    mesh_to_node: Floats
    bounds: plinth.Bounds
    node: plinth.Node
    mesh: plinth.Mesh
    part: plinth.Part


class NodeFields(Record, of="node"):
    index: int
    name: str
    parent: plinth.Node | None
    children: tuple[plinth.Node, ...]
    node_to_parent: Floats
    node_to_world: Floats
    mesh: plinth.Mesh | None
    draws: tuple[plinth.Draw, ...]
    transform: plinth.Transform
    _mesh_to_node: int
    instance_count: int
    skin: plinth.Skin | None
    _morph_weights: int
    camera: plinth.Camera | None
    light: plinth.Light | None
    hidden: bool
    visible: bool
    in_scene: bool
    inherits_visibility: bool
    _instance_attributes: tuple[CustomAttributeFields, ...]
    extras: str | None
    extensions: str | None


class SceneFields(Record, of="scene"):
    format: str
    draws: tuple[plinth.Draw, ...]
    buffers: tuple[plinth.Buffers, ...]
    nodes: tuple[plinth.Node, ...]
    meshes: tuple[plinth.Mesh, ...]
    materials: tuple[plinth.Material, ...]
    images: tuple[plinth.Image, ...]
    warnings: tuple[plinth.Warning, ...]
    bounds: plinth.Bounds
    origin: Doubles
    left_handed: bool
    clockwise: bool
    bottom_left_uvs: bool
    files: tuple[str, ...]
    cameras: tuple[plinth.Camera, ...]
    lights: tuple[plinth.Light, ...]
    skins: tuple[plinth.Skin, ...]
    animations: tuple[plinth.Animation, ...]
    scene_names: tuple[str, ...]
    scene_index: int
    extras: str | None
    asset: plinth.Asset
    variants: tuple[plinth.Variant, ...]
    variant: plinth.Variant | None
    member: str | None
    members: tuple[str, ...]
    placement: PlacementFields
    posed_draws: tuple[plinth.Draw, ...]


class RenderModelFields(Record, of="render_model"):
    warnings: tuple[plinth.Warning, ...]
    has_lights: bool
    call_count: int
    culled_count: int


class SaveOptions(TypedDict, total=False):
    threads: int
    memory_limit: float
    pixel_limit: float
    animation: str | int
    textures: Literal["keep", "png", "jpeg", "webp", "ktx2"]
    max_texture_size: int
    compress: bool
    keep_attributes: bool
    position_error: float
    normal_error: float
    uv_error: float
    color_error: float
    weight_error: float
    rotation_error: float


class FlatMeshFields(Record, of="flat_mesh"):
    vertex_count: int
    face_count: int
    drawn_count: int
    most_deformed: int
