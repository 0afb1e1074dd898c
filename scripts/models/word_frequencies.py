# /// script
# requires-python = ">=3.15"
# dependencies = ["wordfreq", "msgpack", "brotli", "numpy"]
# ///
"""Writes media/frequencies/LANGUAGE.txt.br from wordfreq's small lists.

Each line is a Zipf frequency, to one decimal, followed by the words that have it.
LANGUAGE.bloom is a Bloom filter of the rarer words of its large list, if there is one.
"""

import gzip
import math
import re
from collections import Counter, defaultdict
from importlib.metadata import distribution
from pathlib import Path

import brotli
import msgpack
import numpy as np

DATA_DIRECTORY = Path(distribution("wordfreq").locate_file("wordfreq/data"))
OUTPUT_DIRECTORY = Path(__file__).parents[2] / "media" / "frequencies"
MAX_WORD_COUNT = 32_000
MIN_FILTER_ZIPF = 1.5
FILTER_BITS_PER_WORD = 6
# As in src/core/text/rareWordFilter.ts.
PROBE_COUNT = 4
WORD_PATTERN = re.compile(r"[^\s\d]*[^\W\d_][^\s\d]*")
# Kana, Han and Hangul.
CHARACTER_PATTERN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def read_msgpack(path: Path) -> list | dict:
    with gzip.open(path) as stream:
        return msgpack.load(stream, strict_map_key=False)


def read_frequencies(path: Path) -> Counter[str]:
    """Returns relative frequencies. After the header, bucket `index` has 10 ** (-index / 100)."""
    _, *buckets = read_msgpack(path)
    return Counter(
        {
            word: 10 ** (-index / 100)
            for index, bucket in enumerate(buckets)
            for word in bucket
            if WORD_PATTERN.fullmatch(word)
        }
    )


def count_characters(frequencies: Counter[str], language: str) -> Counter[str]:
    """Returns the frequency of each kana, Han or Hangul character over all words."""
    characters: Counter[str] = Counter()
    for word, frequency in frequencies.items():
        for character in CHARACTER_PATTERN.findall(word):
            characters[character] += frequency
    if language == "zh":
        simplified_forms = read_msgpack(DATA_DIRECTORY / "_chinese_mapping.msgpack.gz")
        for code_point, simplified in simplified_forms.items():
            if simplified in characters:
                characters[chr(code_point)] = characters[simplified]
    return characters


def create_filter(words: list[str]) -> bytes:
    """Each probe is the FNV-1a hash of the word's UTF-16 code units, seeded with the previous one."""
    bits = np.zeros(8 * math.ceil(FILTER_BITS_PER_WORD * len(words) / 8), bool)
    words_by_length = defaultdict(list)
    for word in words:
        encoded = word.encode("utf-16-le")
        words_by_length[len(encoded)].append(encoded)
    for group in words_by_length.values():
        code_units = np.frombuffer(b"".join(group), "<u2").reshape(len(group), -1)
        hashes = np.full(len(group), 0x811C9DC5, np.uint32)
        for _ in range(PROBE_COUNT):
            for column in code_units.T:
                hashes = (hashes ^ column) * np.uint32(0x01000193)
            bits[hashes % len(bits)] = True
    return np.packbits(bits, bitorder="little").tobytes()


def write_filter(language: str, listed_words: set[str]) -> None:
    path = DATA_DIRECTORY / f"large_{language}.msgpack.gz"
    # Chinese and Japanese are scored by character.
    if path.exists() and language not in {"ja", "zh"}:
        words = [
            word
            for word, frequency in read_frequencies(path).items()
            if round(9 + math.log10(frequency), 2) >= MIN_FILTER_ZIPF and word not in listed_words
        ]
        (OUTPUT_DIRECTORY / f"{language}.bloom").write_bytes(create_filter(words))


def write_table(path: Path) -> None:
    language = path.name.removeprefix("small_").split(".")[0]
    frequencies = read_frequencies(path)
    if language in {"ja", "ko", "zh"}:
        frequencies |= count_characters(frequencies, language)
    words_by_zipf = defaultdict(list)
    for word, frequency in frequencies.most_common(MAX_WORD_COUNT):
        words_by_zipf[round(9 + math.log10(frequency), 1)].append(word)
    text = "\n".join(f"{zipf} {' '.join(sorted(words))}" for zipf, words in words_by_zipf.items())
    (OUTPUT_DIRECTORY / f"{language}.txt.br").write_bytes(brotli.compress(text.encode()))
    write_filter(language, {word for words in words_by_zipf.values() for word in words})


if __name__ == "__main__":
    for list_path in sorted(DATA_DIRECTORY.glob("small_*.msgpack.gz")):
        write_table(list_path)
