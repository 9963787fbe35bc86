"""Finds the first difference between what plinth and OpenUSD make of a stage.

Each check returns None, or a message that starts with the kind of difference and a colon.
"""

import os
import signal
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from pxr import Pcp, Sdf, Usd, UsdGeom

import plinth_view
from openusd_view import SCENE_PRIMS, View, rest_time, select_variants

# A colour may be kept in 8 bits.
MARGINS = {"color": 0.004, "uv": 1e-4, "normal": 0.01}
MOST_CPU_SECONDS = 0.4  # far more than any that it finishes takes
CYCLES = Pcp.ErrorArcCycle, Pcp.ErrorSublayerCycle


class Undecided(Exception):
    """OpenUSD has no answer for this case."""


class KnownDifference(Exception):
    """plinth differs from OpenUSD, in a kind of case where docs/usd.md says that it may."""


@dataclass
class Case:
    root: Path
    tolerance: float = 1e-5  # for positions, as a share of the greatest coordinate
    moments: dict = field(default_factory=dict)  # time codes at which to pose it, each with a tolerance
    variants: dict = field(default_factory=dict)
    keeps_hierarchy: bool = True  # an instancer's copies may be nodes or instances

    @property
    def options(self):
        return [word for pair in self.variants.items() for word in ("--variant", "=".join(pair))]


def shown(values):
    return np.round(values, 4).tolist()


def margin_for(view, tolerance):
    return tolerance * np.abs(view.positions()).max(initial=0)


# ---- Triangles


def cut_from(face, positions, margin):
    """The triangles whose corners are all the face's, each with the numbers of those corners."""
    gaps = np.abs(positions[:, :, None] - face.corners["position"]).max(axis=3)
    found = np.flatnonzero((gaps.min(axis=2) <= margin).all(axis=1))
    return list(zip(found, gaps[found].argmin(axis=2)))


def triangle_difference(face, corners, triangle):
    if sum(corners[i - 1] < corners[i] for i in range(3)) != 2:
        return f"winding: {face.prim.GetPath()} faces the other way"
    for name in sorted(MARGINS.keys() & face.corners.keys()):
        wanted = face.corners[name][corners]
        if not np.abs(triangle[name] - wanted).max() <= MARGINS[name]:
            return f"{name}: {face.prim.GetPath()} has {shown(triangle[name])}, not {shown(wanted)}"
    if face.is_plain and np.ptp(triangle["color"]) > MARGINS["color"]:
        return f"color: {face.prim.GetPath()} has {shown(triangle['color'][0])}, not a grey"
    if triangle["double_sided"].any() != face.is_double_sided:
        return f"sides: doubleSided of {face.prim.GetPath()} should be {face.is_double_sided}"
    return None


def surface_difference(view, triangles, tolerance):
    """Each face must be cut into triangles, in any way, and no triangle may be left over."""
    margin = margin_for(view, tolerance)
    unclaimed = set(range(len(triangles["position"])))
    # Faces may coincide, so those that would accept any colour choose last.
    for face in sorted(view.faces, key=lambda face: ("color" not in face.corners, not face.is_plain)):
        size = len(face.corners["position"])
        pieces, complaint = {}, None
        for index, corners in cut_from(face, triangles["position"], margin):
            if index in unclaimed and len(pieces) < size - 2:
                difference = triangle_difference(face, corners, {k: v[index] for k, v in triangles.items()})
                complaint = complaint or difference
                if not difference:
                    pieces.setdefault(frozenset(corners), index)
        if len(pieces) < size - 2 or len(frozenset().union(*pieces)) < size:
            return complaint or f"position: {face.prim.GetPath()} lacks the face {shown(face.corners['position'])}"
        unclaimed -= set(pieces.values())
    if unclaimed:
        return f"surplus: {len(unclaimed)} triangles, such as {shown(triangles['position'][min(unclaimed)])}"
    return None


# ---- The report and poses


def report_difference(view, report, tolerance):
    if report["triangles"] != view.triangle_count():
        return f"count: info has {report['triangles']} triangles, not {view.triangle_count()}"
    if view.faces:
        wanted = np.array([view.positions().min(axis=0), view.positions().max(axis=0)])
        bounds = np.array([report["bounds"]["min"], report["bounds"]["max"]])
        if np.abs(bounds - wanted).max() > margin_for(view, tolerance):
            return f"bounds: info has {shown(bounds)}, not {shown(wanted)}"
    return None


def hierarchy_difference(view, report):
    """plinth may add nodes of its own, and may leave out prims that have no type."""
    lineages = plinth_view.drawn_lineages(report)
    if len(lineages) != len(view.meshes):
        return f"hierarchy: {len(lineages)} nodes draw, not {len(view.meshes)}"
    for prim, lineage in zip(view.meshes, lineages):
        ancestors = map(view.stage.GetPrimAtPath, prim.GetPath().GetPrefixes())
        names = iter(lineage)
        if not all(above.GetName() in names for above in ancestors if above.IsA(UsdGeom.Imageable)):
            return f"hierarchy: /{'/'.join(lineage)} comes where {prim.GetPath()} should"
    return None


