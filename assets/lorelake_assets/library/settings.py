"""The settings of a run. Workers are sent these, and never read their file."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from lorelake_core.books.claude.journal import now
from lorelake_core.books.claude.options import ClaudeOptions, Dollars
from lorelake_core.books.documents.archives.listing import ArchiveLimits
from lorelake_core.books.documents.model import MAX_PAGES
from lorelake_core.books.lore.own_creatures import OwnCreature
from lorelake_core.maps.scenes.side_files import MAX_MEGAPIXELS
from lorelake_core.workers.jobs import Limits

Metres = Annotated[float, Field(gt=0, allow_inf_nan=False)]

_ARCHIVE = ArchiveLimits()


class WrittenSettings(BaseModel):
    """What lorelake.toml and a run's flags can set."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)  # a worker validates none

    paths: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    forgotten: tuple[str, ...] = ()  # exact paths inside the library's folders
    ocr: bool = True
    window_pages: int = Field(50, ge=1)
    workers: int | None = Field(None, ge=1)
    world_size: tuple[Metres, Metres] | None = None
    dask: str | None = None
    max_seconds_per_file: float = Field(600, gt=0)
    max_memory_mb: int = Field(4096, ge=1)
    max_file_mb: float = Field(_ARCHIVE.max_file_mb, gt=0)
    max_pages: int = Field(MAX_PAGES, ge=1)
    max_megapixels: float = Field(MAX_MEGAPIXELS, gt=0)
    max_archive_ratio: float = Field(_ARCHIVE.max_archive_ratio, ge=1, allow_inf_nan=False)
    max_archive_depth: int = Field(_ARCHIVE.max_archive_depth, ge=1, le=100)
    max_archive_files: int = Field(_ARCHIVE.max_archive_files, ge=1)
    download: bool = False
    reader: Literal["layout", "auto", "claude"] = "layout"
    max_usd: Dollars | None = None
    batch: bool = False
    claude: ClaudeOptions = ClaudeOptions()


class Settings(WrittenSettings):
    creatures: tuple[OwnCreature, ...] = ()  # from creatures.toml
    # The rest belong to one run, and cannot be written down.
    named_paths: tuple[str, ...] = ()  # the paths on its command line, to which Claude and `redo` keep
    redo: bool = False
    buckets: tuple[str, ...] = ()  # those of `--buckets`, to which Claude keeps too
    retry: bool = False  # read failed sources again
    text_first: bool = False  # leave OCR to a second run
    has_own_cap: bool = False  # `max_usd` came from a flag
    loaded_at: datetime = Field(default_factory=now)

    @property
    def limits(self) -> Limits:
        return Limits(self.max_seconds_per_file, self.max_memory_mb)
