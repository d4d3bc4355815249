"""Where a store's bytes live: a folder, or a bucket. Paths are relative to the store, with `/`."""

import contextlib
import errno
import os
import re
import shutil
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from gamesweep.core.errors import GamesweepError, InputError


def random_name() -> str:
    return os.urandom(8).hex()


def checksum(file: BinaryIO) -> tuple[int, int]:
    """The size and CRC-32 of a file."""
    size = crc = 0
    while block := file.read(1 << 20):
        size, crc = size + len(block), zlib.crc32(block, crc)
    return size, crc


class Volume(ABC):
    location: str
    files: Any = None  # Its fsspec file system, unless it is a folder.

    def url(self, path: str) -> str:
        return f"{self.location}/{path}"

    def read(self, path: str) -> bytes:
        with self.open(path) as file:
            return file.read()

    @abstractmethod
    def open(self, path: str) -> BinaryIO: ...

    @abstractmethod
    def write(
        self, path: str, content: bytes | memoryview, *, scratch: str, exclusive: bool = False
    ) -> None:
        """Write durably, whole or not at all, by way of the folder `scratch` where one is needed.

        With `exclusive`, raise FileExistsError rather than replace a file.
        """

    @abstractmethod
    def staging(self, path: str) -> contextlib.AbstractContextManager[Path]:
        """A local file to fill, which is durable at `path` afterwards. It may be seen half done."""

    @abstractmethod
    def move(self, moves: Iterable[tuple[str, str]]) -> None: ...

    @abstractmethod
    def delete(self, paths: Iterable[str]) -> None:
        """Delete those of the files that exist."""

    @abstractmethod
    def sizes(self, folder: str) -> dict[str, int]:
        """The names and sizes of what a folder holds, or nothing if there is no such folder."""

    @abstractmethod
    def exists(self, path: str) -> bool: ...

    @abstractmethod
    def make_folders(self, *folders: str) -> None: ...

    @abstractmethod
    def free_bytes(self) -> int | None: ...

    @contextlib.contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """Turn a failure of the disk or the bucket into one clear message."""
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                problem = (
                    "is full. Finished shards are safe: free some space and run the same command "
                    "again, or keep fewer rows with --summary or --where."
                )
            elif error.errno == errno.EROFS:
                problem = "is read-only. Choose a writable one with --store."
            elif isinstance(error, PermissionError):
                problem = f"refused access ({error}). Check its permissions, or change --store."
            else:
                problem = f"cannot be used: {error}."
            raise GamesweepError(f"The store {self.location} {problem}") from error


class Folder(Volume):
    def __init__(self, root: Path) -> None:
        self.root = root
        self.location = str(root)

    def open(self, path: str) -> BinaryIO:
        return (self.root / path).open("rb")

    def write(
        self, path: str, content: bytes | memoryview, *, scratch: str, exclusive: bool = False
    ) -> None:
        partial, target = f"{scratch}/{random_name()}.partial", self.root / path
        with self.staging(partial) as local:
            local.write_bytes(content)
        try:
            if exclusive:
                _link_new(local, target)
            else:
                local.replace(target)
        finally:
            local.unlink(missing_ok=True)
        if exclusive:  # A commit: what it names must be found after a power cut.
            _sync(self.root / scratch)
            _sync(target.parent)

    @contextlib.contextmanager
    def staging(self, path: str) -> Iterator[Path]:
        local = self.root / path
        try:
            yield local
            _sync(local)
        except BaseException:
            with contextlib.suppress(OSError):
                local.unlink()
            raise

    def move(self, moves: Iterable[tuple[str, str]]) -> None:
        for source, target in moves:
            os.replace(self.url(source), self.url(target))

    def delete(self, paths: Iterable[str]) -> None:
        for path in paths:
            (self.root / path).unlink(missing_ok=True)

    def sizes(self, folder: str) -> dict[str, int]:
        found = {}
        with contextlib.suppress(FileNotFoundError), os.scandir(self.root / folder) as entries:
            for entry in entries:
                with contextlib.suppress(FileNotFoundError):
                    found[entry.name] = entry.stat().st_size
        return found

    def exists(self, path: str) -> bool:
        return os.path.exists(self.url(path))

    def make_folders(self, *folders: str) -> None:
        for folder in folders:
            (self.root / folder).mkdir(parents=True, exist_ok=True)

    def free_bytes(self) -> int:
        nearest = next(folder for folder in [self.root, *self.root.parents] if folder.exists())
        return shutil.disk_usage(nearest).free


def _link_new(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except FileExistsError:
        raise
    except OSError:  # Some file systems have no hard links. The table's lock still holds.
        if target.exists():
            raise FileExistsError(errno.EEXIST, "File exists", str(target)) from None
        source.replace(target)


def _sync(path: Path) -> None:
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # Not every file system can sync a folder.
            raise
    finally:
        os.close(descriptor)


def open_volume(store: str | os.PathLike[str] | None = None) -> Volume:
    """The store at a path or URL, else at $GAMESWEEP_STORE, else at ./results."""
    location = os.fspath(store or os.environ.get("GAMESWEEP_STORE") or "results")
    scheme = re.match(r"([A-Za-z][\w+.-]+)://", location)
    if scheme and scheme[1].lower() == "s3":
        from gamesweep.store.bucket import Bucket

        return Bucket("s3://" + location[scheme.end() :].strip("/"))
    if scheme and scheme[1].lower() != "file":
        raise InputError(f"A store is a folder or an s3:// URL, and {location} is neither.")
    root = Path(os.path.abspath(os.path.expanduser(location[scheme.end() if scheme else 0 :])))
    if any(os.path.isfile(path) for path in [root, *root.parents]):
        raise InputError(f"The store {root} must be a folder, but a file is in the way.")
    return Folder(root)
