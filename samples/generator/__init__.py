"""Makes the sample in samples/plinth. Run `python3 -m samples.generator`, which needs numpy."""
