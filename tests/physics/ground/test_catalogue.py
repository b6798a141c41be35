import errno
import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from support import at2_text, needs_records, outside_json, run, wave

from physics import MachineError, read_record
from physics.ground.records import catalogue


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked += 1
        self.send_error(self.server.faults.pop()) if self.server.faults else super().do_GET()


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves a catalogue of one record on loopback."""
    folder, files = tmp_path / "served", {}
    folder.mkdir()
    for name in ("090", "UP"):
        (folder / name).write_text(at2_text(wave()[1], component=name))
        files[name] = hashlib.sha256((folder / name).read_bytes()).hexdigest()
    monkeypatch.setattr(catalogue, "entries", lambda: {"test": catalogue.Entry("test", "Testville", "Us", files)})
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as served:
        served.asked, served.faults = 0, []
        monkeypatch.setattr(catalogue, "_PAUSES", (0, 0))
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
    assert first.response.rock.acceleration.any(axis=0).tolist() == [True, False, True]


def test_offline_it_says_so(server):
    go_offline(server)
    with pytest.raises(MachineError, match="offline"):
        run("catalogue:test")


def test_a_changed_download_is_refused_and_not_kept(server):
    Path("served/090").write_text("something else")
    with pytest.raises(MachineError, match="checksum"):
        run("catalogue:test")
    assert not [path for path in Path("cache").rglob("*") if path.is_file()]


def test_a_passing_fault_is_tried_again_and_a_lasting_one_is_named(server):
    server.faults = [503] * 3
    with pytest.raises(MachineError, match="answered error 503"):
        read_record("catalogue:test")
    server.faults = [503, 429]
    assert [Path(file).name for file in read_record("catalogue:test").files] == ["090", "UP"]
    assert server.asked == 3 + 4


def test_a_file_that_the_server_lacks_is_not_blamed_on_the_network(server):
    Path("served/090").unlink()
    with pytest.raises(MachineError, match=r"does not have Testville \(error 404\); .*QUAKERESCUE_MIRROR"):
        read_record("catalogue:test")
    assert server.asked == 1


@pytest.mark.parametrize("mirror", ["records", "none:", "http://"])
def test_a_mirror_that_is_no_address_is_named(server, monkeypatch, mirror):
    monkeypatch.setenv("QUAKERESCUE_MIRROR", mirror)
    with pytest.raises(MachineError, match=r"is not a web address.*QUAKERESCUE_MIRROR"):
        read_record("catalogue:test")


def test_a_cache_that_is_full_or_is_a_file_is_named(server, monkeypatch):
    def full(*_arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("pooch.HTTPDownloader.__call__", full)
        with pytest.raises(MachineError, match=r"disk of .* is full; .*QUAKERESCUE_CACHE"):
            read_record("catalogue:test")
    monkeypatch.setenv("QUAKERESCUE_CACHE", "served/090")
    with pytest.raises(MachineError, match="cannot be written to"):
        read_record("catalogue:test")


@needs_records
def test_the_catalogue_names_the_known_sources_and_checksums():
    known = {
        f"{e['repository']}/{e['commit']}/{e['path']}": e["sha256"] for e in outside_json("records/manifest.json", [])
    }
    assert len(catalogue.entries()) == 6
    for entry in catalogue.entries().values():
        assert entry.files.items() <= known.items()
