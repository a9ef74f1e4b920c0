"""Downloads come only from a server on the loopback address that the test starts."""

import gzip
import hashlib
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from course.data import Unavailable, downloads, features1, mnist
from tests.shared_data import shared_file

ARFF = b"@relation sample\n@attribute x numeric\n@attribute class {a,b}\n@data\n1.5,a\n2,b\n"


@pytest.fixture(autouse=True)
def served(tmp_path, monkeypatch):
    """The folder that the server offers."""
    folder = tmp_path / "served"
    folder.mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("BAYESLAB_DATA_URL", f"http://127.0.0.1:{http.server_port}")
        monkeypatch.setenv("BAYESLAB_DATA_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield folder
        http.shutdown()


def write_sample_mnist(folder):
    for name in downloads.MNIST:
        shape = (3, 28, 28) if "images" in name else (3,)
        head = bytes([0, 0, 8, len(shape)]) + np.array(shape, ">u4").tobytes()
        (folder / name.removesuffix(".gz")).write_bytes(head + np.full(shape, 7, "u1").tobytes())


def test_a_file_is_downloaded_once_with_a_progress_bar(served, monkeypatch, capsys):
    monkeypatch.setitem(downloads.FEATURES1, "features1.arff", hashlib.sha256(ARFF).hexdigest())
    (served / "features1.arff").write_bytes(ARFF)
    assert list(features1()["x"]) == [1.5, 2]
    assert "100%" in capsys.readouterr().err
    (served / "features1.arff").unlink()
    assert list(features1()["class"]) == ["a", "b"]


def test_the_pinned_checksums_are_those_of_the_real_files(served):
    for name in ["features1.arff", *(f"mnist/{name}" for name in downloads.MNIST)]:
        (served / name.split("/")[-1]).write_bytes(shared_file(name).read_bytes())
    train, train_labels, test, test_labels = mnist()
    assert (train.shape, test.shape, train.dtype) == ((60000, 28, 28), (10000, 28, 28), np.uint8)
    assert (list(train_labels[:3]), list(test_labels[:3])) == ([5, 0, 4], [7, 2, 1])
    assert features1().shape == (354, 13)


def test_a_file_with_the_wrong_checksum_is_not_kept(served, tmp_path):
    (served / "features1.arff").write_bytes(ARFF)
    with pytest.raises(Unavailable, match="checksum"):
        features1()
    assert not list((tmp_path / "cache").iterdir())


def test_a_file_that_the_server_lacks():
    with pytest.raises(Unavailable, match="404"):
        features1()


def test_offline_a_notebook_shows_what_to_do_and_no_traceback(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # Ours, but not listening.
        monkeypatch.setenv("BAYESLAB_DATA_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(Unavailable, match=r"(?s)online.*mnist\(folder=") as caught:
            mnist()
    assert caught.value._render_traceback_() == [str(caught.value)]


def test_a_folder_may_hold_the_files_packed_or_unpacked(tmp_path):
    write_sample_mnist(tmp_path)
    labels = tmp_path / "t10k-labels-idx1-ubyte"
    labels.with_suffix(".gz").write_bytes(gzip.compress(labels.read_bytes()))
    labels.unlink()
    (tmp_path / "t10k-images-idx3-ubyte").rename(tmp_path / "t10k-images.idx3-ubyte")
    assert [part.shape for part in mnist(tmp_path)] == [(3, 28, 28), (3,)] * 2


def test_a_folder_with_a_missing_or_damaged_file(tmp_path):
    with pytest.raises(Unavailable, match="There is no train-images"):
        mnist(tmp_path)
    write_sample_mnist(tmp_path)
    images = tmp_path / "train-images-idx3-ubyte"
    images.write_bytes(images.read_bytes()[:-1])
    with pytest.raises(Unavailable, match="damaged"):
        mnist(tmp_path)
