import json
import os
import signal
import subprocess
import sys
import time
from functools import partial
from html.parser import HTMLParser

import psutil
import pytest
import spacy
from spacy.tokens import DocBin

from spacy_structparse.streaming import job, run

TEXTS = {
    "parse": "  The cat sat\r\non the “mat”. It purred.\r\n\r\n\r\nChapter 👍 Two\r\n",
    "forms": "rivers in Ohio\r\n\r\nasdf 👍\r\nWhich states border Texas?\r\n",
    "sentences": " ང་བོད་\r\nཔ་ཡིན།ཁོ་སློབ་མ་རེད། \r\n\r\nཡག་པོ་འདུག\r\n",
}
COMMAND = [sys.executable, "-m", "spacy_structparse"]


def records(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.fixture
def corpus(tmp_path):
    """Makes a folder of five files for a command, all different."""

    def write(command, copies=3):
        (tmp_path / "in").mkdir()
        for n in range(5):
            text = "".join(f"{TEXTS[command]}\r\n{n}{k}\r\n\r\n" for k in range(copies))
            (tmp_path / "in" / f"{n}.txt").write_bytes(text.encode("utf-8-sig"))
        return tmp_path / "in"

    return write


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(run, "PASSAGES_PER_BATCH", 4)


@pytest.mark.parametrize("command", TEXTS)
def test_offsets_point_into_the_files(structparse, corpus, command):
    folder = corpus(command)
    found = records(structparse(command, folder, "--format", "jsonl"))
    originals = {str(file): file.read_bytes().decode("utf-8-sig") for file in folder.iterdir()}
    assert len(found) == structparse(command, folder).count("\n")
    for record in found:
        assert originals[record["source"]][record["start"] : record["end"]] == record["text"]
    for source, text in originals.items():
        covered = "".join(record["text"] for record in found if record["source"] == source)
        assert "".join(covered.split()) == "".join(text.split())


def test_records_have_the_annotation(structparse):
    text = "Hello.\n\nDogs bark. The cat sat."
    *_, last = records(structparse("parse", "-f", "jsonl", "-t", text))
    spans = [(text[span["start"] : span["end"]], span["label"]) for span in last["constituents"]]
    assert spans == [("The cat sat.", "S"), ("The cat", "NP"), ("sat", "VP")]
    assert last["tree"] == structparse("parse", "-t", "The cat sat.").strip()
    ohio, other = records(structparse("forms", "-f", "jsonl", "-t", "rivers in Ohio\nasdf"))
    assert "'ohio'" in ohio["form"] and "@1" in ohio["sketch"] and ohio["score"] > 0.5
    assert (other["form"], other["score"]) == (None, 0)


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("output", [["docs.spacy"], ["docs", "--format=docbin"]])
def test_docbins(structparse, corpus, tmp_path, output):
    folder, target = corpus("parse"), tmp_path / output[0]
    for _ in range(2):
        structparse("parse", folder, "-o", target, *output[1:])
    files = sorted(target.iterdir()) if target.is_dir() else [target]
    docs = [doc for file in files for doc in DocBin().from_disk(file).get_docs(spacy.Vocab())]
    trees = [tree.to_brackets() for doc in docs for tree in doc._.trees]
    assert trees == structparse("parse", folder).splitlines()
    source, offset = (docs[-1].user_data[key] for key in ("source", "offset"))
    assert source.endswith("4.txt")
    assert (folder / "4.txt").read_bytes().decode("utf-8-sig")[offset:].startswith(docs[-1].text)


def test_a_page_keeps_text_as_text(structparse, tmp_path):
    text = "Type <script>alert(1)</script> & \x1b <img src=x onerror=y>."
    structparse("parse", "--lines", "-t", text, "-o", tmp_path / "page.html")
    tags, data, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), data.append
    parser.feed((tmp_path / "page.html").read_text("utf-8"))
    assert "svg" in tags and not tags & {"script", "img", "link"}
    assert text.replace("\x1b", "\\x1b") in data
    assert "--text, sentence 1" in data


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("command", TEXTS)
def test_processes_and_a_full_vocabulary_change_nothing(structparse, corpus, monkeypatch, command):
    arguments = command, corpus(command), "--format=jsonl"
    expected = structparse(*arguments)
    assert structparse(*arguments, "--processes=2") == expected
    monkeypatch.setattr(job, "MAX_NEW_STRINGS", -1)
    assert structparse(*arguments) == expected


def test_a_bad_file_is_named_and_the_others_are_done(structparse, corpus, tmp_path):
    folder = corpus("parse")
    expected = structparse("parse", folder)
    (folder / "2b.txt").write_bytes(b"Fine.\n\n" * 20_000 + b"caf\xe9")
    (folder / "2c.txt").write_bytes("Wide text.".encode("utf-16-le"))
    (folder / "2d.txt").symlink_to("nowhere")
    (folder / "loop").symlink_to(folder)
    with pytest.raises(RuntimeError) as failure:
        structparse("parse", tmp_path / "missing", folder)
    assert failure.value.output == expected
    for named in ("missing: no such", "2b.txt, line 40001: not UTF-8", "2c.txt", "2d.txt"):
        assert named in str(failure.value)


