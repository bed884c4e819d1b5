"""Builds the wheel (PEP 517): the package, libperfsift.so inside it, and the program as a script.

configure and make do the work, and take CC and CFLAGS from the environment. It needs no other
Python package, so pip installs from a checkout even where it can reach no index.
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
DEMANGLER = Path("build/libc++abi.a")  # where ./bootstrap puts it


def version() -> str:
    return str(
        re.findall(r"AC_INIT\(\[perfsift\], \[(.*?)\]", (TOP / "configure.ac").read_text())[0]
    )


def metadata() -> str:
    return (
        f"Metadata-Version: 2.1\nName: perfsift\nVersion: {version()}\n"
        "Summary: Reports and samples from perf and simpleperf recordings\n"
        "License: MIT\nRequires-Python: >=3.9\n"
    )


def copy_sources(into: Path) -> None:
    """The checkout stays as it is, and nothing that was built in it is reused."""
    built = shutil.ignore_patterns(
        ".*", "*.[ao]", "*.so", "__pycache__", "node_modules", "config.status", "config.h"
    )

    def left_out(folder: str, names: list[str]) -> set[str]:
        at_top = {"build", "perfsift", "Makefile"} if Path(folder) == TOP else set()
        large = {"recordings"} if Path(folder) == TOP / "bench" else set()
        foreign = {name for name in names if os.path.exists(Path(folder, name, "pyvenv.cfg"))}
        data = {name for name in names if Path(folder) == TOP and ".data" in name}
        return built(folder, names) | at_top | large | foreign | data

    shutil.copytree(TOP, into, symlinks=True, ignore=left_out)


def build_engine(source: Path) -> None:
    def run(*command: str) -> None:
        if subprocess.run(command, cwd=source, check=False).returncode:
            raise SystemExit(f"perfsift: {command[0]} failed; docs/building.md lists what it needs")

    if (TOP / DEMANGLER).exists():
        (source / DEMANGLER).parent.mkdir()
        shutil.copy(TOP / DEMANGLER, source / DEMANGLER)
    if not (source / "configure").exists():
        run("autoreconf", "--install")
    flags = os.environ.get("CFLAGS", "-O2")
    run("./configure", "--quiet", "--disable-dependency-tracking", f"CFLAGS={flags}")
    run("make", "--silent", f"-j{len(os.sched_getaffinity(0))}", "perfsift", "libperfsift.so")


def write_wheel(path: Path, files: dict[str, bytes], record: str) -> None:
    lines = []
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        lines.append(f"{name},sha256={digest},{len(content)}\n")
    listing = "".join([*lines, f"{record},,\n"]).encode()
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in {**files, record: listing}.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"\x7fELF") else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    name = f"perfsift-{version()}"
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, name)
        copy_sources(source)
        build_engine(source)
        files = {
            str(file.relative_to(source / "python")): file.read_bytes()
            for file in sorted((source / "python/perfsift").rglob("*"))
            if file.is_file()
        }
        files["perfsift/libperfsift.so"] = (source / "libperfsift.so").read_bytes()
        files[f"{name}.data/scripts/perfsift"] = (source / "perfsift").read_bytes()
    files[f"{name}.dist-info/LICENSE"] = (TOP / "LICENSE").read_bytes()
    files[f"{name}.dist-info/METADATA"] = metadata().encode()
    files[f"{name}.dist-info/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: perfsift\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    )
    wheel = f"{name}-{tag}.whl"
    write_wheel(Path(wheel_directory, wheel), files, f"{name}.dist-info/RECORD")
    return wheel


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"perfsift-{version()}"
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, name)
        copy_sources(source)
        (source / "PKG-INFO").write_text(metadata())
        with tarfile.open(Path(sdist_directory, f"{name}.tar.gz"), "w:gz") as archive:
            archive.add(source, name)
    return f"{name}.tar.gz"
