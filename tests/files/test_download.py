import hashlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from isopach.errors import InputError
from isopach.study.settings import Source

CONTENT = b"x,y,z\n1,2,3\n"
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def url(tmp_path, monkeypatch):
    """The address of a file on a server of our own."""
    (tmp_path / "served").mkdir()
    (tmp_path / "served" / "my tops.csv").write_bytes(CONTENT)
    monkeypatch.delenv("ISOPACH_DATA", raising=False)
    monkeypatch.setenv("ISOPACH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/my%20tops.csv"
        server.shutdown()


def test_a_download_is_cached_under_its_own_name(url, tmp_path):
    source = Source(url=url, sha256=CHECKSUM.upper())
    assert source.local().name == "my tops.csv"
    (tmp_path / "served" / "my tops.csv").unlink()
    assert source.local().read_bytes() == CONTENT


def test_a_damaged_copy_is_fetched_again(url):
    source = Source(url=url, sha256=CHECKSUM)
    source.local().write_bytes(b"x,y")
    assert source.local().read_bytes() == CONTENT


def test_a_wrong_checksum_is_refused_and_nothing_is_kept(url, tmp_path):
    with pytest.raises(InputError, match="SHA-256"):
        Source(url=url, sha256="0" * 64).local()
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_file_that_is_not_served_may_come_from_the_data_folder(url, tmp_path, monkeypatch):
    source = Source(url=url.replace("my%20", "gone/my%20"), sha256=CHECKSUM)
    with pytest.raises(InputError, match="could not be downloaded"):
        source.local()
    monkeypatch.setenv("ISOPACH_DATA", str(tmp_path))
    assert source.local() == tmp_path / "served" / "my tops.csv"
