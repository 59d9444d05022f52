"""Reads the manual's Markdown: its pages, headings, links and blocks of code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from programs import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.M | re.S)
HEADING = re.compile(r"^#+ (.*)$", re.M)


@dataclass
class Block:
    heading: str
    lead_in: str  # the text between it and the block before
    language: str
    text: str


def blocks(page: Path) -> Iterator[Block]:
    text, heading, end = page.read_text(), "", 0
    for fence in FENCE.finditer(text):
        lead_in, end = text[end : fence.start()], fence.end()
        heading = [heading, *HEADING.findall(lead_in)][-1]
        yield Block(heading, lead_in, fence[2], re.sub(f"(?m)^{fence[1]}", "", fence[3]))


def anchors(page: Path) -> set[str]:
    """As GitHub makes them. A repeated heading gets a number."""
    found: set[str] = set()
    for heading in HEADING.findall(FENCE.sub("", page.read_text())):
        words = re.sub(r"\]\(.*?\)", "", heading)
        name = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
        found.add(next(each for each in [name, *(f"{name}-{n}" for n in range(1, 100))] if each not in found))
    return found


def links(page: Path) -> list[str]:
    """The target of each link and picture, but for those to other sites."""
    prose = re.sub(r"`[^`]*`", "code", FENCE.sub("", page.read_text()))
    targets = re.findall(r"\]\(([^)\s]*)[^)]*\)", prose) + re.findall(r'\b(?:src|href)="([^"]*)"', prose)
    return [target for target in targets if not re.match(r"\w+:", target)]
