"""Seeded mutations of JSON: plinth takes just those that Python's parser takes, and reads the same values."""

import json
import random
import re
import unittest
from pathlib import Path

from meaning import Document
from program import ProgramTest

COUNT = 1500
PIECES = [*'{}[]",:\\ \t\r\n0123456789.eE+-/ubx\x01\x0b\x7fé', "true", "false", "null", "\\u00e9", "NaN", "Infinity"]


def random_value(rng, depth=0):
    kind = rng.randrange(7 if depth < 4 else 5)
    if kind >= 5:
        items = [random_value(rng, depth + 1) for _ in range(rng.randrange(4))]
        return items if kind == 5 else {random_string(rng): item for item in items}
    number = rng.choice([rng.randrange(10 ** rng.randrange(1, 20)), rng.random() * 10 ** rng.randrange(-30, 30)])
    return [rng.choice([True, False, None]), number, -number, random_string(rng), random_string(rng)][kind]


def random_string(rng):
    """Its length is near each step of the tokenizer's searches."""
    size = max(rng.choice([0, 8, 16, 32, 64, 192]) + rng.randrange(-2, 3), 0)
    return "".join(rng.choice('"\\\n😀' if rng.random() < 0.02 else "ab !#[]é") for _ in range(size))


def random_text(rng):
    value = [random_value(rng), random_value(rng)]
    text = json.dumps(value, indent=rng.choice([None, 0, 3, "\t"]), ensure_ascii=rng.random() < 0.2)
    for _ in range(rng.randrange(3)):
        near = rng.choice([mark.start() for mark in re.finditer(r'[^ab !#é]|$', text)])
        at = max(near + rng.randrange(-1, 2), 0)
        text = text[:at] + rng.choice(["", rng.choice(PIECES)]) + text[at + rng.randrange(2) :]
    return '{"asset":{"version":"2.0"},"nodes":[{}],"extras":{"value":' + text + "}}"


def refuse(word):
    raise ValueError(word)


class Mutations(ProgramTest):
    def test_plinth_agrees_with_python(self):
        rng = random.Random(1)
        valid, faulty = {}, {}
        for i in range(COUNT):
            text = random_text(rng)
            name = self.write(f"{i}.gltf", text)
            try:
                # Like plinth, it then lets a string hold control characters.
                valid[name] = json.loads(text, strict=False, parse_constant=refuse)
            except ValueError as error:
                faulty[name] = error
        self.assertGreater(min(len(valid), len(faulty)), COUNT / 4)

        refusals = self.expect(1, "convert", *faulty, "-o", "out").stderr
        errors = re.findall(r"^(\d+\.gltf):(\d+): error: the JSON (.*)", refusals, re.MULTILINE)
        self.assertEqual({name for name, _, _ in errors}, set(faulty))
        for name, line, message in errors:
            # For a fault in a string, plinth gives the line where that starts.
            if "expected" in message and hasattr(faulty[name], "lineno"):
                self.assertEqual(int(line), faulty[name].lineno, f"{message}\n{Path(name).read_text()}")

        self.expect(0, "convert", *valid, "-o", "out")
        for name, value in valid.items():
            self.assertEqual(Document(Path("out", name).with_suffix(".glb")).json["extras"], value["extras"], name)


if __name__ == "__main__":
    unittest.main()
