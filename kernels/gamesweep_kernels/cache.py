"""The compile cache: one checksummed file a kernel.

Numba's own cache misses edits to a callee in another file, and can return the wrong code when
processes compile at once. Here a file is named by everything that its machine code depends on, and
is written whole under a lock.
"""

import contextlib
import functools
import hashlib
import logging
import os
import pickle
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import llvmlite
import numba
import numpy as np
from numba.core import compiler, serialize
from numba.core.registry import cpu_target

_SHARED_SOURCES = Path(__file__).parent
_log = logging.getLogger("gamesweep.progress")


def cache_root() -> Path:
    if chosen := os.environ.get("GAMESWEEP_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "gamesweep"


@functools.cache
def _fingerprint(package: Path, checked: bool) -> str:
    """Hash the toolchain, the CPU, and the modules of a package, its parents and this one."""
    target = cpu_target.target_context.codegen().magic_tuple()
    tools = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    digest = hashlib.sha256(repr((target, tools, checked, int(numba.config.OPT))).encode())
    parents = [folder for folder in package.parents if (folder / "__init__.py").exists()]
    for folder in dict.fromkeys([package, *parents, _SHARED_SOURCES]):
        for source in sorted(folder.glob("*.py")):
            digest.update(source.name.encode() + source.read_bytes())
    return digest.hexdigest()[:20]


class KernelCache:
    """Stands in for a dispatcher's cache. Where nothing is writable it caches nothing."""

    def __init__(self, source: Path, name: str, checked: bool) -> None:
        folder = f"{source.parent.name}-{_fingerprint(source.parent, checked)}"
        self.cache_path = cache_root() / folder / f"{source.stem}.{name}.bin"

    @contextlib.contextmanager
    def compiling(self) -> Iterator[None]:
        """Let one process compile, while the others wait for its file."""
        with contextlib.ExitStack() as held:
            if self._read() is None:
                _log.info("compiling kernels (first use only)")
                with contextlib.suppress(OSError, NotImplementedError):
                    self.cache_path.parent.mkdir(parents=True, exist_ok=True)
                    held.enter_context(filelock.FileLock(f"{self.cache_path}.lock"))
            yield

    def _read(self) -> bytes | None:
        try:
            stored = self.cache_path.read_bytes()
        except OSError:
            return None
        return stored[4:] if stored[:4] == zlib.crc32(stored[4:]).to_bytes(4) else None

    def load_overload(self, signature: Any, context: Any) -> Any:
        if not (payload := self._read()):
            return None
        # This imports most of Numba, for a third of a second. Only reference counting needs it.
        if b"NRT_" in payload:
            context.refresh()
        return compiler.CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # Addresses do not outlive the process.
            return
        payload = serialize.dumps(compiled._reduce())
        partial = self.cache_path.with_suffix(f".{os.urandom(6).hex()}")
        try:
            partial.write_bytes(zlib.crc32(payload).to_bytes(4) + payload)
            partial.replace(self.cache_path)
        except OSError:
            with contextlib.suppress(OSError):
                partial.unlink()
