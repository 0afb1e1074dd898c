"""Decodes the sample with Whisper."""

import tempfile
from pathlib import Path

import soundfile
from faster_whisper import WhisperModel
from faster_whisper.transcribe import Segment

from whisper_model import convert_model


def format_segment(index: int, segment: Segment) -> dict:
    return {
        "id": index,
        "start": round(segment.start, 2),
        "end": round(segment.end, 2),
        "text": segment.text,
        "temperature": segment.temperature,
        "avg_logprob": round(segment.avg_logprob, 4),
        "compression_ratio": round(segment.compression_ratio, 3),
        "no_speech_prob": round(segment.no_speech_prob, 4),
        "words": [
            {
                "word": word.word,
                "start": round(word.start, 2),
                "end": round(word.end, 2),
                "probability": round(word.probability, 4),
            }
            for word in segment.words
        ],
    }


def transcribe_file(model: WhisperModel, audio_file: Path) -> dict:
    """Returns the result in the layout of Whisper's JSON output."""
    samples, _ = soundfile.read(audio_file, dtype="float32")
    segments, _ = model.transcribe(samples, language="en", beam_size=1, temperature=0, word_timestamps=True)
    records = [format_segment(index, segment) for index, segment in enumerate(segments)]
    return {"text": "".join(record["text"] for record in records), "segments": records, "language": "en"}


def decode_with_whisper(model_name: str, audio_files: list[Path]) -> dict[str, dict]:
    """Returns each utterance's result by its id."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        model_directory = Path(temporary_directory, model_name)
        convert_model(model_name, model_directory)
        model = WhisperModel(str(model_directory), device="cpu", compute_type="int8", cpu_threads=1)
    return {audio_file.stem: transcribe_file(model, audio_file) for audio_file in audio_files}
