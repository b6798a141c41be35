import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from support import at2_text, needs_records, outside_json, run, wave

from physics import MachineError
from physics.ground.records import catalogue


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves a catalogue of one record on loopback."""
    folder, files = tmp_path / "served", {}
    folder.mkdir()
    for name in ("090", "UP"):
        (folder / name).write_text(at2_text(wave()[1], component=name))
        files[name] = hashlib.sha256((folder / name).read_bytes()).hexdigest()
    monkeypatch.setattr(catalogue, "entries", lambda: {"test": catalogue.Entry("test", "Testville", "Us", files)})
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as served:
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("QUAKERESCUE_MIRROR", f"http://127.0.0.1:{served.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served
        served.shutdown()


def go_offline(server):
    server.shutdown()
    server.server_close()


def test_a_record_is_fetched_once_and_then_works_offline(server):
    first = run("catalogue:test")
    go_offline(server)
    assert run("catalogue:TEST").summary == first.summary
    assert first.title == "Testville"
    assert first.rock.acceleration.any(axis=0).tolist() == [True, False, True]


def test_offline_it_says_so(server):
    go_offline(server)
    with pytest.raises(MachineError, match="offline"):
        run("catalogue:test")


def test_a_changed_download_is_refused_and_not_kept(server):
    Path("served/090").write_text("something else")
    with pytest.raises(MachineError, match="checksum"):
        run("catalogue:test")
    assert not [path for path in Path("cache").rglob("*") if path.is_file()]


@needs_records
def test_the_catalogue_names_the_known_sources_and_checksums():
    known = {
        f"{e['repository']}/{e['commit']}/{e['path']}": e["sha256"] for e in outside_json("records/manifest.json", [])
    }
    assert len(catalogue.entries()) == 6
    for entry in catalogue.entries().values():
        assert entry.files.items() <= known.items()