def test_a_refused_line_keeps_its_place(structparse):
    with pytest.raises(RuntimeError, match="character 3: over 1,000 punctuation") as failure:
        structparse("parse", "--lines", "-t", f"Hi\n{'(' * 50_000}\nHo")
    assert [bool(line) for line in failure.value.output.splitlines()] == [True, False, True]


def test_good_files_are_not_overwritten(structparse, corpus, tmp_path):
    folder, output = corpus("parse"), tmp_path / "out.txt"
    output.write_text("precious")
    for arguments, stdin, message in [
        ([tmp_path / "typo", "-o", output], b"", "no such file"),
        (["-o", output], b"Fine.\n\n" * 10 + b"\xff", "not UTF-8"),
        ([output, "-o", output], b"", "both input and output"),
        (["-t", "Hi", "-f", "docbin", "-o", folder], b"", "holds other files"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            structparse("parse", *arguments, stdin=stdin)
    assert output.read_text() == "precious" and len(list(folder.iterdir())) == 5


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def test_a_closed_pipe_ends_it_quietly(corpus):
    arguments = [*COMMAND, "sentences", corpus("sentences", 3000), "-j2"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().decode() == "ང་བོད་པ་ཡིན།\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal and signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_progress_shows_on_a_terminal_and_a_stopped_run_leaves_no_trace(tmp_path, name):
    import termios

    number = signal.Signals[name]
    output = tmp_path / "out.txt"
    output.write_text("precious")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    arguments = [*COMMAND, "sentences", "-o", output]
    obey = partial(signal.signal, number, signal.SIG_DFL)  # The tests may be under `nohup`.
    with subprocess.Popen(
        arguments, stdin=subprocess.PIPE, stderr=terminal, preexec_fn=obey
    ) as process:
        os.close(terminal)
        assert b"B/s" in os.read(screen, 1000)
        process.send_signal(number)
        assert process.wait() == 128 + number
    os.close(screen)
    assert list(tmp_path.iterdir()) == [output] and output.read_text() == "precious"


@pytest.mark.slow
def test_ray_stays_on_loopback_and_survives_a_killed_worker(structparse, corpus, tmp_path):
    pytest.importorskip("ray")
    arguments = ["sentences", corpus("sentences", 1500), "--format=jsonl"]
    expected, output = structparse(*arguments), tmp_path / "out"
    with (
        output.open("wb") as file,
        psutil.Popen([*COMMAND, *arguments, "--ray", "-j2"], stdout=file) as process,
    ):

        def working():
            for child in process.children(recursive=True):
                try:
                    if child.cmdline()[0].startswith("ray::Map"):
                        return child
                except psutil.Error, IndexError:
                    continue

        wait_for(lambda: output.stat().st_size)
        listening = {
            connection.laddr.ip.removeprefix("::ffff:")
            for member in [process, *process.children(recursive=True)]
            for connection in member.net_connections()
            if connection.status == psutil.CONN_LISTEN
        }
        wait_for(working).kill()
        assert output.stat().st_size < len(expected.encode())
        assert process.wait() == 0
    assert output.read_text("utf-8") == expected
    assert listening and listening <= {"127.0.0.1", "::1"}


def test_a_folder_is_read_whole_but_for_clutter(structparse, tmp_path):
    with pytest.raises(RuntimeError, match="no files found"):
        structparse("sentences", tmp_path)
    for name in ("notes.md", "license.txt", ".hidden", "Thumbs.db"):
        (tmp_path / name).write_text(name)
    assert structparse("sentences", tmp_path) == "license.txt\nnotes.md\n"


def test_a_line_over_the_sentence_limit_is_refused(structparse):
    with pytest.raises(RuntimeError, match="150,000 words, over the limit of 50,000"):
        structparse("parse", "--lines", stdin=b"the cat and " * 50_000)


def test_a_tree_too_deep_to_draw_is_skipped(structparse, monkeypatch):
    expected = structparse("parse", "--draw", "-t", "Hi.\n\nHo.")
    monkeypatch.setattr("spacy_structparse.trees.drawing.MAX_INDENT", 25)
    text = "Hi.\n\nShe said that he knew that the cat sat on the mat.\n\nHo."
    with pytest.raises(RuntimeError, match=r"character 5: .* columns deep") as failure:
        structparse("parse", "--draw", "-t", text)
    assert failure.value.output == expected


@pytest.mark.parametrize(
    ("command", "template"),
    [
        (["parse"], "{}"),
        (["forms"], "{}"),
        (["evaluate"], "{}\tanswer(state(all))"),
        (["evaluate", "--raw"], "(S (NN {}))"),
    ],
)
def test_text_that_would_stall_the_tokenizer_is_refused(structparse, tmp_path, command, template):
    (tmp_path / "data").write_text(template.format("a" + "'s" * 10_000))
    with pytest.raises(RuntimeError, match="over 1,000 punctuation marks"):
        structparse(*command, tmp_path / "data")
