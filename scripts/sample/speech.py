"""Synthesises the sample's speech with Piper and degrades it."""

import functools
import zlib
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from scipy import signal

SAMPLE_RATE = 16000
VOICE_NAMES = {"john": "john", "kristin": "kristin", "linda": "ljspeech", "norman": "norman"}
PAUSE_SECONDS = 0.3
SPEECH_RMS = 0.05
NO_SPEECH_SECONDS = 5
BACKGROUND_SNR_DB = 45
NOISE_SNR_DB = 5
TALKER_SNR_DB = 8
TELEPHONE_SNR_DB = 20
TELEPHONE_BAND_HZ = (300, 3400)
REVERBERATION_SECONDS = 0.8
DIRECT_TO_REVERBERANT_DB = -3
SECOND_TALKER_TEXT = (
    "My brother spent the whole weekend painting his garage, and then it rained on Monday "
    "and he had to start all over again with a different color."
)


@functools.cache
def load_voice(speaker: str) -> PiperVoice:
    name = VOICE_NAMES[speaker]
    model_file = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    return PiperVoice.load(
        hf_hub_download("rhasspy/piper-voices", model_file),
        hf_hub_download("rhasspy/piper-voices", f"{model_file}.json"),
    )


def scale_to_snr(samples: np.ndarray, snr_db: float) -> np.ndarray:
    """Returns `samples` at a level that is `snr_db` below SPEECH_RMS."""
    return samples * SPEECH_RMS / np.std(samples) / 10 ** (snr_db / 20)


def synthesize_speech(speaker: str, text: str) -> np.ndarray:
    voice = load_voice(speaker)
    voice_rate = voice.config.sample_rate
    pause = np.zeros(int(PAUSE_SECONDS * voice_rate))
    parts = [pause]
    for sentence in voice.synthesize(text):
        parts += [sentence.audio_float_array, pause]
    return scale_to_snr(signal.resample_poly(np.concatenate(parts), SAMPLE_RATE, voice_rate), 0)


def generate_pink_noise(rng: np.random.Generator, sample_count: int, snr_db: float) -> np.ndarray:
    """The spectrum is flat below 100 Hz, so that inaudible frequencies do not dominate the SNR."""
    frequencies = np.fft.rfftfreq(sample_count, 1 / SAMPLE_RATE)
    spectrum = np.fft.rfft(rng.normal(size=sample_count)) / np.sqrt(np.maximum(frequencies, 100))
    return scale_to_snr(np.fft.irfft(spectrum, sample_count), snr_db)


def add_reverberation(rng: np.random.Generator, speech: np.ndarray) -> np.ndarray:
    """Convolves `speech` with an impulse and a noise tail that decays by 60 dB."""
    tap_count = int(REVERBERATION_SECONDS * SAMPLE_RATE)
    response = rng.normal(size=tap_count) * np.geomspace(1, 1e-3, tap_count)
    response[0] = np.linalg.norm(response) * 10 ** (DIRECT_TO_REVERBERANT_DB / 20)
    return scale_to_snr(signal.fftconvolve(speech, response)[: len(speech)], 0)


def degrade_speech(rng: np.random.Generator, speech: np.ndarray, condition: str, speaker: str) -> np.ndarray:
    match condition:
        case "clean":
            return speech
        case "noise":
            return speech + generate_pink_noise(rng, len(speech), NOISE_SNR_DB)
        case "reverberation":
            return add_reverberation(rng, speech)
        case "talker":
            second_speaker = "kristin" if speaker == "john" else "john"
            second_speech = np.resize(synthesize_speech(second_speaker, SECOND_TALKER_TEXT), len(speech))
            return speech + scale_to_snr(second_speech, TALKER_SNR_DB)
        case "telephone":
            band_pass = signal.butter(10, TELEPHONE_BAND_HZ, "bandpass", fs=SAMPLE_RATE, output="sos")
            return signal.sosfilt(band_pass, speech + generate_pink_noise(rng, len(speech), TELEPHONE_SNR_DB))
    raise ValueError(f"Unknown condition: {condition!r}")


def write_recordings(utterances: list[dict[str, str]], audio_directory: Path) -> None:
    """Writes ID.opus for each of `utterances`."""
    onnxruntime.set_seed(0)
    audio_directory.mkdir(parents=True)
    for utterance in utterances:
        rng = np.random.default_rng(zlib.crc32(utterance["id"].encode()))
        speaker, condition = utterance["speaker"], utterance["condition"]
        if condition == "no-speech":
            samples = generate_pink_noise(rng, NO_SPEECH_SECONDS * SAMPLE_RATE, NOISE_SNR_DB)
        else:
            samples = degrade_speech(rng, synthesize_speech(speaker, utterance["text"]), condition, speaker)
        samples += generate_pink_noise(rng, len(samples), BACKGROUND_SNR_DB)
        audio_file = audio_directory / f"{utterance['id']}.opus"
        soundfile.write(audio_file, samples, SAMPLE_RATE, format="OGG", subtype="OPUS", compression_level=0.85)
