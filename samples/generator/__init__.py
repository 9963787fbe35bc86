"""Makes samples/plinth and samples/showcase.glb. Run `python3 -m samples.generator`, which needs numpy."""
