"""Both ways to run on SLURM, against a real one."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.processes import assert_digits_table, files_of, free_port, running, wait_until
from tests.support import GAMESWEEP, ROOT

pytestmark = [
    pytest.mark.usefixtures("toys", "slurm"),
    pytest.mark.skipif(
        not (shutil.which("slurmctld") and shutil.which("munged") and os.geteuid() == 0),
        reason="needs root, and slurmctld, slurmd, slurm-client and munge",
    ),
]

WORKFLOW = """
[cluster]
kind = "slurm"
interface = "lo"
cores = 1
memory = "1 GB"
log_directory = "logs"
{}

[[sweep]]
game = "digits"
below = 2000
pause = 0.1
shard_seconds = 1
"""


def ask(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.split()


@pytest.fixture(scope="module")
def slurm():
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLURM_CONF", f"{home}/slurm.conf")
        patch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        with running("bash", ROOT / "tests/cluster/slurm.sh", home, free_port(), free_port()):
            wait_until(lambda: Path(home, "slurmctld.pid").exists())
            wait_until(lambda: ask("sinfo", "-h", "-o", "%t") == ["idle"])
            yield
            ask("scancel", "--me")
            wait_until(lambda: not ask("squeue", "-h"))


def start_workflow(spawn, folder, cluster):
    (folder / "flow.toml").write_text(WORKFLOW.format(cluster))
    return spawn(*GAMESWEEP, "run", "flow.toml", cwd=folder)


def test_a_fixed_cluster_replaces_a_cancelled_job_and_leaves_none(spawn, store, tmp_path):
    workflow = start_workflow(spawn, tmp_path, "jobs = 1")
    wait_until(lambda: files_of(store) or workflow.poll() is not None)
    listening = [c.laddr.ip for c in workflow.net_connections() if c.status == "LISTEN"]
    assert set(listening) == {"127.0.0.1"}
    [job] = ask("squeue", "-h", "-o", "%i")
    ask("scancel", job)
    assert workflow.wait(120) == 0, workflow.stderr.read()
    assert_digits_table(store, 2000)
    assert not ask("squeue", "-h", "-t", "pending,running")


def test_an_adaptive_cluster(spawn, store, tmp_path):
    workflow = start_workflow(spawn, tmp_path, "max_jobs = 2")
    assert workflow.wait(120) == 0, workflow.stderr.read()
    assert_digits_table(store, 2000)


def test_a_job_that_the_queue_refuses_is_reported(spawn, tmp_path):
    workflow = start_workflow(spawn, tmp_path, "jobs = 1\nqueue = 'nowhere'")
    assert workflow.wait(120) == 1
    errors = workflow.stderr.read()
    assert "invalid partition" in errors.lower()
    assert "Traceback" not in errors


def test_the_sbatch_script(tmp_path):
    store = tmp_path / "a store; $(touch x)"
    command = ["sweep", "digits", "--below", "900", "--store", store]
    submit = ["sbatch", "--wait", "--ntasks", "2", ROOT / "workflows/sweep.sbatch", *command]
    done = subprocess.run(submit, cwd=tmp_path, capture_output=True, timeout=200)
    assert done.returncode == 0, [log.read_text() for log in tmp_path.glob("slurm-*")]
    assert_digits_table(store, 900)
    assert not list(tmp_path.glob(".gamesweep-*"))
