"""`--cluster`, against a real scheduler and worker processes on loopback."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tfidf_cli import Corpus, Listener
from tfidf_cli.execution import cluster as cluster_module

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def scheduler():
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with distributed.LocalCluster(n_workers=0, **options) as cluster, distributed.Client(cluster) as client:
        yield client


@contextmanager
def start_worker(scheduler, directory):
    """`directory` differs from the client's working directory, so relative paths do not resolve in the worker."""
    before = len(scheduler.nthreads())
    command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler.address]
    flags = ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
    with subprocess.Popen([*command, *flags], cwd=directory, stderr=subprocess.DEVNULL) as worker_process:
        try:
            scheduler.wait_for_workers(before + 1, timeout=60)
            yield worker_process
        finally:
            worker_process.kill()


@pytest.fixture(scope="module")
def address(scheduler, tmp_path_factory):
    with (
        start_worker(scheduler, tmp_path_factory.mktemp("one")),
        start_worker(scheduler, tmp_path_factory.mktemp("two")),
    ):
        yield scheduler.scheduler.address


@pytest.fixture
def corpus_files(write_files, set_shard_size, reference_texts, monkeypatch):
    set_shard_size(30_000)
    monkeypatch.setattr(cluster_module, "_BYTES_PER_STRIPE", 1)
    write_files(
        {f"docs/{n % 3}/{n}.txt": text for n, text in enumerate(reference_texts)}
        | {"all.txt": "\n".join(reference_texts)}
    )


@pytest.mark.parametrize(
    "line",
    [
        "top docs --examples 1",
        "top docs --per folder --phrases",
        "top all.txt --per line",
        "top all.txt docs/1 lost.txt --ngrams 1-2",
        "explain syntax docs",
        "matrix docs --min-df 20",
        "similar docs/1/1.txt docs",
    ],
)
def test_output_equals_that_of_a_local_run(run_cli, corpus_files, address, line):
    assert run_cli(f"{line} -f csv --cluster {address}") == run_cli(f"{line} -f csv")


def test_cache_is_kept_by_the_client(run_cli, corpus_files, address):
    line = "top docs all.txt --per paragraph -f csv"
    expected = run_cli(line)
    assert run_cli(f"{line} --cluster {address} --cache cache") == expected
    inodes = {entry.inode() for entry in os.scandir("cache")}
    assert run_cli(f"{line} --cluster {address} --cache cache") == expected
    assert {entry.inode() for entry in os.scandir("cache")} == inodes != set()


def test_strings_are_sent_to_the_workers(address, reference_texts):
    assert list(Corpus.from_texts(reference_texts, cluster=address).top()) == list(
        Corpus.from_texts(reference_texts).top()
    )


def test_shards_of_a_lost_worker_are_recomputed(corpus_files, scheduler, address, tmp_path_factory):
    class WorkerKillingListener(Listener):
        def progress(self, done, total):
            if done > total / 2:
                worker_process.kill()

    other_workers = set(scheduler.nthreads())
    with start_worker(scheduler, tmp_path_factory.mktemp("three")) as worker_process:
        with Corpus("docs", cluster=address, listener=WorkerKillingListener()) as corpus:
            assert list(corpus.top()) == list(Corpus("docs").top())
        assert set(scheduler.nthreads()) == other_workers


def test_version_mismatch_is_an_error(run_cli, corpus_files, address, monkeypatch):
    monkeypatch.setattr(cluster_module, "__version__", "99.0")
    outcome = run_cli(f"top docs --cluster {address}")
    assert (outcome.code, outcome.out) == (1, "")
    assert "99.0" in outcome.err


@pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="needs a path that each process sees differently")
def test_path_that_a_worker_cannot_see_is_an_error(run_cli, corpus_files, address):
    outcome = run_cli(f"top /proc/self/cwd/docs --cluster {address}")
    assert (outcome.code, outcome.out) == (1, "")
    assert "cannot see" in outcome.err


def test_no_scheduler_and_no_extra(run_cli, corpus_files, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_TIMEOUT", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        line = f"top docs --cluster tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert "cannot reach" in run_cli(line).err
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "[cluster]" in run_cli(line).err


@pytest.mark.parametrize("address", ["", "bogus://", "tcp://127.0.0.1:port", "tcp://127.0.0.1:99999", "a://b://c"])
def test_malformed_address_is_one_error(run_cli, corpus_files, monkeypatch, address):
    monkeypatch.setattr(cluster_module, "CONNECT_TIMEOUT", 0.2)
    outcome = run_cli("top docs --cluster", address)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert "cannot reach" in outcome.err


def test_server_that_never_answers_is_an_error(run_cli, corpus_files, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_TIMEOUT", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert "cannot reach" in run_cli(f"top docs --cluster tcp://127.0.0.1:{server.getsockname()[1]}").err
