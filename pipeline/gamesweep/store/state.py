"""A sweep's working state: named blobs that shards pass on, each ending in its CRC-32."""

import zlib
from collections.abc import Iterable

from gamesweep.core.errors import GamesweepError
from gamesweep.store.layout import Layout
from gamesweep.store.volume import Volume


class StateLost(GamesweepError):
    """Working state is missing or damaged. The shards that wrote it can be run again."""


class WorkingState:
    """A name always stands for the same bytes, so a late write is harmless."""

    def __init__(self, volume: Volume, layout: Layout, revision: int) -> None:
        self._volume, self._layout = volume, layout
        self._suffix = f".r{revision}"

    def _path(self, name: str) -> str:
        return f"{self._layout.state}/{name}{self._suffix}"

    def names(self) -> set[str]:
        files = self._volume.sizes(self._layout.state)
        return {name.removesuffix(self._suffix) for name in files if name.endswith(self._suffix)}

    def write(self, name: str, state: bytes | memoryview) -> None:
        content = b"".join([state, zlib.crc32(state).to_bytes(4)])
        self._volume.write(self._path(name), content, scratch=self._layout.incoming)

    def read(self, name: str) -> bytes:
        try:
            content = self._volume.read(self._path(name))
        except FileNotFoundError:
            content = b""
        state = content[:-4]
        if content[-4:] != zlib.crc32(state).to_bytes(4):
            self.delete([name])
            raise StateLost(f"The working state {name} of {self._layout.table} is lost or damaged.")
        return state

    def delete(self, names: Iterable[str]) -> None:
        self._volume.delete(map(self._path, names))

    def keep_only(self, names: Iterable[str]) -> None:
        kept = {name + self._suffix for name in names}
        folder = self._layout.state
        self._volume.delete(f"{folder}/{name}" for name in self._volume.sizes(folder).keys() - kept)
