"""Make a site of pages that are written to be read in the repository.

The README and the changelog become pages, and so does each source file or folder that a page links to.
"""

import logging
import os
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
ROOT_PAGES = {ROOT / "README.md": "index.md", ROOT / "CHANGELOG.md": "changelog.md"}
LANGUAGES = {".py": "python", ".toml": "toml", ".yaml": "yaml", "": "text"}  # other files are downloads
LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+")  # the path of a relative link
FENCE_WITH_FILE_NAME = re.compile(r"^(```\w+) (\S+)$", re.MULTILINE)

log = logging.getLogger("mkdocs.hooks")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for source, uri in ROOT_PAGES.items():
        files.append(File.generated(config, uri, abs_src_path=str(source)))
    linked: set[Path] = set()
    for page in files.documentation_pages():
        if page.abs_src_path:
            linked |= _adapt(page, Path(page.abs_src_path))
    linked |= {file for folder in linked if folder.is_dir() for file in _shown_files(folder)}
    for path in sorted(linked):
        files.append(_source_file(path, config))
    return files


def _adapt(page: File, source: Path) -> set[Path]:
    """Point a page's links into the site. Give the paths outside the docs that it links to."""
    linked = set()

    def relink(link: re.Match[str]) -> str:
        path = Path(os.path.normpath(source.parent / link[0]))
        if not (path.exists() and path.is_relative_to(ROOT)):
            log.warning("%s links to %s, which is not in the repository.", source.name, link[0])
            return link[0]
        if path.is_relative_to(DOCS):
            return path.relative_to(DOCS).as_posix()
        if path in ROOT_PAGES:
            return ROOT_PAGES[path]
        linked.add(path)
        return _uri(path)

    text = LINK.sub(relink, page.content_string)
    page.content_string = FENCE_WITH_FILE_NAME.sub(r'\1 title="\2"', text)
    return linked


def _is_download(path: Path) -> bool:
    return path.is_file() and path.suffix not in LANGUAGES


def _uri(path: Path) -> str:
    return f"source/{path.relative_to(ROOT).as_posix()}{'' if _is_download(path) else '.md'}"


def _shown_files(folder: Path) -> list[Path]:
    return [file for file in folder.glob("[!_.]*") if file.is_file() and not _is_download(file)]


def _source_file(path: Path, config: MkDocsConfig) -> File:
    if _is_download(path):
        return File.generated(config, _uri(path), abs_src_path=str(path))
    if path.is_dir():
        shown = _shown_files(path)
        body = "\n".join(
            f"- [`{entry.name}`]({path.name}/{entry.name}.md)" if entry in shown else f"- `{entry.name}`"
            for entry in sorted(path.glob("[!_.]*"))
        )
    else:
        body = f"````{LANGUAGES[path.suffix]}\n{path.read_text(encoding='utf-8')}\n````"
    text = f"---\nsearch: {{exclude: true}}\n---\n# `{path.relative_to(ROOT).as_posix()}`\n\n{body}\n"
    return File.generated(config, _uri(path), content=text, inclusion=InclusionLevel.NOT_IN_NAV)
