"""A store in a bucket of a real S3 server, MinIO, on loopback."""

import shutil
import socket
import subprocess

import pytest
import s3fs

import gamesweep as gs
from tests.processes import (
    assert_digits_table,
    assert_pascal_table,
    free_port,
    running,
    wait_until,
)
from tests.support import GAMESWEEP, run

pytestmark = [
    pytest.mark.usefixtures("toys"),
    pytest.mark.skipif(not shutil.which("minio"), reason="needs the minio server on PATH"),
]


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    port, folder = free_port(), tmp_path_factory.mktemp("minio")
    settings = {
        "MINIO_ROOT_USER": "tester",
        "MINIO_ROOT_PASSWORD": "test-password",
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
        "AWS_ACCESS_KEY_ID": "tester",
        "AWS_SECRET_ACCESS_KEY": "test-password",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in settings.items():
            patch.setenv(name, value)
        server = ["minio", "server", folder / "data", "--certs-dir", folder / "certs"]
        with running(*server, "--address", f"127.0.0.1:{port}", quiet=True):
            wait_until(lambda: answers(port))
            files = s3fs.S3FileSystem(use_listings_cache=False)
            files.mkdir("games")
            yield files
            s3fs.S3FileSystem.clear_instance_cache()


def test_sweep_query_verify_repair_and_compact(bucket, client):
    store = "s3://games/it's mine"

    def sweep(below):
        return gs.sweep("digits", below=below, store=store, client=client, shard_seconds=1)

    assert (sweep(400).shards_run, sweep(600).shards_run) == (4, 2)
    assert_digits_table(store, 600)
    assert run("verify", "--store", store, "--sample", 4).exit_code == 0
    victim = bucket.ls(f"{store}/digits")[2]
    bucket.pipe_file(victim, bucket.cat_file(victim)[::-1])
    assert run("query", "from digits", "--store", store).exit_code == 1
    assert run("verify", "--store", store, "--sample", 0).exit_code == 1
    assert run("verify", "--store", store, "--sample", 0, "--repair").exit_code == 0
    assert sweep(600).shards_run == 1
    assert "merged into 1" in run("compact", "--store", store).stdout
    assert len(sweep(700).to_dask()) == 700
    assert_digits_table(store, 700)


def test_a_wavefront(bucket, client):
    for below in (2, 3):
        gs.sweep("pascal", below=below, store="s3://games/waves", client=client)
    assert_pascal_table("s3://games/waves", 3)


def test_a_live_run_holds_the_table_and_a_killed_one_does_not(bucket, client, spawn):
    store = "s3://games/kills"
    options = ["--below", 3000, "--shard-seconds", 1, "--store", store]
    first = spawn(*GAMESWEEP, "sweep", "digits", *options, "--pause", 1)
    wait_until(lambda: bucket.exists(f"{store}/digits"))
    assert "Another run" in run("sweep", "digits", *options).stderr
    first.kill()
    first.wait()
    assert gs.sweep("digits", below=3000, store=store, client=client, shard_seconds=9).shards_reused
    assert_digits_table(store, 3000)


@pytest.mark.parametrize(
    ("store", "setting", "message"),
    [
        ("s3://nothing/here", {}, "no bucket nothing"),
        ("s3://games/x", {"AWS_SECRET_ACCESS_KEY": "wrong"}, "refused access"),
        ("s3://games/x", {"AWS_ENDPOINT_URL": "http://127.0.0.1:{}"}, "cannot be reached"),
    ],
)
def test_a_bucket_out_of_reach_gives_one_message(bucket, monkeypatch, store, setting, message):
    for name, value in setting.items():
        monkeypatch.setenv(name, value.format(free_port()))
    command = [*GAMESWEEP, "sweep", "digits", "--below", "9", "--store", store]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode in (1, 2)
    assert message in done.stderr
    assert len(done.stderr.splitlines()) <= 2
