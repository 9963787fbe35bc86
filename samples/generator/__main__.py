from pathlib import Path

from . import maps, model, showcase

SAMPLES = Path(__file__).resolve().parents[1]
FOLDER = SAMPLES / "plinth"

(FOLDER / "plinth.obj").write_text(model.still_life().text("plinth.mtl"), encoding="ascii")
images = maps.all_maps()
for name, content in images.items():
    (FOLDER / f"{name}.png").write_bytes(content)
(SAMPLES / "showcase.glb").write_bytes(showcase.showcase({**images, "green_marble": maps.bare_slab()}))
