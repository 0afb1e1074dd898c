"""Regenerates media/sample, except its README, with `npm run sample`.

Needs the packages in requirements.txt, and Debian's pocketsphinx and pocketsphinx-en-us.
Downloads the voices and the other recognisers from Hugging Face.
"""

import csv
import json
import re
import shutil
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from moonshine_decoding import decode_with_moonshine
from speech import write_recordings
from sphinx_decoding import decode_with_sphinx
from whisper_decoding import decode_with_whisper

SCRIPT_DIRECTORY = Path(__file__).resolve().parent
SAMPLE_DIRECTORY = SCRIPT_DIRECTORY.parents[1] / "media" / "sample"
WHISPER_MODEL = "whisper-base"


def write_lines(name: str, lines: Iterable[str]) -> None:
    (SAMPLE_DIRECTORY / name).write_text("".join(f"{line.rstrip()}\n" for line in lines))


def read_utterances() -> list[dict[str, str]]:
    with open(SCRIPT_DIRECTORY / "utterances.tsv", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def write_reference_and_metadata(utterances: list[dict[str, str]]) -> None:
    write_lines("ref.txt", (f"{row['id']} {row['text']}" for row in utterances))
    write_lines("utt2spk", (f"{row['id']} {row['speaker'] or 'none'}" for row in utterances))
    conditions = [f"{row['id']}\t{row['condition']}" for row in utterances]
    write_lines("conditions.tsv", ["utt\tcondition", *conditions])


def format_whisper_result(result: dict) -> str:
    """Returns indented JSON with one line for each word."""
    text = json.dumps(result, indent=2, ensure_ascii=False)
    return re.sub(r'\{\s+"word":[^}]*\}', lambda match: re.sub(r"\n *", " ", match[0]), text)


def write_whisper_results(model_name: str, results: dict[str, dict]) -> None:
    shutil.rmtree(SAMPLE_DIRECTORY / model_name, ignore_errors=True)
    (SAMPLE_DIRECTORY / model_name).mkdir()
    for utterance_id, result in results.items():
        write_lines(f"{model_name}/{utterance_id}.json", [format_whisper_result(result)])


def main() -> None:
    utterances = read_utterances()
    audio_directory = SAMPLE_DIRECTORY / "audio"
    shutil.rmtree(audio_directory, ignore_errors=True)
    write_recordings(utterances, audio_directory)
    write_reference_and_metadata(utterances)

    audio_files = sorted(audio_directory.iterdir())
    with ProcessPoolExecutor() as executor:
        whisper_job = executor.submit(decode_with_whisper, WHISPER_MODEL, audio_files)
        moonshine_job = executor.submit(decode_with_moonshine, audio_files)
        sphinx_job = executor.submit(decode_with_sphinx, audio_files)
    write_whisper_results(WHISPER_MODEL, whisper_job.result())
    write_lines("moonshine.txt", map(" ".join, moonshine_job.result().items()))
    for extension, lines in sphinx_job.result().items():
        write_lines(f"pocketsphinx.{extension}", lines)


if __name__ == "__main__":
    main()