def pose_difference(view, vertices, tolerance):
    wanted = view.positions()
    if not len(wanted) or not len(vertices):
        return None if len(wanted) == len(vertices) else f"pose: {len(vertices)} vertices for {len(wanted)} corners"
    gaps = np.abs(wanted[:, None] - vertices).max(axis=2)
    margin = margin_for(view, tolerance)
    for points, nearest, what in (wanted, gaps.min(axis=1), "missing"), (vertices, gaps.min(axis=0), "stray"):
        if nearest.max() > margin:
            return f"pose: {what} vertex {shown(points[nearest.argmax()])}, {nearest.max():.3g} off of {margin:.3g}"
    return None


def clip_start(stage):
    if stage.HasAuthoredMetadata("startTimeCode"):
        return stage.GetStartTimeCode()
    attributes = (attribute for prim in stage.TraverseAll() for attribute in prim.GetAttributes())
    return min((time for attribute in attributes for time in attribute.GetTimeSamples()), default=0)


def motion_difference(case, stage, report, triangles):
    if len(report["animations"]) > 1:
        return f"clips: there are {len(report['animations'])}"
    for time, tolerance in case.moments.items():
        view = View(stage, Usd.TimeCode(time))
        seconds = max(time - clip_start(stage), 0) / stage.GetTimeCodesPerSecond()
        if not report["animations"]:
            difference = pose_difference(view, triangles["position"].reshape(-1, 3), tolerance)
        else:
            posed = plinth_view.info(case.root, "--time", repr(seconds), *case.options)
            difference = report_difference(view, posed, tolerance)
            if not difference and not case.options:
                difference = pose_difference(view, plinth_view.posed_vertices(case.root, seconds), tolerance)
        if difference:
            return f"posed {difference}, at time code {time:g} (--time {seconds:.9g})"
    return None


# ---- Whole stages


def is_cycle(error):
    """OpenUSD takes a missing default prim for </>, and so calls two in a row a cycle."""
    return isinstance(error, CYCLES) and "</>" not in str(error)


def is_met(cycle, stage):
    """plinth composes nothing below a class or an `over` until it is needed. Nor does it imply a class in another
    layer stack if it has the path there of the prim that refers to it, so no layer's own mistake is behind that cycle.
    """
    if isinstance(cycle, Pcp.ErrorSublayerCycle):
        return True
    parent = stage.GetPrimAtPath(cycle.rootSite.path.GetParentPath())
    *steps, last_arc, last_site = str(cycle).strip().splitlines()
    is_implied = ("inherit" in last_arc or "specializ" in last_arc) and any(
        step.startswith("@") and step.partition("<")[0] != last_site.partition("<")[0] for step in steps)
    return bool(parent) and parent.IsDefined() and not parent.IsAbstract() and not is_implied


def cycle_difference(case, cycle):
    try:
        plinth_view.info(case.root, *case.options)
    except plinth_view.Refusal as refusal:
        return None if refusal.status == 1 and ": error: " in refusal.message else f"crash: {refusal}"
    return f"cycle: it loads, though OpenUSD says: {cycle}"


def names_absent_variant(refusal, case, stage):
    """`--variant` is refused if no prim has that variant."""
    return refusal.status == 1 and any(
        f"the variant '{name}={variant}'" in refusal.message
        and not any(name in prim.GetVariantSets().GetNames() and prim.GetVariantSet(name).HasAuthoredVariant(variant)
                    for prim in stage.Traverse(SCENE_PRIMS))
        for name, variant in case.variants.items())


def stage_difference(case, stage):
    cycles = [error for error in stage.GetCompositionErrors() if is_cycle(error)]
    for cycle in cycles:
        if is_met(cycle, stage):
            return cycle_difference(case, cycle)
    view = View(stage, rest_time(stage))
    try:
        report = plinth_view.info(case.root, *case.options)
        triangles = plinth_view.triangles(case.root, *case.options)
        return (surface_difference(view, triangles, case.tolerance)
                or report_difference(view, report, case.tolerance)
                or (hierarchy_difference(view, report) if case.keeps_hierarchy else None)
                or motion_difference(case, stage, report, triangles))
    except plinth_view.Refusal as refusal:
        is_fair = names_absent_variant(refusal, case, stage) or (cycles and "cycle" in refusal.message)
        return None if is_fair else f"refusal with {refusal}"


def open_stage(path):
    """On a few compositions OpenUSD fails its own checks or never ends, so another process tries first."""
    child = os.fork()
    if child == 0:
        signal.setitimer(signal.ITIMER_VIRTUAL, MOST_CPU_SECONDS)
        try:
            Usd.Stage.Open(str(path))
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(child, 0)[1] != 0:
        raise Undecided("OpenUSD can't compose it")
    return Usd.Stage.Open(str(path))


@contextmanager
def chosen_stage(case):
    """The case's stage, with its variants selected."""
    edited = [Sdf.Layer.FindOrOpen(str(path)) for path in case.root.parent.rglob("*.usd*")] if case.variants else []
    for layer in edited:
        select_variants(layer, case.variants)
    try:
        yield open_stage(case.root)
    finally:
        for layer in edited:
            layer.Reload(force=True)


def find_difference(case):
    with chosen_stage(case) as stage:
        return stage_difference(case, stage)
