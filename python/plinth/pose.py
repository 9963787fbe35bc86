"""A scene at one moment."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ._core.arguments import Struct, as_number, as_vector, as_whole, refuse
from ._core.library import native
from ._core.memory import Floats, Memory, address_of
from ._core.records import Record, read_values
from .errors import ArgumentError, Error
from .scene import Animation, Node, Scene, Skin, Variant


class Pose:
    """It starts at rest. Methods that change it return it, and arrays from it are copies that stay as they are.

    Nodes, animations and the like may be given as themselves, by name or by number. `Draw.deform` gives the posed
    vertices, and `render` takes a pose in place of a scene.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene if isinstance(scene, Scene) else refuse("scene", "a plinth.Scene", scene)
        self._address: int = native.plinth_pose_create(scene._address)
        if not self._address:
            raise Error("there is no memory for a pose", "out-of-memory", scene._file)
        self._memory = Memory(self._address, native.plinth_pose_free, needs=scene._memory)

    @property
    def scene(self) -> Scene:
        return self._scene

    def sample(self, animation: Animation | str | int | None, time: float = 0) -> Pose:
        """As it is `time` seconds into the animation; outside it, as at its nearer end. With None, at rest."""
        clip = None if animation is None else self.scene._find("animation", self.scene.animations, animation)._address
        native.plinth_pose_sample(self._address, clip, as_number("time", time))
        return self

    def blend(self, toward: Pose, weight: float, branch: Node | str | int | None = None) -> Pose:
        """Goes this share of the way to another pose: all of it, or just a node and what is below that."""
        mask = self._mask(branch)
        layer, share = address_of_pose(toward, self.scene), as_number("weight", weight)
        native.plinth_pose_overlay(self._address, layer, share, None if mask is None else address_of(mask))
        return self

    def add(
        self, layer: Pose, reference: Pose | None = None, weight: float = 1, branch: Node | str | int | None = None
    ) -> Pose:
        """Moves it by how `layer` differs from `reference`, or from the rest pose."""
        mask = self._mask(branch)
        poses = address_of_pose(layer, self.scene), (
            None if reference is None else address_of_pose(reference, self.scene)
        )
        share = as_number("weight", weight)
        native.plinth_pose_add(self._address, *poses, share, None if mask is None else address_of(mask))
        return self

    def set_transform(
        self,
        node: Node | str | int,
        translation: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        scale: ArrayLike | None = None,
    ) -> Pose:
        """Replaces those parts of a node's place in its parent. A rotation is a quaternion: x, y, z, w."""
        address = self._node(node)._address
        transform = Struct("transform", read_values("transform", native.plinth_pose_transform(self._address, address)))
        if rotation is not None and not as_vector("rotation", rotation, 4).any():
            refuse("rotation", "a quaternion that has a length", rotation)
        transform.set(translation=translation, rotation=rotation, scale=scale)
        native.plinth_pose_set_transform(self._address, address, transform.address)
        native.plinth_pose_update(self._address)
        return self

    def set_morph_weight(self, node: Node | str | int, target: str | int, weight: float) -> Pose:
        found = self._node(node)
        names = found.mesh.morph_names if found.mesh else ()
        if not names or (isinstance(target, str) and target not in names):
            raise ArgumentError(f"{found.name!r} has no morph target {target!r}", file=self.scene._file)
        index = names.index(target) if isinstance(target, str) else as_whole("target", target, 0, len(names) - 1)
        native.plinth_pose_set_morph_weight(self._address, found._address, index, as_number("weight", weight))
        native.plinth_pose_update(self._address)
        return self

    def set_variant(self, variant: Variant | str | int | None) -> Pose:
        """Switches materials. None gives the default ones."""
        found = None if variant is None else self.scene._find("variant", self.scene.variants, variant)._address
        native.plinth_pose_set_variant(self._address, found)
        return self

    def node_to_world(self, node: Node | str | int) -> Floats:
        return self._memory.matrices(native.plinth_pose_node_to_world(self._address, self._node(node)._address)).copy()

    def joint_matrices(self, skin: Skin | str | int = 0) -> Floats:
        """(joints, 4, 4): for each, the matrix from mesh space to world space."""
        found = self.scene._find("skin", self.scene.skins, skin)
        address = native.plinth_pose_joint_matrices(self._address, found._address)
        return self._memory.matrices(address, len(found.joints)).copy()

    def morph_weights(self, node: Node | str | int) -> Floats:
        found = self._node(node)
        address = native.plinth_pose_morph_weights(self._address, found._address)
        return self._memory.view(address, np.float32, len(found.morph_weights)).copy()

    def visible(self, node: Node | str | int) -> bool:
        return bool(native.plinth_pose_visible(self._address, self._node(node)._address))

    def __copy__(self) -> Pose:
        copy = Pose(self.scene)
        native.plinth_pose_blend(copy._address, self._address, self._address, 0)
        return copy

    def __deepcopy__(self, _: object) -> Pose:
        return self.__copy__()

    def _node(self, wanted: Node | str | int) -> Node:
        return self.scene._find("node", self.scene.nodes, wanted)

    def _mask(self, branch: Node | str | int | None) -> Floats | None:
        if branch is None:
            return None
        mask = np.zeros(len(self.scene.nodes), np.float32)
        native.plinth_mask_branch(self.scene._address, self._node(branch)._address, 1, address_of(mask))
        return mask


def address_of_pose(pose: Pose, record: Record) -> int:
    """C would read past the end of a pose of any other scene than the record's."""
    if not isinstance(pose, Pose):
        refuse("a pose", "a Pose", pose)
    if record._memory is not pose.scene._memory:
        raise ArgumentError("the pose is of another scene", file=pose.scene._file)
    return pose._address
