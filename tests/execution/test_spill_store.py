import os
from contextlib import closing

import numpy as np
import pytest

from tfidf_cli.errors import WorkerError
from tfidf_cli.execution import spill_store
from tfidf_cli.execution.spill_store import InMemory, OnDisk, SpillStore


@pytest.fixture
def store(monkeypatch):
    monkeypatch.setattr(spill_store, "MEMORY_BUDGET", 20_000)
    with closing(SpillStore()) as store:
        yield store


def test_values_spill_beyond_the_budget(store):
    handles = [store.put(np.full(1000, index)) for index in range(20)]
    assert [type(handle) for handle in handles] == [InMemory] * 2 + [OnDisk] * 18
    assert [store.get(handle).sum() for handle in handles] == list(range(0, 20_000, 1000))


def test_value_exported_by_a_worker_is_readable_by_the_main_process(store):
    file_index = store.create_file()
    handle = store.adopt(SpillStore.attach(store.file_names, file_index).export("comet"))
    assert (handle.file_index, store.get(handle)) == (file_index, "comet")


def test_value_from_a_worker_without_a_file_counts_against_the_budget(store):
    handle = SpillStore.attach([], None).export(np.zeros(10_000))
    assert (type(handle), type(store.adopt(handle))) == (InMemory, OnDisk)


def test_closed_store_raises(store):
    handle = store.put("comet")
    store.close()
    with pytest.raises(WorkerError, match="closed"):
        store.get(handle)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_full_disk_is_an_error_only_beyond_the_budget(store, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", lambda **_: open("/dev/full", "w+b"))  # noqa: SIM115
    store.create_own_file()
    assert store.get(store.put("comet")) == "comet"
    with pytest.raises(WorkerError, match="TMPDIR"):
        store.put(np.zeros(10_000))


def test_forked_child_spills_to_its_own_file(store):
    before = store.put(np.ones(10_000))
    store.reset_after_fork()
    after = store.put(np.ones(20_000))
    assert (before.file_index, after.file_index, store.get(before).sum()) == (0, 1, 10_000)
