"""What a book says about itself: its title, its pitch, its hooks and its home town."""

from dataclasses import dataclass

from lorelake_core.documents.model import Document


@dataclass(frozen=True)
class Town:
    name: str = ""
    description: str = ""
    services: tuple[str, ...] = ()


@dataclass(frozen=True)
class FrontMatter:
    title: str
    description: str
    hooks: tuple[str, ...]
    town: Town


def read_front_matter(document: Document) -> FrontMatter:
    lines = [line for page in document.pages[:1] for line in page.lines if len(line.text) > 3]
    title = max(lines, key=lambda line: line.size).text if lines else document.metadata_title
    return FrontMatter(title, "", (), Town())
