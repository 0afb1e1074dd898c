"""Synthetic noise, music and rooms, which vary more than the few recorded ones."""

import numpy as np
from scipy import fft, signal

SAMPLE_RATE = 16_000


def compute_rms(samples):
    return float(np.sqrt(np.mean(np.square(samples)))) + 1e-9


def create_random_curve(rng, length, point_count):
    """Interpolates `point_count` standard normal values over `length` samples."""
    positions = np.linspace(0, point_count - 1, length)
    return np.interp(positions, np.arange(point_count), rng.normal(size=point_count)).astype(np.float32)


def equalize(rng, samples, deviation_decibels, slope=0.0):
    """Applies a smooth random gain over log frequency, tilted by `slope` decibels per octave."""
    octaves = np.linspace(0, 7, 8)
    gains = 10 ** ((deviation_decibels * rng.normal(size=8) + slope * octaves) / 20)
    spectrum = fft.rfft(samples)
    hertz = np.linspace(0, SAMPLE_RATE / 2, len(spectrum))
    spectrum *= np.interp(hertz, 62.5 * 2**octaves, gains).astype(np.float32)
    return fft.irfft(spectrum, len(samples))


def create_colored_noise(rng, length):
    white = rng.standard_normal(length, np.float32)
    return equalize(rng, white, rng.uniform(0, 6), rng.uniform(-9, 1))


def synthesize_noise(rng, length):
    """Coloured noise that is steady or modulated, with bursts, sweeps or hum."""
    noise = create_colored_noise(rng, length)
    noise *= np.exp(rng.uniform(0, 1) ** 2 * create_random_curve(rng, length, rng.integers(3, 40)))
    noise /= compute_rms(noise)
    kind = rng.choice(["plain", "bursts", "sweeps", "hum"], p=[0.45, 0.2, 0.25, 0.1])
    if kind == "plain":
        return noise
    events = np.zeros(length, np.float32)
    if kind == "hum":
        phases = 2 * np.pi * rng.uniform(45, 130) / SAMPLE_RATE * np.arange(length, dtype=np.float32)
        events += sum(rng.random() / order * np.sin(order * phases) for order in range(1, 9))
    center_hertz = 500 * 12 ** rng.random()
    for _ in range(0 if kind == "hum" else rng.integers(8, 80)):
        duration = int(SAMPLE_RATE * 0.03 * 15 ** rng.random())
        start = rng.integers(length - duration)
        if kind == "bursts":
            event = noise[:duration] * np.logspace(0, -2, duration)
        else:
            hertz = center_hertz * np.exp(0.25 * create_random_curve(rng, duration, rng.integers(2, 9)))
            event = np.sin(2 * np.pi * np.cumsum(hertz) / SAMPLE_RATE) * np.hanning(duration)
        events[start : start + duration] += np.exp(0.7 * rng.normal()) * event
    return events / compute_rms(events) + noise * 10 ** rng.uniform(-1.5, 0)


def synthesize_music(rng, length):
    """Up to four instruments with random timbres on one scale and beat, often with drums."""
    music = np.zeros(length + 4 * SAMPLE_RATE, np.float32)
    beat_length = int(SAMPLE_RATE * rng.uniform(0.13, 0.4))
    root_hertz = 45 * 2 ** rng.random()
    for octave in rng.choice(5, rng.integers(2, 5)):
        orders = np.arange(1, rng.integers(2, 11))[:, None]
        amplitudes = (rng.random(orders.shape) + 0.1) / orders ** rng.uniform(0.5, 2)
        seconds = np.arange(beat_length * rng.integers(1, 7)) / SAMPLE_RATE
        envelope = np.exp(-seconds * rng.uniform(0, 7)) * np.minimum(1, seconds * 20 * 15 ** rng.random())
        envelope *= np.minimum(1, 50 * seconds[::-1]) * np.exp(0.5 * rng.normal())
        vibrato = rng.choice([0, 0, 2e-4]) * np.sin(2 * np.pi * rng.uniform(4, 7) * seconds)
        notes = []
        for semitone in (0, 2, 4, 5, 7, 9, 11):
            hertz = orders * root_hertz * 2 ** (octave + semitone / 12)
            partials = np.sin((2 * np.pi * hertz * (seconds + vibrato)).astype(np.float32))
            notes.append(envelope * np.sum(partials * amplitudes * (hertz < 7500), axis=0))
        for start in range(0, length, beat_length * rng.integers(1, 4)):
            for note in rng.choice(len(notes), rng.choice([0, 1, 1, 1, 2, 3])):
                music[start : start + len(seconds)] += rng.uniform(0.4, 1) * notes[note]
    music /= compute_rms(music[:length])
    for _ in range(rng.integers(0, 4)):
        drum = equalize(rng, rng.standard_normal(4000, np.float32), 8, rng.uniform(-8, 5))
        drum *= np.logspace(0, -rng.uniform(2, 8), 4000) * rng.uniform(0.2, 2) / compute_rms(drum)
        for start in range(0, length, beat_length * rng.integers(1, 5)):
            music[start : start + len(drum)] += drum
    return music[:length]


def synthesize_room(rng, decay_seconds, direct_decibels):
    """An impulse response with the given RT60 and direct-to-reverberant ratio."""
    length = 2 * int(decay_seconds * SAMPLE_RATE / 2)
    white = rng.standard_normal(length, np.float32)
    low = signal.sosfilt(signal.butter(1, rng.uniform(800, 4000), fs=SAMPLE_RATE, output="sos"), white)
    response = low * np.logspace(0, -3, length) + (white - low) * np.logspace(0, -rng.uniform(3, 6), length)
    response[0] = np.sqrt(np.sum(response**2)) * 10 ** (direct_decibels / 20)
    return response.astype(np.float32)
