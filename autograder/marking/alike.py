"""An order in which each answer is followed by the one most like it."""

import re
from collections import Counter

import numpy as np
from scipy import sparse

MAX_WORDS = 1000


def alike_order(texts: list[str]) -> list[int]:
    """By the cosine of their TF-IDF weights, starting from the most typical."""
    if not texts:
        return []
    weights = _weights(texts)
    by_word = weights.T.tocsr()
    is_left = np.ones(len(texts), bool)
    likeness = weights @ np.asarray(weights.sum(axis=0)).ravel()
    order = []
    for _ in texts:
        order.append(place := int(np.where(is_left, likeness, -1).argmax()))
        is_left[place] = False
        likeness = (weights[[place]] @ by_word).toarray().ravel()
    return order


def _weights(texts: list[str]) -> sparse.csr_array:
    """A row of length 1 for each text."""
    bags = [dict.fromkeys(re.findall(r"\w+", text.casefold())[:MAX_WORDS]) for text in texts]
    counts = Counter(word for bag in bags for word in bag)
    places = {word: place for place, word in enumerate(counts)}
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    columns = np.array([places[word] for bag in bags for word in bag], int)
    rarity = np.log1p(len(texts) / np.array(list(counts.values()), float))[columns]
    lengths = np.sqrt(np.bincount(rows, rarity**2, len(bags)))
    shape = len(bags), len(places) + 1
    return sparse.csr_array((rarity / lengths[rows], (rows, columns)), shape)
