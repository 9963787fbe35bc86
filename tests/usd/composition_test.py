"""plinth must compose generated layers as OpenUSD does. seeded.py says how to run more cases."""

import unittest

from comparison import find_difference
from compositions import composition
from seeded import SeededTest


class Composition(SeededTest):
    def test_compositions(self):
        self.hold(composition, find_difference, 150)


if __name__ == "__main__":
    unittest.main()
