"""`project.yml` as Weasel splits it on each system, and `run.py`."""

import importlib.util
import shutil

import pytest
import typer
from weasel.util import commands, load_project_config

from spacy_structparse.cli import app
from spacy_structparse.project import rejoin

OURS = ["python", "-m", "spacy_structparse.project"]


@pytest.fixture
def split_scripts(root, tmp_path, monkeypatch):
    shutil.copy(root / "project.yml", tmp_path)

    def split(is_windows, variables):
        monkeypatch.setattr(commands, "is_windows", is_windows)
        overrides = {f"vars.{name}": value for name, value in variables.items()}
        project = load_project_config(tmp_path, overrides=overrides)
        lines = [line for command in project["commands"] for line in command["script"]]
        return [commands.split_command(line) for line in lines]

    return split


def test_windows_gets_the_same_arguments_and_no_quotes(split_scripts):
    scripts = split_scripts(True, {})
    assert scripts == split_scripts(False, {})
    assert not [word for words in scripts for word in words if set(word) & set("\"'")]
    assert all(words[:3] == OURS for words in scripts if "<" in "".join(words))


@pytest.mark.parametrize(
    ("is_windows", "home"), [(False, "/home/Ann Lee"), (True, "C:/Users/Ann O'Neil")]
)
def test_values_with_spaces_reach_our_commands_whole(split_scripts, is_windows, home):
    names = ["mirror", "sources", "transformer.encoder", "distil.mirror", "distil.text"]
    names += [f"{part}.folder" for part in ("parser", "distil", "forms", "tibetan")]
    for part in ("parser", "transformer", "distil", "forms", "tibetan"):
        names += [f"{part}.config", f"{part}.overrides"]

    def our_arguments(value):
        scripts = split_scripts(is_windows, dict.fromkeys(names, value))
        return [rejoin(words[3:]) for words in scripts if words[:3] == OURS]

    expected = [[word.replace("HOME", home) for word in line] for line in our_arguments("HOME")]
    assert our_arguments(home) == expected
    assert home in expected[0]


@pytest.mark.parametrize("earlier_run", ["overwrite", "no-overwrite"])
def test_our_commands_know_the_scripts_options(split_scripts, earlier_run):
    known = typer.main.get_command(app).commands
    scripts = split_scripts(True, {"earlier_run": earlier_run})
    for name, *arguments in (rejoin(words[3:]) for words in scripts if words[:3] == OURS):
        options = {o for param in known[name].params for o in param.opts + param.secondary_opts}
        used = {word for word in arguments if word.startswith("--") and "." not in word}
        assert used <= options


def test_rejoin():
    words = ["<>", "<a>", "b", "<c", "d>e", "f>", "<g>"]
    assert rejoin(words) == ["", "a", "b", "c d>e f", "g"]


def test_run_py_installs_until_that_has_succeeded(root, tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("run", root / "run.py")
    spec.loader.exec_module(run := importlib.util.module_from_spec(spec))
    statuses = [0, 1]
    monkeypatch.setattr(run.venv, "create", lambda *_, **__: None)
    monkeypatch.setattr(run.subprocess, "call", lambda *_, **__: statuses.pop())
    run.ENVIRONMENT = tmp_path
    with pytest.raises(SystemExit, match="failed"):
        run.set_up()
    run.set_up()
    run.set_up()
    assert not statuses
