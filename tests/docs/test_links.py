"""Every link, anchor and picture in the README and docs/."""

import pytest

from manual import PAGES, anchors, links
from programs import REPOSITORY


def file_of(page, target):
    name = target.partition("#")[0]
    return (page.parent / name).resolve() if name else page


def broken_links(page):
    def resolves(target):
        file, anchor = file_of(page, target), target.partition("#")[2]
        return target and file.exists() and (not anchor or anchor in anchors(file))

    return [target for target in links(page) if not resolves(target)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))
def test_every_link_resolves(page):
    assert broken_links(page) == []


def test_the_readme_links_to_every_page():
    readme, *others = PAGES
    assert set(others) - {file_of(readme, target) for target in links(readme)} == set()


def test_every_picture_is_shown():
    shown = {file_of(page, target) for page in PAGES for target in links(page)}
    assert set((REPOSITORY / "docs/images").iterdir()) - shown == set()


def test_broken_links_are_found(tmp_path):
    (tmp_path / "other.md").write_text("# `song.json`, twice\n## `song.json`, twice\n```sh\n# a comment\n```\n")
    page = tmp_path / "page.md"
    page.write_text(
        "# Top\n[a](#top) [b](other.md#songjson-twice) [c\nd](other.md#songjson-twice-1) `[e](code.md)`\n"
        '[f](gone.md) [g](#bottom) [h](other.md#a-comment) <img\nsrc="gone.png">\n'
    )
    assert broken_links(page) == ["gone.md", "#bottom", "other.md#a-comment", "gone.png"]
