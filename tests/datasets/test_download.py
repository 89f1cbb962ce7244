import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from spacy_structparse import InputError
from spacy_structparse.datasets import download, read_sources

FILES = {"train/a.mrg": b"(A a)\n", "train/it's.mrg": b"(B b)\n", "dev/c.mrg": b"(C c)\n"}


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            if (body := server.files.get(self.path)) is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(body) + server.withheld))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files = {
        "/v1/" + path.split("/")[1].replace("'", "%27"): body for path, body in FILES.items()
    }
    server.requests = server.withheld = 0
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def corpus(server, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    lines = sorted(f"{hashlib.sha256(body).hexdigest()}  {path}\n" for path, body in FILES.items())
    (tmp_path / "sources.toml").write_text(f"""
[toy]
url = "http://127.0.0.1:{server.server_port}"
sha256 = "{hashlib.sha256("".join(lines).encode()).hexdigest()}"
files = [{{ path = "v1/{{}}.mrg", splits = {{ train = "a it's", dev = "c" }} }}]
""")
    return read_sources(tmp_path / "sources.toml")["toy"]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {f"{path.parent.parent.name}/{path.name}": path.read_bytes() for path in files}


def test_a_corpus_is_fetched_once_and_repaired_if_changed(server, corpus, tmp_path):
    output = tmp_path / "out"
    for _ in range(2):
        download(corpus, output)
        assert (contents(output), server.requests) == (FILES, 3)
    (output / "dev" / "toy" / "c.mrg").write_text("(C")
    download(corpus, output)
    assert contents(output) == FILES


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda server: server.files.update({"/v1/c.mrg": b"(C x)\n"}), "checksum mismatch"),
        (lambda server: server.files.pop("/v1/c.mrg"), r"c\.mrg: HTTP Error 404"),
        (lambda server: setattr(server, "withheld", 9), "IncompleteRead"),
        (lambda server: (server.shutdown(), server.server_close()), "could not download"),
    ],
)
def test_a_failure_is_loud_and_leaves_nothing(server, corpus, tmp_path, fault, message):
    fault(server)
    with pytest.raises(InputError, match=message):
        download(corpus, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_mirror_replaces_the_network_and_is_verified_too(server, corpus, tmp_path):
    folder = tmp_path / "mirror" / "toy" / "any"
    folder.mkdir(parents=True)
    with pytest.raises(InputError, match=r"mirror has no a\.mrg"):
        download(corpus, tmp_path / "out", tmp_path / "mirror")
    for path, body in FILES.items():
        (folder / path.split("/")[1]).write_bytes(body)
    download(corpus, tmp_path / "out", tmp_path / "mirror")
    assert (contents(tmp_path / "out"), server.requests) == (FILES, 0)
    (folder / "a.mrg").write_text("changed")
    with pytest.raises(InputError, match="checksum mismatch"):
        download(corpus, tmp_path / "other", tmp_path / "mirror")
