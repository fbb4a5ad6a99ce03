"""`ruaffect analyze` as a process, on the shipped model."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from ruaffect.cli.main import main
from tests.inference.toy import comments

COMMAND = [sys.executable, "-m", "ruaffect", "analyze"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    """A dump that takes about a second, and its result."""
    folder = tmp_path_factory.mktemp("папка с пробелом")
    (folder / "dump.txt").write_text("\n".join(comments(700)), encoding="utf-8")
    assert main(["analyze", str(folder / "dump.txt"), "-o", str(folder / "out.csv")]) == 0
    return folder / "dump.txt", (folder / "out.csv").read_bytes()


def start(*args, **options):
    return subprocess.Popen([*COMMAND, *args], stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def test_a_bad_line_gives_status_3_even_in_the_c_locale():
    lines = '{"text": "Маски не помогают!"}\n{oops\n{"text": null}\n'
    process = start("-", stdin=subprocess.PIPE, env={**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0"})
    out, err = process.communicate(lines.encode())
    assert process.returncode == 3
    assert [json.loads(line)["status"] for line in out.splitlines()] == ["ok", "error", "empty"]
    assert "Маски".encode() in out
    assert b"First error: " in err


def test_a_plain_run_imports_nothing_heavy(write_dump):
    script = (
        "import sys; from ruaffect.cli.main import main; from ruaffect import Analyzer; Analyzer.load()('mask');"
        "main(['analyze', sys.argv[1], '-o', sys.argv[1] + '.jsonl']); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, write_dump(1)], capture_output=True, text=True, check=True)
    assert "1 ok" in done.stderr
    heavy = {"torch", "allennlp", "transformers", "sklearn", "scipy", "pandas", "pyarrow", "dask", "rich", "pymorphy3"}
    assert not heavy & set(done.stdout.split())


@posix_only
@pytest.mark.parametrize(("name", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_stopped_run_resumes(unbroken, tmp_path, name, status):
    dump, expected = unbroken
    output, records = tmp_path / "out.csv", tmp_path / "out.csv.partial" / "records"
    # A shell starts a background job, such as this test run may be, deaf to Ctrl-C.
    process = start(dump, "-o", output, "--threads", "1", preexec_fn=lambda: signal.signal(2, signal.SIG_DFL))
    while process.poll() is None and not (records.exists() and records.stat().st_size):
        time.sleep(0.005)
    process.send_signal(getattr(signal, name))
    _, err = process.communicate()
    assert (process.returncode, output.exists()) == (status, False)
    assert b"Traceback" not in err
    assert main(["analyze", str(dump), "-o", str(output), "--resume"]) == 0
    assert output.read_bytes() == expected


@posix_only
def test_a_run_that_cannot_write_on_resumes(unbroken, tmp_path):
    import resource

    dump, expected = unbroken
    output = tmp_path / "out.csv"
    output.write_bytes(b"earlier")
    process = start(dump, "-o", output, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000,) * 2))
    [message] = process.communicate()[1].decode().splitlines()
    assert (process.returncode, output.read_bytes()) == (1, b"earlier")
    assert "--resume" in message
    assert main(["analyze", str(dump), "-o", str(output), "--resume"]) == 0
    assert output.read_bytes() == expected


def test_a_closed_pipe_ends_the_run_in_silence(unbroken):
    with start(unbroken[0]) as process:
        assert json.loads(process.stdout.readline())["id"] == "1"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix_only
@pytest.mark.parametrize(
    ("arguments", "status", "message", "records"),
    [
        ("- <&-", 1, "error: standard input is closed", 0),
        ("a.txt >&-", 1, "error: standard output is closed", 0),
        ("a.txt 1<a.jsonl", 1, "error: [Errno 9]", 0),
        ("a.txt -o a.jsonl <&- >&-", 0, "Wrote a.jsonl", 0),
        ("a.txt 2>&-", 0, "", 1),
    ],
)
def test_a_closed_stream(tmp_path, arguments, status, message, records):
    (tmp_path / "a.txt").write_text("mask")
    (tmp_path / "a.jsonl").touch()
    command = ["sh", "-c", f'"$@" {arguments}', "sh", *COMMAND]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, len(done.stdout.splitlines())) == (status, records)
    assert "".join(done.stderr.splitlines()[-1:]).startswith(message)


def test_standard_output_is_not_read_back_as_a_dump(write_dump):
    dump = write_dump(100)
    with (dump.parent / "out.jsonl").open("wb") as out:
        done = subprocess.run([*COMMAND, dump.parent], stdout=out, stderr=subprocess.PIPE, timeout=60, check=False)
    assert done.returncode == 1
    assert b"out.jsonl is also an input" in done.stderr


def test_a_run_into_the_folder_of_its_dumps_can_be_repeated(write_dump, capsys):
    folder = write_dump(3).parent
    for name in ("out.csv", "out.csv", "out.jsonl"):
        assert main(["analyze", str(folder), "-o", str(folder / name)]) == 0
        assert "3 posts" in capsys.readouterr().err
