"""Labelled training clips: speech under random mixtures of conditions, levels and codecs."""

import csv
import subprocess
import zlib
from pathlib import Path

import numpy as np
import soundfile
from scipy import ndimage, signal
from synthesis import (
    SAMPLE_RATE,
    compute_rms,
    create_colored_noise,
    equalize,
    synthesize_music,
    synthesize_noise,
    synthesize_room,
)

OUTPUTS = [
    *["noise", "music", "overlappingSpeech", "reverberation", "lowBandwidth", "clipping"],
    *["packetLoss", "fastSpeech", "noSpeech", "speech"],
]
STEP_LENGTH = 1280
STEP_COUNT = 160
CLIP_LENGTH = STEP_COUNT * STEP_LENGTH
RAW_FORMAT = ["-f", "f32le", "-ac", "1", "-ar", str(SAMPLE_RATE)]
# The encoder's options and the container of each codec.
CODECS = [
    (["-c:a", "libmp3lame", "-b:a", "24k", "-compression_level", "9"], "mp3"),
    (["-c:a", "libopus", "-b:a", "12k", "-compression_level", "0"], "ogg"),
    (["-c:a", "libgsm", "-ar", "8000"], "gsm"),
    (["-c:a", "pcm_mulaw", "-ar", "8000"], "au"),
]
SLOW_TEMPOS = [0.85, 0.95, 1.08]
FAST_TEMPOS = [1.4, 1.5, 1.6, 1.75, 1.9]
STRETCH_BATCH_SIZE = 16
HELD_OUT_SOURCES = ("hungarian", "morning_coffee", "helicopter", "fire", "rooster", "genesis")


def run_ffmpeg(arguments, data=None):
    command = ["ffmpeg", "-v", "error", *arguments, "-"]
    return subprocess.run(command, input=data, check=True, capture_output=True).stdout


def read_audio(path):
    if path.suffix == ".opus":
        return soundfile.read(path, dtype="float32")[0]
    return np.frombuffer(run_ffmpeg(["-i", str(path), *RAW_FORMAT]), np.float32)


def is_held_out_speaker(speaker):
    return zlib.crc32(speaker.encode()) % 5 == 0


class Sources:
    """The speech and sounds of `causes/train` on one side of the split by speaker and source."""

    def __init__(self, part: Path, music_directory: Path, is_held_out: bool):
        with open(part / "conditions.tsv", encoding="utf-8") as table:
            rows = [row for row in csv.DictReader(table, delimiter="\t") if row["condition"] == "clean"]
        rows = [row for row in rows if is_held_out_speaker(row["speaker"]) == is_held_out]
        self.speakers = [row["speaker"] for row in rows]
        self.speech = [read_audio(part / "clean" / f"{row['recording']}.opus") for row in rows]
        weights = np.array([self.speakers.count(speaker) ** -0.5 for speaker in self.speakers])
        self.weights = weights / weights.sum()
        self.stretched = {}

        def read_sounds(paths):
            is_listed = lambda path: any(name in path.name for name in HELD_OUT_SOURCES)
            return [read_audio(path) for path in sorted(paths) if is_listed(path) == is_held_out]

        self.noises = read_sounds(part.glob("sounds/noise-*"))
        self.music = read_sounds([*part.glob("sounds/music-*"), *music_directory.glob("*.g722")])
        self.rooms = [room[np.abs(room).argmax() :] for room in read_sounds(part.glob("sounds/reverb-*"))]

    def choose_speech(self, rng, excluded_speaker=None):
        while True:
            index = rng.choice(len(self.speech), p=self.weights)
            if self.speakers[index] != excluded_speaker:
                return self.speakers[index], self.speech[index]

    def choose_stretched_speech(self, rng, tempo):
        """Stretches several recordings at once, because starting ffmpeg takes longer than that."""
        if not self.stretched.get(tempo):
            speakers, recordings = zip(*[self.choose_speech(rng) for _ in range(STRETCH_BATCH_SIZE)])
            arguments = [*RAW_FORMAT, "-i", "-", "-af", f"atempo={tempo}", *RAW_FORMAT]
            joined = np.frombuffer(run_ffmpeg(arguments, np.concatenate(recordings).tobytes()), np.float32)
            ends = np.cumsum([len(recording) / tempo for recording in recordings]).astype(int)
            self.stretched[tempo] = list(zip(speakers, np.split(joined, ends)))
        return self.stretched[tempo].pop()


