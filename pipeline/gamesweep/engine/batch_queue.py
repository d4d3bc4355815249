"""Workers as jobs of a batch queue, from a workflow's `[cluster]` section."""

import contextlib
import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated, Any, Literal

import psutil

from gamesweep.core.errors import GamesweepError, InputError, excerpt, suggest
from gamesweep.core.options import Option

if TYPE_CHECKING:
    from distributed import Client

_CLUSTERS = {"slurm": "SLURMCluster", "pbs": "PBSCluster", "sge": "SGECluster", "lsf": "LSFCluster"}
# Values that are pasted into a job script's header, where no quoting is portable.
_WORD = re.compile(r"[\w@%+=:,./-]+", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class BatchQueue:
    kind: Annotated[Literal["slurm", "pbs", "sge", "lsf"], Option("The queueing system.")]
    interface: Annotated[str, Option("The network interface that the nodes share, such as ib0.")]
    cores: Annotated[int, Option("Cores of one job.", at_least=1, at_most=4096)]
    memory: Annotated[str, Option('Memory of one job, such as "16 GB".')]
    jobs: Annotated[int | None, Option("A fixed number of jobs.", at_least=1)] = None
    min_jobs: Annotated[int | None, Option("The fewest jobs to adapt to.", at_least=0)] = None
    max_jobs: Annotated[int | None, Option("The most jobs to adapt to.", at_least=1)] = None
    processes: Annotated[int, Option("Worker processes of one job.", at_least=1)] = 1
    walltime: Annotated[str | None, Option("The time limit of one job.")] = None
    queue: Annotated[str | None, Option("The queue or partition.")] = None
    account: Annotated[str | None, Option("The account or project to charge.")] = None
    log_directory: Annotated[str | None, Option("Where the jobs' logs go.")] = None
    directives: Annotated[list[str] | None, Option("More lines for the job's header.")] = None
    setup: Annotated[list[str] | None, Option("Commands to run before a worker starts.")] = None

    def __post_init__(self) -> None:
        from dask.utils import parse_bytes

        if (self.jobs is None) == (self.max_jobs is None) or (self.jobs and self.min_jobs):
            raise InputError("Give jobs for a fixed cluster, or max_jobs for an adaptive one.")
        if self.max_jobs and (self.min_jobs or 0) > self.max_jobs:
            raise InputError("min_jobs is above max_jobs.")
        if self.cores % self.processes:
            raise InputError("processes must divide cores.")
        for key in ("interface", "walltime", "queue", "account", "log_directory"):
            if (value := getattr(self, key)) is not None and not _WORD.fullmatch(value):
                raise InputError(
                    f"{key} goes into a job script, so it takes letters, digits and @%+=:,./_- "
                    f"only, not {excerpt(value)}."
                )
        for line in [*(self.directives or []), *(self.setup or [])]:
            if not line.isprintable():
                raise InputError(f"{excerpt(line)} must be one line. List each line by itself.")
        try:
            if parse_bytes(self.memory) < 10**8:
                raise ValueError(f'{excerpt(self.memory)} is too little; write it like "16 GB"')
            self._prologue()
        except ValueError as error:
            raise InputError(f"memory or setup cannot be read: {error}.") from None

    @property
    def most_threads(self) -> int:
        return self.cores * (self.jobs or self.max_jobs or 1)

    def _prologue(self) -> list[str]:
        """Each word is quoted, so the shell expands nothing."""
        return [shlex.join(shlex.split(command)) for command in self.setup or []]

    def cluster_class(self) -> Any:
        if not find_spec("dask_jobqueue"):
            raise InputError(
                'A [cluster] needs the cluster extra: run pip install ".[cluster]" in the checkout.'
            )
        import dask_jobqueue

        return getattr(dask_jobqueue, _CLUSTERS[self.kind])

    def job_options(self) -> dict[str, Any]:
        return {
            "cores": self.cores,
            "memory": self.memory,
            "processes": self.processes,
            "interface": self.interface,
            "walltime": self.walltime,
            "queue": self.queue,
            "project" if self.kind in ("sge", "lsf") else "account": self.account,
            "log_directory": self.log_directory,
            "job_extra_directives": self.directives,
            "job_script_prologue": self._prologue() or None,
            "job_name": "gamesweep",
            "python": shlex.quote(sys.executable),
        }

    def check_this_machine(self) -> None:
        submit = self.cluster_class().job_cls.submit_command.split()[0]
        if self.interface not in (interfaces := psutil.net_if_addrs()):
            hint = suggest(self.interface, interfaces)
            raise InputError(f"This machine has no network interface {self.interface}. {hint}")
        if not shutil.which(submit):
            raise InputError(
                f"This machine has no {submit}. Run the workflow where {self.kind} jobs are "
                "submitted, or on this machine's cores with --workers."
            )

    @contextlib.contextmanager
    def workers(self) -> Iterator["Client"]:
        from distributed import Client, Security
        from distributed.utils import get_ip_interface

        from gamesweep.engine import local

        scheduler = {
            "host": get_ip_interface(self.interface),
            "dashboard_address": f"{local.LOOPBACK}:0",
        }
        security = Security()
        with local.quiet_dask(), contextlib.ExitStack() as started:
            cluster = self.cluster_class()(
                scheduler_options=scheduler,
                security=security if security.require_encryption else None,
                **self.job_options(),
            )
            started.enter_context(local.closing(cluster, seconds=30))
            client = Client(cluster, set_as_default=False)
            started.enter_context(local.closing(client))
            local.announce_dashboard(client, host=local.LOOPBACK)
            self._submit_first(cluster)
            # Adapting between equal bounds also replaces the jobs that a fixed cluster loses.
            least = self.jobs or self.min_jobs or 0
            cluster.adapt(minimum_jobs=least, maximum_jobs=self.jobs or self.max_jobs)
            yield client

    def _submit_first(self, cluster: Any) -> None:
        """Wait for the queue's answer to one job: a refusal in the background would go unseen."""

        async def submit() -> None:
            cluster.scale(jobs=1)
            await cluster

        try:
            cluster.sync(submit)
        except (RuntimeError, ValueError) as error:
            reason = " ".join(str(error).rpartition("stderr:")[2].split())[:300]
            raise GamesweepError(f"The queue refused the job: {reason}") from None
