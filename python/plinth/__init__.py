"""3D models as NumPy arrays, and as pictures with depth and cameras.

    mesh = plinth.load_mesh("bird.obj")      # mesh.vertices, mesh.faces
    scene = plinth.load("bird.fbx")          # all of it: nodes, materials, images, animations
    picture = plinth.render(scene, size=512) # picture.color, .depth, .normal, .mask, .camera
    plinth.render_dataset(paths, "out", views=12)
"""

from ._core import library as _library
from .buffers import Attribute, Buffers, Deltas, Draw, Lod, Mesh, Morph, Part
from .datasets.run import render_dataset
from .errors import ArgumentError, Error, Warning
from .loading import load
from .materials import Image, Material, Texture
from .pictures import Calibration, Picture
from .pose import Pose
from .rendering import Renderer, render
from .sampling import Samples
from .scene import Animation, Asset, Bounds, Camera, Field, Light, Node, Scene, Skin, Track, Transform, Variant
from .triangle_mesh import TriangleMesh, load_mesh

__version__: str = _library.native.plinth_version().decode()

__all__ = [
    "Animation", "ArgumentError", "Asset", "Attribute", "Bounds", "Buffers", "Calibration", "Camera", "Deltas", "Draw",
    "Error", "Field", "Image", "Light", "Lod", "Material", "Mesh", "Morph", "Node", "Part", "Picture", "Pose",
    "Renderer", "Samples", "Scene", "Skin", "Texture", "Track", "Transform", "TriangleMesh", "Variant", "Warning",
    "load", "load_mesh", "render", "render_dataset",
]
