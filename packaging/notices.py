"""The licences of the code that is linked into jsaw.

cargo-about gathers those of the crates in Cargo.lock, as about.toml and about.hbs tell it to. Rust's
standard library and the C runtime are not crates, so their notices come from the toolchain.
"""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from platform import freedesktop_os_release
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SETTINGS = ROOT / "packaging/about.toml"
NOTICE_NAME = re.compile(r"(?i)(licen[cs]e|copying|copyright|notice)([-._].*)?(?<!\.rs)")
# Where Debian and Ubuntu keep the LGPL, and the list of glibc's parts that have other terms.
GLIBC_LICENSES = [Path("/usr/share/common-licenses/LGPL-2.1"), Path("/usr/share/doc/libc6/copyright")]


class LicenseError(Exception):
    """The terms of a crate need a person's attention."""


class Notices(NamedTuple):
    # An SPDX expression for the code that the files cover.
    license: str
    files: dict[str, bytes]

    def plus(self, other: "Notices") -> "Notices":
        return Notices(f"{self.license} AND {other.license}", self.files | other.files)


def check_nothing_is_missed(name: str, folder: Path, text: str) -> None:
    """cargo-about says nothing of a notice that is in a subfolder, or that it does not recognise."""
    if name in tomllib.loads(SETTINGS.read_text()):
        return
    has_standard_text = re.search(rf"(?m)^Copyright \(c\) the authors of {name}(,|$)", text)
    for path in folder.glob("**/*" if has_standard_text else "*/**/*"):
        if NOTICE_NAME.fullmatch(path.name):
            raise LicenseError(f"review {path}, and add a clarification for {name} to {SETTINGS}")


def crate_notices(cargo_about: Path, target: str) -> Notices:
    # This also downloads the crates, so that cargo-about can run offline.
    metadata = subprocess.check_output(["cargo", "metadata", "--locked", "--format-version=1"], cwd=ROOT)
    flags = ["--frozen", "--fail", f"--target={target}", f"--config={SETTINGS}", "packaging/about.hbs"]
    result = subprocess.run([cargo_about, "generate", *flags], cwd=ROOT, capture_output=True, encoding="utf-8", check=False)
    # It only warns if a clarification no longer fits its crate, and then leaves those notices out.
    if result.returncode != 0 or re.search("WARN|ERROR", result.stderr):
        sys.stderr.write(result.stderr)
        raise LicenseError(f"review what cargo-about reports above, and update {SETTINGS}")
    for crate in json.loads(metadata)["packages"]:
        if crate["source"] and f"  {crate['name']} {crate['version']}" in result.stdout:
            check_nothing_is_missed(crate["name"], Path(crate["manifest_path"]).parent, result.stdout)
    # The template puts the authors in place of a standard text's blanks.
    text = re.sub(r"(?m)^Copyright \(c\) <year> <.*\n+", "", result.stdout)
    [expression] = re.findall(r"(?m)^SPDX expression for these crates: (.*)", text)
    return Notices(expression, {"LICENSE-third-party": text.encode()})


def rust_notice(environment: dict[str, str]) -> bytes:
    sysroot = subprocess.check_output(["rustc", "--print=sysroot"], cwd=ROOT, env=environment, text=True)
    return (Path(sysroot.strip()) / "share/doc/rust/COPYRIGHT-library.html").read_bytes()


def glibc_notices(compiler: str) -> Notices:
    """What glibc's licence asks to go with every copy of a program that contains it."""
    command = [compiler, "-E", "-P", "-include", "features.h", "-"]
    minor = subprocess.check_output(command, input="__GLIBC_MINOR__", text=True).split()[-1]
    origin = f"glibc 2.{minor}, as packaged for {freedesktop_os_release()['PRETTY_NAME']}"
    notice = (ROOT / "packaging/glibc-notice.txt").read_text().replace("@GLIBC@", origin)
    texts = [notice.encode(), *(path.read_bytes() for path in GLIBC_LICENSES)]
    return Notices("LGPL-2.1-or-later", {"LICENSE-glibc": b"\n".join(texts)})


def mingw_notices(environment: dict[str, str]) -> Notices:
    """zig links its own copy of the mingw-w64 runtime. The environment's Python is the one that has zig."""
    command = ["python3", "-c", "import ziglang; print(ziglang.__path__[0])"]
    zig = Path(subprocess.check_output(command, env=environment, text=True).strip())
    return Notices("ZPL-2.1", {"LICENSE-mingw-w64": (zig / "lib/libc/mingw/COPYING").read_bytes()})


def program_notices(cargo_about: Path, target: str, environment: dict[str, str]) -> Notices:
    """Takes the environment in which the target is built."""
    notices = crate_notices(cargo_about, target)
    notices.files["LICENSE-rust.html"] = rust_notice(environment)
    if "linux" in target:
        return notices.plus(glibc_notices(environment["JSAW_CC"]))
    if "windows" in target:
        return notices.plus(mingw_notices(environment))
    return notices
