"""Remembers what each file of the report was made from, so that a rebuild can leave it alone."""

import json

from lorelake_core.saving.folder import OutputFolder

_RECORD_NAME = ".lorelake-report.json"


class Cache:
    def __init__(self, folder: OutputFolder) -> None:
        self.made: list[str] = []
        self._folder = folder
        self._before = self._read()
        self._recipes: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._recipes

    @property
    def kept(self) -> int:
        return len(self._recipes) - len(self.made)

    def keep(self, name: str, recipe: str) -> bool:
        """Carries the file over if it is there, and was made from the inputs whose digest is `recipe`."""
        if name not in self._recipes and self._before.get(name) == recipe and self._folder.keep(name):
            self._recipes[name] = recipe
        return name in self._recipes

    def write(self, name: str, recipe: str, content: bytes | str) -> None:
        if name not in self._recipes:
            self._folder.write(name, content)
            self._recipes[name] = recipe
            self.made.append(name)

    def keep_the_rest(self) -> None:
        for name, recipe in self._before.items():
            self.keep(name, recipe)

    def save(self) -> None:
        self._folder.write(_RECORD_NAME, json.dumps(self._recipes, sort_keys=True))

    def _read(self) -> dict[str, str]:
        try:
            return dict(json.loads((self._folder.root / _RECORD_NAME).read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}
