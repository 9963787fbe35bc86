"""plinth must compose generated layers as OpenUSD does. seeded.py says how to run more cases."""

import unittest
from collections import Counter

from pxr import Pcp, Usd

from comparison import KnownDifference, chosen_stage, stage_difference
from compositions import composition
from seeded import SeededTest

CLASS_ARCS = Pcp.ArcTypeInherit, Pcp.ArcTypeSpecialize


def reaches_class_twice(prim):
    """Whether the prim's arcs lead twice to a site that has opinions, and one of the two is in a class."""
    routes, in_class = Counter(), set()
    index = prim.ComputeExpandedPrimIndex()  # its nodes live only as long as it does
    waiting = [(index.rootNode, False)]
    while waiting:
        node, is_in_class = waiting.pop()
        is_in_class = is_in_class or node.arcType in CLASS_ARCS
        site = node.layerStack.identifier.rootLayer, node.path
        is_copy = node.origin and node.origin != node.parent and node.origin.site == node.site
        routes[site] += node.hasSpecs and not is_copy
        in_class |= {site} if is_in_class else set()
        waiting += [(child, is_in_class) for child in node.children]
    return any(routes[site] > 1 for site in in_class)


def find_difference(case):
    with chosen_stage(case) as stage:
        difference = stage_difference(case, stage)
        prims = stage.Traverse(Usd.TraverseInstanceProxies(Usd.PrimIsActive))
        if difference and not difference.startswith(("crash", "refusal")) and any(map(reaches_class_twice, prims)):
            raise KnownDifference(difference)
        return difference


class Composition(SeededTest):
    def test_compositions(self):
        self.hold(composition, find_difference, 150)


if __name__ == "__main__":
    unittest.main()
