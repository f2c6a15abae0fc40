"""Workers of a separate parent process, which a test can kill."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from support.execution import is_running, wait_until

PRELUDE = f"""
import os, sys, threading, time
sys.path.append({str(Path(__file__).parents[1])!r})
from support import execution
from tfidf_cli.execution import pool, process_tuning, spill_store
workers = pool.WorkerPool(spill_store.SpillStore(), 2)
def run(function):
    workers.grow(1)
    (task,) = workers.run([pool.Task(function, (), needs_worker=True)], None, 1)
    return task.reply.unwrap()
"""
SCRIPTS = {
    "forked and in native code": """
process_tuning.tune_process()
print(run(execution.get_pid), flush=True)
run(execution.hold_gil)
""",
    "spawned by a thread, beside a forked child": """
thread = threading.Thread(target=lambda: print(run(execution.get_pid), flush=True))
thread.start()
thread.join()
if os.fork():
    open("started", "w").close()
sys.stdin.read()
""",
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux stops a worker that holds the GIL")
@pytest.mark.parametrize("name", SCRIPTS)
def test_worker_exits_when_its_parent_is_killed(write_files, name):
    command = [sys.executable, "-c", PRELUDE + SCRIPTS[name]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        worker_pid = int(parent.stdout.readline())
        wait_until(Path("started").exists)
        assert psutil.Process(worker_pid).ppid() == parent.pid
        os.kill(worker_pid, signal.SIGINT)
        assert is_running(worker_pid)
        parent.kill()
        wait_until(lambda: not is_running(worker_pid), timeout=20)


def test_script_needs_no_main_guard(write_files):
    script = PRELUDE + "print('started', run(execution.get_pid) != os.getpid())"
    # A worker must not import modules from the working directory, where the input may come from anyone.
    write_files({"scripts/main.py": script, "pickle.py": "raise SystemExit", "socket.py": "raise SystemExit"})
    process = subprocess.run([sys.executable, "scripts/main.py"], capture_output=True, text=True)
    assert (process.stdout, process.stderr) == ("started True\n", "")
