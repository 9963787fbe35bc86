from pathlib import Path

from . import maps, model

FOLDER = Path(__file__).resolve().parents[1] / "plinth"

(FOLDER / "plinth.obj").write_text(model.still_life().text("plinth.mtl"), encoding="ascii")
for name, content in maps.all_maps().items():
    (FOLDER / f"{name}.png").write_bytes(content)
