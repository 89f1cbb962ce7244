"""The default config, briefly trained on 300 home commands of our own."""

import random
import shutil

import pytest
import spacy
from spacy.training.initialize import init_nlp
from spacy.util import load_config, load_config_from_str

from spacy_structparse import InputError, make_example
from spacy_structparse.cli import app
from spacy_structparse.neural.bert import EncoderNotFoundError, read_pieces
from spacy_structparse.semantics.training.english import spell_number

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
DEVICES = ["fan", "heater", "lamp", "radio", "oven", "kettle"]
GROCERIES = ["milk", "eggs", "bread", "jam", "tea", "rice", "oats", "salt", "olive oil", "beans"]
NAMES = ["Ola", "Kesi", "Tam", "Ada", "Ravi Das", "Ines"]
NOTES = ["I am late", "dinner is ready", "the train was slow", "we are at the park", "it works"]


def command(rng):
    device, minutes, name, note = map(rng.choice, [DEVICES, [5, 10, 15, 26, 40], NAMES, NOTES])
    *firsts, last = items = rng.sample(GROCERIES, rng.randint(1, 3))
    listed = f"{', '.join(firsts)} and {last}" if firsts else last
    texts, form = rng.choice(
        [
            (["start the {}", "turn on the {}", "switch the {} on"], f"start(device={device!r})"),
            (["stop the {}", "turn off the {}", "switch the {} off"], f"stop(device={device!r})"),
            ([f"wake me in {minutes} minutes", f"{minutes} minute timer"], f"wake({minutes=})"),
            ([f"we need {listed}", f"add {listed} to the list"], f"buy({items=})"),
            (
                [f'tell {name} "{note}"', f'text {name} "{note}"'],
                f"tell(to={name!r}, text={note!r})",
            ),
        ]
    )
    return rng.choice(texts).format(device), form


@pytest.fixture(scope="module")
def home(root):
    """Downloads all-MiniLM-L6-v2."""
    try:
        read_pieces(MINILM, 384)
    except EncoderNotFoundError as error:
        pytest.skip(str(error))
    spacy.util.fix_random_seed(0)
    steps, rng = 200, random.Random(0)
    config = load_config(root / "configs/sketch_semparser.cfg", {"training.max_steps": steps})
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    examples = [make_example(nlp, *command(rng)) for _ in range(300)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(steps):
        nlp.update(rng.sample(examples, 24), sgd=optimizer, drop=config["training"]["dropout"])
        optimizer.step_schedules()
    return nlp


@pytest.mark.slow
class TestHomeCommands:
    def test_the_public_names(self, home):
        doc = home("wake me in six minutes")
        assert doc._.logical_form == "wake(minutes=6)"
        assert doc._.logical_form_data == {"name": "wake", "arguments": {"minutes": 6}}
        assert [(s.text, s.label_) for s in doc._.logical_form_spans] == [("six", "minutes")]

    def test_numbers_in_words_after_training_on_digits(self, home):
        docs = home.pipe(f"wake me in {spell_number(n)} minutes" for n in range(2, 100))
        assert [doc._.logical_form for doc in docs] == [f"wake(minutes={n})" for n in range(2, 100)]

    @pytest.mark.parametrize(
        ("text", "form"),
        [
            ("hi, start the fan please", "start(device='fan')"),
            ("Hey there stop the heater, thanks!", "stop(device='heater')"),
            ("swich the lamp on", "start(device='lamp')"),
            ("shut off the oven", "stop(device='oven')"),
            ("start the dishwasher", "start(device='dishwasher')"),
            (
                "we need jam, tea, rice, oats and salt",
                "buy(items=['jam', 'tea', 'rice', 'oats', 'salt'])",
            ),
            (
                'tell Nia "the meeting moved to the small room"',
                "tell(to='Nia', text='the meeting moved to the small room')",
            ),
        ],
    )
    def test_what_training_never_had(self, home, text, form):
        assert home(text)._.logical_form == form

    @pytest.mark.parametrize(
        "text",
        [
            "start the fan and stop the heater",
            "start the fan and the heater",
            "don't start the fan",
            "start the fan tomorrow at six",
            "start the fan if it gets warm",
            "stop the radio unless Ada is listening",
        ],
    )
    def test_what_the_form_leaves_out_sinks_its_score(self, home, text):
        assert home(text)._.logical_form_score < 0.5 < home("start the fan")._.logical_form_score

    @pytest.mark.parametrize("text", ["Who painted the Mona Lisa?", "how tall is a giraffe"])
    def test_outside_the_domain(self, home, text):
        assert home(text)._.logical_form is None


def start(root, folder, overrides):
    (folder / "a.tsv").write_text("call Ola\tcall(who='Ola')\nsing\tNone\n")
    paths = {"paths.train": str(folder / "a.tsv"), "paths.dev": str(folder / "a.tsv")}
    return init_nlp(load_config(root / "configs/sketch_semparser.cfg", paths | overrides))


def test_a_trained_pipeline_needs_no_encoder_and_takes_on_new_labels(root, tiny_encoder, tmp_path):
    encoder = shutil.copytree(tiny_encoder["paths.encoder"], tmp_path / "encoder")
    nlp = start(root, tmp_path, tiny_encoder | {"paths.encoder": str(encoder)})
    nlp.get_pipe("sketch_semparser").min_domain = 0
    nlp.update([make_example(nlp, "hum", None)])
    nlp.update([make_example(nlp, "wait 5", "wait(minutes=5)")])
    nlp.to_disk(tmp_path / "model")
    shutil.rmtree(encoder)
    loaded = spacy.load(tmp_path / "model", config={"components.sketch_semparser.min_domain": 0})
    assert "wait" in loaded.pipe_labels["sketch_semparser"]
    assert loaded("call Ada")._.logical_forms == nlp("call Ada")._.logical_forms != []


def test_a_failed_download_names_the_config_that_needs_none(root, tmp_path, monkeypatch):
    def fail(name, file):
        raise ConnectionError("no network")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    with pytest.raises(InputError, match=r"no network\. .*sketch_semparser_scratch"):
        start(root, tmp_path, {})


def test_an_encoder_in_the_cache_needs_no_network(root, tmp_path, tiny_encoder, monkeypatch):
    model, commit = tmp_path / "cache/models--some--encoder", "0" * 40
    shutil.copytree(tiny_encoder["paths.encoder"], model / "snapshots" / commit)
    (model / "refs").mkdir()
    (model / "refs/main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    nlp = start(root, tmp_path, tiny_encoder | {"paths.encoder": "some/encoder"})
    assert "call" in nlp.pipe_labels["sketch_semparser"]


@pytest.mark.parametrize(("lang", "encoder"), [("en", "PieceEncoder"), ("de", "SpellingEmbed")])
def test_another_language_gets_the_config_from_scratch(capsys, lang, encoder):
    app(["config", "sketch_semparser", "--lang", lang], standalone_mode=False)
    model = load_config_from_str(capsys.readouterr().out)["components"]["sketch_semparser"]["model"]
    assert encoder in model["tok2vec"]["@architectures"]
