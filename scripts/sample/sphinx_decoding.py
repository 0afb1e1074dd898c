"""Decodes the sample with Debian's pocketsphinx and pocketsphinx-en-us."""

import math
import re
import subprocess
import tempfile
from pathlib import Path

import soundfile

MODEL_DIRECTORY = Path("/usr/share/pocketsphinx/model/en-us")
DICTIONARY_FILE = MODEL_DIRECTORY / "cmudict-en-us.dict"
NBEST_LENGTH = 10
# PocketSphinx's scores are logarithms to base 1.0001, shifted right by ten bits.
NATS_PER_SCORE = math.log(1.0001) * 1024
# The scale that PocketSphinx uses for word posteriors (-ascale).
POSTERIOR_SCALE = 1 / 20


def strip_variant_suffix(word: str) -> str:
    """The dictionary spells a second pronunciation `word(2)`."""
    return re.sub(r"\(\d+\)$", "", word)


def read_ctm(ctm_file: Path, utterance_ids: list[str]) -> list[str]:
    """An utterance without words gets NIST's null word, so that it does not count as missing."""
    lines_by_id: dict[str, list[str]] = {utterance_id: [] for utterance_id in utterance_ids}
    for line in ctm_file.read_text().splitlines():
        utterance_id, _, start, duration, word, posterior = line.split()
        fields = f"{start} {duration} {strip_variant_suffix(word)} {min(1, float(posterior)):.3f}"
        lines_by_id[utterance_id].append(fields)
    return [
        f"{utterance_id} 1 {fields}"
        for utterance_id, lines in lines_by_id.items()
        for fields in lines or ["0.00 0.00 @"]
    ]


def read_nbest(nbest_file: Path) -> list[tuple[str, float]]:
    """Returns the best distinct texts with their scores. Paths that differ only in timing share a text."""
    best_scores: dict[str, float] = {}
    for line in nbest_file.read_text().splitlines():
        *words, score = line.split()
        text = " ".join(word for word in words if word != "(null)")
        scaled_score = int(score) * NATS_PER_SCORE * POSTERIOR_SCALE
        best_scores[text] = max(scaled_score, best_scores.get(text, -math.inf))
    return sorted(best_scores.items(), key=lambda entry: -entry[1])[:NBEST_LENGTH]


def decode_with_sphinx(audio_files: list[Path]) -> dict[str, list[str]]:
    """Returns the lines of each output file by its extension."""
    utterance_ids = [audio_file.stem for audio_file in audio_files]
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        (directory / "ids").write_text("\n".join(utterance_ids) + "\n")
        for audio_file in audio_files:
            soundfile.write(directory / f"{audio_file.stem}.wav", *soundfile.read(audio_file))
        command = f"""pocketsphinx_batch -hmm {MODEL_DIRECTORY}/en-us -lm {MODEL_DIRECTORY}/en-us.lm.bin
            -dict {DICTIONARY_FILE} -ctl ids -adcin yes -adchdr 44 -cepdir . -cepext .wav -remove_silence no
            -maxhmmpf 5000 -ctm best.ctm -nbest 200 -nbestdir . -logfn log"""
        subprocess.run(command.split(), cwd=directory, check=True)

        outputs = {"ctm": read_ctm(directory / "best.ctm", utterance_ids), "nbest.txt": [], "nbest.score": []}
        for utterance_id in utterance_ids:
            for rank, (text, score) in enumerate(read_nbest(directory / f"{utterance_id}.hyp"), 1):
                outputs["nbest.txt"].append(f"{utterance_id}-{rank} {text}".rstrip())
                outputs["nbest.score"].append(f"{utterance_id}-{rank} {score:.3f}")
    return outputs
