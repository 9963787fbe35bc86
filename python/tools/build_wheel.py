"""The build backend that pip calls (PEP 517): CMake puts the package together, and this zips it.

It needs no Python package, so it also works with no package index.
usage: build_wheel.py BUILD_DIR WHEEL_DIR [CMAKE_FLAG...]
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r"project\(plinth VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
SOURCES = "CMakeLists.txt LICENSE pyproject.toml bindings cmake docs/python.md include python shaders src".split()
METADATA = f"""Metadata-Version: 2.1
Name: plinth
Version: {VERSION}
Summary: 3D models as NumPy arrays, and data sets rendered with depth and cameras
License: MIT
Classifier: Typing :: Typed
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
Provides-Extra: dask
Requires-Dist: distributed; extra == "dask"
Description-Content-Type: text/markdown

"""

# Every Linux has these, and a process should have just one of each.
SYSTEM_LIBRARIES = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|z|pthread|gcc_s|stdc\+\+))\.so")


def compile_package(build: Path, flags: list[str]) -> Path:
    parts = [f"-DPLINTH_BUILD_{part}=OFF" for part in ("PROGRAM", "EXAMPLES", "TESTS")]
    configure = ["cmake", "-S", str(ROOT), "-B", str(build), "-DPLINTH_BUILD_PYTHON=ON", "-DPLINTH_INSTALL=OFF"]
    subprocess.run([*configure, *parts, *flags], check=True)
    for stale in build.glob("python/plinth/**/*.py"):
        stale.unlink()
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    target = ["--target", "plinth-python", "--config", "Release", "--parallel", jobs]
    subprocess.run(["cmake", "--build", str(build), *target], check=True)
    return build / "python/plinth"


def bundle_libraries(library: Path) -> None:
    """Copies in the shared libraries that it links, so that the wheel works on a machine that lacks them.

    They get names of their own, since another package in the process may bring other versions. An RPATH, unlike
    a RUNPATH, leaves Python's own search path in force, where conda has its C++ library.
    """
    listing = subprocess.run(["ldd", str(library)], check=True, stdout=subprocess.PIPE, text=True).stdout
    found = re.findall(r"^\s*(\S+) => (/.*) \(0x", listing, re.MULTILINE)
    copies = {}
    for name, path in found:
        if not SYSTEM_LIBRARIES.match(Path(name).name):
            copies[name] = Path(shutil.copyfile(path, library.with_name(f"libplinth-{name.removeprefix('lib')}")))
    renames = [word for name, copy in copies.items() for word in ("--replace-needed", name, copy.name)]
    for file in (library, *copies.values()):
        for change in (["--set-soname", file.name], ["--force-rpath", "--set-rpath", "$ORIGIN"], renames):
            subprocess.run(["patchelf", *change, str(file)], check=True)


def write_metadata(folder: Path) -> None:
    folder.mkdir()
    (folder / "METADATA").write_bytes(METADATA.encode() + (ROOT / "docs/python.md").read_bytes())
    (folder / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: plinth\nRoot-Is-Purelib: false\nTag: {TAG}\n")
    (folder / "entry_points.txt").write_text("[console_scripts]\nplinth-dataset = plinth.datasets.command:main\n")
    shutil.copyfile(ROOT / "LICENSE", folder / "LICENSE")


def write_zip(contents: Path, record: str, wheel: Path) -> None:
    lines = []
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(path for path in contents.rglob("*") if path.is_file()):
            name, data = file.relative_to(contents).as_posix(), file.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
            lines.append(f"{name},sha256={digest},{len(data)}\n")
            archive.write(file, name)
        archive.writestr(record, "".join(lines) + f"{record},,\n")


def make_wheel(build: Path, wheel_directory: Path, flags: list[str]) -> str:
    name, information = f"plinth-{VERSION}-{TAG}.whl", f"plinth-{VERSION}.dist-info"
    with tempfile.TemporaryDirectory() as folder:
        contents = Path(folder, "contents")
        shutil.copytree(
            compile_package(build, flags), contents / "plinth", ignore=shutil.ignore_patterns("__pycache__")
        )
        if sys.platform == "linux" and shutil.which("patchelf"):
            bundle_libraries(contents / "plinth/_core/libplinth-python.so")
        write_metadata(contents / information)
        write_zip(contents, f"{information}/RECORD", Path(folder, name))
        shutil.move(Path(folder, name), wheel_directory / name)
    return name


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    return [] if shutil.which("cmake") else ["cmake>=3.16"]


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as build:
        return make_wheel(Path(build), Path(wheel_directory), os.environ.get("CMAKE_ARGS", "").split())


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    top = f"plinth-{VERSION}"
    with tarfile.open(
        Path(sdist_directory, f"{top}.tar.gz"), "w:gz"
    ) as archive, tempfile.TemporaryDirectory() as folder:
        for source in SOURCES:
            archive.add(ROOT / source, f"{top}/{source}", filter=lambda x: None if "__pycache__" in x.name else x)
        write_metadata(Path(folder, "information"))
        archive.add(Path(folder, "information/METADATA"), f"{top}/PKG-INFO")
    return f"{top}.tar.gz"


if __name__ == "__main__":
    print(Path(sys.argv[2], make_wheel(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])))