def take_excerpt(rng, samples, length=CLIP_LENGTH, speed=1.0):
    """Loops `samples` from a random offset. `speed` changes both pitch and tempo."""
    numerator = round(20 * speed)
    start = rng.integers(len(samples))
    excerpt = samples.take(np.arange(start, start + length * numerator // 20 + 20), mode="wrap")
    return signal.resample_poly(excerpt, 20, numerator)[:length].astype(np.float32)


def detect_speech(clean):
    """Speech activity for each step of a clean clip. Pauses of up to 0.24 s count as speech."""
    filtered = signal.lfilter([1, -0.9], [1], clean)
    decibels = 10 * np.log10(np.mean(filtered.reshape(STEP_COUNT, -1) ** 2, axis=1) + 1e-12)
    floor, peak = np.percentile(decibels, [8, 95])
    is_active = decibels > np.clip(floor + 9, peak - 30, peak - 14)
    is_active = ndimage.binary_closing(np.pad(is_active, 4, mode="edge"), np.ones(4))
    return ndimage.binary_opening(is_active, np.ones(2))[4:-4]


def choose_steps(rng):
    """All steps of a clip, or a range of at least 2 s."""
    if rng.random() < 0.45:
        return slice(0, STEP_COUNT)
    length = rng.integers(25, 140)
    start = rng.integers(-20, STEP_COUNT - length + 20)
    return slice(max(0, start), min(STEP_COUNT, start + length))


def to_samples(steps):
    return slice(steps.start * STEP_LENGTH, steps.stop * STEP_LENGTH)


class Clip:
    """One training clip. Labels between 0 and 1 mark a condition that is too mild to be certain."""

    def __init__(self, rng, sources):
        self.rng = rng
        self.sources = sources
        self.labels = {name: np.zeros(STEP_COUNT, np.float32) for name in OUTPUTS}
        self.create_speech()
        has_condition = lambda probability: rng.random() < probability
        if has_condition(0.2):
            self.remove_speech()
        if has_condition(0.22) and self.labels["speech"].any():
            self.add_talker()
        if has_condition(0.22):
            self.add_reverberation()
        is_empty = not self.labels["speech"].any()
        if has_condition(0.6 if is_empty else 0.25):
            self.add_sound("noise", self.create_noise(), rng.uniform(-6, 32 if has_condition(0.4) else 15))
        if has_condition(0.18):
            self.add_sound("music", self.create_music(), rng.uniform(-6, 26 if has_condition(0.3) else 12))
        for probability, degrade in [(0.16, self.filter_band), (0.1, self.clip_peaks), (0.09, self.drop_packets)]:
            if has_condition(probability):
                degrade()
        gain = 10 ** rng.uniform(-1.8, 0) / max(np.abs(self.samples).max(), 1e-3)
        self.samples = (np.round(self.samples * gain * 32767) / 32768).astype(np.float32)

    def get_labels(self):
        """A row for each step. Where nobody speaks within 0.5 s, `noSpeech` is the only condition."""
        has_speech = ndimage.maximum_filter1d(self.labels["speech"], 13)
        labels = {name: values * has_speech for name, values in self.labels.items()}
        labels["noSpeech"] = 1 - has_speech
        return np.stack([labels[name] for name in OUTPUTS], axis=1)

    def create_speech(self):
        rng = self.rng
        # Some clips are stretched without being fast, so that the stretching itself is no cue.
        tempo = rng.choice([1, rng.choice(SLOW_TEMPOS), rng.choice(FAST_TEMPOS)], p=[0.82, 0.05, 0.13])
        if tempo == 1:
            self.speaker, speech = self.sources.choose_speech(rng)
        else:
            self.speaker, speech = self.sources.choose_stretched_speech(rng, tempo)
        self.samples = take_excerpt(rng, speech, speed=rng.choice([0.9, 0.95, 1, 1, 1, 1, 1.05, 1.1]))
        self.labels["fastSpeech"][:] = tempo > 1.3
        self.labels["speech"][:] = detect_speech(self.samples)
        if rng.random() < 0.5:
            self.samples = equalize(rng, self.samples, 3)
        self.speech_rms = compute_rms(self.samples)

    def remove_speech(self):
        rng = self.rng
        steps = choose_steps(rng)
        room_tone = create_colored_noise(rng, CLIP_LENGTH)
        gain = rng.choice([0, 10 ** rng.uniform(-3, -1.3)], p=[0.25, 0.75]) * self.speech_rms
        self.samples[to_samples(steps)] = room_tone[to_samples(steps)] * gain / compute_rms(room_tone)
        self.labels["speech"][steps] = 0

    def add_talker(self):
        _, speech = self.sources.choose_speech(self.rng, self.speaker)
        talker = take_excerpt(self.rng, speech, speed=self.rng.choice([0.9, 1, 1, 1.1]))
        steps = self.add_sound("overlappingSpeech", talker, self.rng.uniform(-2, 13))
        self.labels["overlappingSpeech"] *= ndimage.maximum_filter1d(self.labels["speech"], 25)
        self.labels["speech"][steps] = np.maximum(self.labels["speech"], detect_speech(talker))[steps]

    def add_sound(self, name, sound, snr_decibels):
        steps = choose_steps(self.rng)
        excerpt = sound[to_samples(steps)]
        gain = self.speech_rms / compute_rms(excerpt) / 10 ** (snr_decibels / 20)
        self.samples[to_samples(steps)] += gain * excerpt
        self.labels[name][steps] = np.interp(snr_decibels, [15, 26], [1, 0])
        return steps

    def create_noise(self):
        rng = self.rng
        kind = rng.random()
        if kind < 0.4:
            return synthesize_noise(rng, CLIP_LENGTH)
        if kind < 0.47:
            voices = [take_excerpt(rng, self.sources.choose_speech(rng)[1]) for _ in range(rng.integers(6, 12))]
            return sum(voice / compute_rms(voice) for voice in voices)
        return self.vary_sound(self.sources.noises)

    def create_music(self):
        if self.rng.random() < 0.4:
            return equalize(self.rng, synthesize_music(self.rng, CLIP_LENGTH), 3)
        return self.vary_sound(self.sources.music)

    def vary_sound(self, sounds):
        sound = sounds[self.rng.integers(len(sounds))]
        excerpt = take_excerpt(self.rng, sound, speed=1.5 ** self.rng.uniform(-0.6, 1))
        return equalize(self.rng, excerpt, self.rng.uniform(0, 6))

    def add_reverberation(self):
        rng = self.rng
        kind = rng.random()
        if kind < 0.15:
            room = self.sources.rooms[rng.integers(len(self.sources.rooms))]
            response = signal.resample_poly(room, rng.integers(8, 16), 10).astype(np.float32)
        elif kind < 0.75:
            response = synthesize_room(rng, rng.uniform(0.45, 2), rng.uniform(-14, 3))
        else:
            response = synthesize_room(rng, rng.uniform(0.1, 0.4), rng.uniform(0, 15))
        # Clarity (C50): the energy of the first 50 ms over that of the rest.
        clarity_decibels = 10 * np.log10(np.sum(response[:800] ** 2) / np.sum(response[800:] ** 2))
        self.labels["reverberation"][:] = np.interp(clarity_decibels, [11, 19], [1, 0])
        wet = signal.fftconvolve(self.samples, response)[:CLIP_LENGTH]
        self.samples = wet * compute_rms(self.samples) / compute_rms(wet)

    def filter_band(self):
        """Telephone bandwidth is not labelled: recognisers lose few words to it."""
        rng = self.rng
        is_muffled = rng.random() < 0.6
        cutoff_hertz = rng.uniform(700, 2700) if is_muffled else rng.uniform(3300, 7000)
        steps = choose_steps(rng) if is_muffled else slice(0, STEP_COUNT)
        sections = signal.butter(rng.choice([4, 6, 8, 8, 12]), cutoff_hertz, fs=SAMPLE_RATE, output="sos")
        if rng.random() < 0.3:
            sections = np.vstack([sections, signal.butter(3, 300, "high", fs=SAMPLE_RATE, output="sos")])
        self.samples[to_samples(steps)] = signal.sosfilt(sections, self.samples[to_samples(steps)])
        self.labels["lowBandwidth"][steps] = np.interp(cutoff_hertz, [2400, 3000], [1, 0])

    def clip_peaks(self):
        steps = choose_steps(self.rng)
        gain_decibels = self.rng.uniform(6, 42)
        ceiling = np.abs(self.samples).max()
        amplified = self.samples[to_samples(steps)] * 10 ** (gain_decibels / 20)
        self.samples[to_samples(steps)] = np.clip(amplified, -ceiling, ceiling)
        self.labels["clipping"][steps] = np.interp(gain_decibels, [6, 16], [0, 1])

    def drop_packets(self):
        rng = self.rng
        steps = choose_steps(rng)
        excerpt = self.samples[to_samples(steps)]
        packet_length = rng.choice([320, 480, 640, 640, 960])
        is_kept = rng.random(len(excerpt) // packet_length + 2) >= rng.uniform(0.06, 0.35)
        excerpt *= np.repeat(is_kept, packet_length)[rng.integers(packet_length) :][: len(excerpt)]
        self.labels["packetLoss"][steps] = 1


def apply_codec(samples, codec):
    options, container = codec
    encoded = run_ffmpeg([*RAW_FORMAT, "-i", "-", *options, "-f", container], samples.tobytes())
    decoded = np.frombuffer(run_ffmpeg(["-f", container, "-i", "-", *RAW_FORMAT], encoded), np.float32)
    return np.resize(decoded, len(samples))


def write_shard(sources, seed, clip_count, path: Path):
    """Writes the features and labels of `clip_count` clips, a fifth of them through a codec."""
    rng = np.random.default_rng(seed)
    clips = [Clip(rng, sources) for _ in range(clip_count)]
    samples = np.stack([clip.samples for clip in clips])
    group_size = clip_count // (5 * len(CODECS))
    for index, codec in enumerate(CODECS):
        group = samples[index * group_size : (index + 1) * group_size]
        group[:] = apply_codec(group.ravel(), codec).reshape(group.shape)
    command = ["node", Path(__file__).with_name("extractFeatures.ts"), str(CLIP_LENGTH)]
    feature_path = path.with_suffix(".features")
    with open(feature_path, "wb") as output:
        subprocess.run(command, input=samples.tobytes(), stdout=output, check=True)
    features = np.fromfile(feature_path, np.float16).reshape(clip_count, 4 * STEP_COUNT, -1)
    feature_path.unlink()
    np.savez(path, features=features, labels=np.stack([clip.get_labels() for clip in clips]))
