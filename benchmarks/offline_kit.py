"""Pack the Python packages that a machine with no network lacks. Its own torch is never replaced."""

import argparse
import re
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from benchmarks.offline_run import KIT, ROOT

TEST_PACKAGES = ["pytest", "pytest-xdist"]
NOT_ON_A_GPU = {
    "natasha",
    "navec",
    "openai",
    "slovnet",
    "wiki-ru-wordnet",
}  # large, and no GPU test needs them
Versions = dict[str, str | None]


def read_versions(path: Path) -> Versions:
    """Read lines such as torch==2.11.0+cu130. A name with no version is taken to be recent enough."""
    found = re.findall(r"^\s*(\w[\w.-]*)(?:==([^\s+]+))?", path.read_text("utf-8-sig"), re.MULTILINE)
    return {canonicalize_name(name): version or None for name, version in found}


def write_versions(path: Path, versions: Versions) -> Path:
    path.write_text("".join(f"{name}=={version}\n" for name, version in versions.items() if version))
    return path


def lacking(needed: Versions, installed: Versions) -> Versions:
    return {
        name: version
        for name, version in needed.items()
        if name not in installed or installed[name] not in (None, version)
    }


def requirements(installed: Versions) -> list[str]:
    lines = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    torch = next(found for found in map(Requirement, lines) if found.name == "torch")
    if "torch" not in installed:
        sys.exit("The list has no torch. Write it on that machine with: python3 -m pip list --format=freeze")
    if (version := installed["torch"]) and not torch.specifier.contains(version, prereleases=True):
        sys.exit(f"That machine has torch {version}, and we need {torch}. Use a newer image.")
    return [*(line for line in lines if Requirement(line).name not in NOT_ON_A_GPU), *TEST_PACKAGES]


def build_kit(options: argparse.Namespace, scratch: Path) -> Versions:
    def uv(*arguments: str | Path) -> None:
        target = ["--python-version", options.python, "--python-platform", options.platform]
        if subprocess.run([sys.executable, "-m", "uv", "pip", *arguments, "--quiet", *target]).returncode:
            sys.exit("uv could not get the packages for that machine. Its message is above.")

    installed = read_versions(options.has)
    (wanted := scratch / "wanted.txt").write_text("\n".join(requirements(installed)))
    (left_out := scratch / "left-out.txt").write_text("\n".join(["torch", *options.without]))
    # uv keeps the versions that its output file names wherever it can: the machine's, or else ours.
    known = {name: version for name, version in installed.items() if version}
    needed = write_versions(scratch / "needed.txt", read_versions(ROOT / "requirements.txt") | known)
    uv("compile", wanted, "--excludes", left_out, "--output-file", needed)
    packages = lacking(read_versions(needed), installed)
    (site := scratch / "site").mkdir()
    uv("install", "--no-deps", "--target", site, "-r", write_versions(scratch / "lacking.txt", packages))
    (site / "python-version.txt").write_text(options.python)
    KIT.parent.mkdir(exist_ok=True)
    with tarfile.open(KIT, "w:gz", compresslevel=6) as archive:
        archive.add(site, "site")
    return packages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("has", type=Path, help="what `pip list --format=freeze` prints on that machine")
    parser.add_argument("--python", default="3.12", help="that machine's version")
    parser.add_argument("--platform", default="x86_64-manylinux_2_28", help="its platform, as uv names it")
    parser.add_argument("--without", nargs="*", default=[], help="packages to leave out")
    options = parser.parse_args()
    if not options.has.is_file():
        sys.exit(f"{options.has}: no such file. Check the path.")
    with tempfile.TemporaryDirectory() as scratch:
        packages = build_kit(options, Path(scratch))
    print(f"Wrote {KIT}: {KIT.stat().st_size / 2**20:.0f} MiB, with {', '.join(packages)}.")


if __name__ == "__main__":
    main()
