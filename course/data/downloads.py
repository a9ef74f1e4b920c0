"""The data sets that are too large, or not ours, to bundle. They are fetched only when asked for.

BAYESLAB_DATA_CACHE moves the cache. BAYESLAB_DATA_URL names a mirror that has all the files.
"""

import gzip
import os
import zlib
from pathlib import Path

import numpy as np
import pandas as pd

from course.data.errors import Unavailable
from course.data.tables import read_table

Folder = str | os.PathLike[str] | None

MNIST_URL = "https://ossci-datasets.s3.amazonaws.com/mnist"
FEATURES1_URL = (
    "https://raw.githubusercontent.com/stefanluedtke/WS19AI2Exercises/"
    "ee9af2abdbaa7d425ca4ee268eeaf21ddb4abe38"
)
MNIST = {
    "train-images-idx3-ubyte.gz": (
        "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609"
    ),
    "train-labels-idx1-ubyte.gz": (
        "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c"
    ),
    "t10k-images-idx3-ubyte.gz": "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6",
    "t10k-labels-idx1-ubyte.gz": "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6",
}
FEATURES1 = {"features1.arff": "0bed7fcb56c092fbc014be29a20087788b8c78c69ab324b3eb4bfe37856b048a"}
TIMEOUT = (3, 30)  # Seconds to connect, and to wait for more. Some firewalls never answer.


def mnist(folder: Folder = None) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """All of MNIST: train images (60000, 28, 28), their labels, test images and their labels.

    Downloads 11 MB once, or reads the four IDX files, gzipped or not, from `folder`. Pixels are
    uint8, from 0 to 255. By LeCun, Cortes and Burges; CC BY-SA 3.0.
    """
    train, train_labels, test, test_labels = _files("mnist", MNIST_URL, MNIST, folder)
    return *_digits(train, train_labels), *_digits(test, test_labels)


def features1(folder: Folder = None) -> pd.DataFrame:
    """354 sensor windows: 12 features, and `class` (8 activities). By S. Lüdtke; MIT licence.

    Downloads features1.arff once, or reads it from `folder`. `GyrZ_mean` and `GyrZ_variance`
    give the class away, so leave them out of any honest accuracy figure.
    """
    return read_table(*_files("features1", FEATURES1_URL, FEATURES1, folder))


def _files(call: str, url: str, checksums: dict[str, str], folder: Folder) -> list[Path]:
    url = (os.environ.get("BAYESLAB_DATA_URL") or url).rstrip("/")
    try:
        if folder is not None:
            return [_find(Path(folder).expanduser(), name) for name in checksums]
        return [_fetch(url, name, checksum) for name, checksum in checksums.items()]
    except Unavailable as error:
        raise Unavailable(
            f"{error}\nPut {', '.join(checksums)} from {url}/ in a folder, "
            f'and call {call}(folder="that folder").'
        ) from None


def _find(folder: Path, name: str) -> Path:
    # Browsers unpack downloads, and some unpackers turn the last hyphen but one into a dot.
    unpacked = name.removesuffix(".gz")
    for spelling in (name, unpacked, unpacked.replace("-idx", ".idx")):
        if (folder / spelling).is_file():
            return folder / spelling
    raise Unavailable(f"There is no {name} in {folder.resolve()}.")


def _fetch(url: str, name: str, checksum: str) -> Path:
    import pooch
    import requests

    cache = os.environ.get("BAYESLAB_DATA_CACHE") or pooch.os_cache("bayeslab")
    store = pooch.create(cache, f"{url}/", registry={name: f"sha256:{checksum}"})
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT)
    try:
        return Path(store.fetch(name, downloader=downloader))
    except requests.HTTPError as error:
        cause = f"the server said {error}"
    except requests.RequestException:
        cause = "the server did not answer. Are you online?"
    except ValueError:
        cause = "what arrived has the wrong checksum. Does the network want you to log in?"
    except OSError as error:
        cause = f"{cache} cannot be written ({error.strerror}). Set BAYESLAB_DATA_CACHE."
    raise Unavailable(f"Could not download {name}: {cause}")


def _digits(images_file: Path, labels_file: Path) -> tuple[np.ndarray, np.ndarray]:
    images, labels = _read_idx(images_file, (28, 28)), _read_idx(labels_file, ())
    if len(images) != len(labels):
        raise Unavailable(f"{images_file} and {labels_file.name} differ in length.")
    return images, labels.astype(np.int64)


def _read_idx(file: Path, shape: tuple[int, ...]) -> np.ndarray:
    """IDX is a four-byte mark, the length of each axis, and then one byte for each value."""
    try:
        data = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        lengths = np.frombuffer(data, ">u4", count=1 + len(shape), offset=4)
        values = np.frombuffer(data, np.uint8, offset=4 + lengths.nbytes)
        return values.reshape(int(lengths[0]), *shape).copy()
    except (OSError, EOFError, ValueError, zlib.error):
        raise Unavailable(f"{file} is damaged, or not from MNIST. Download it again.") from None
