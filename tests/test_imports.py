import subprocess
import sys

from tests.support import ROOT


def test_imports_run_one_way():
    """The contracts are in pyproject.toml."""
    code = "from importlinter.cli import lint_imports; exit(lint_imports(no_cache=True))"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "0 broken" in done.stdout
