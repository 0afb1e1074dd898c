"""Trains the condition network and writes `media/models/conditions.json`.

Usage: python train.py DATA_DIRECTORY [--hold-out]

Needs Node, ffmpeg, requirements.txt and Debian's asterisk-moh-opsound-g722. With --hold-out, it
leaves out a fifth of the speakers and some sounds, and prints the EER on their mixtures.
"""

import argparse
import json
import tempfile
from pathlib import Path

import jax
import numpy as np
import optax
from mixtures import OUTPUTS, STEP_COUNT, Sources, write_shard
from network import compute_logits, create_parameters, export_layers

CLIPS_PER_SHARD = 300
BAND_COUNT = 56
FRAMES_PER_STEP = 4
DROPOUT_RATE = 0.08
# (clips, steps). The short crops teach the network to do without context.
BATCH_SHAPES = [(16, STEP_COUNT), (16, STEP_COUNT), (20, 128), (64, 32)]


def load_shards(options, is_held_out):
    """Every fifth shard is held out. Shards are created once, and cached."""
    sources = None
    shards = []
    for seed in range(options.shards):
        if (seed % 5 == 1) != is_held_out:
            continue
        path = options.cache / f"{'held-out' if is_held_out else 'fit'}-{seed}.npz"
        if not path.exists():
            sources = sources or Sources(options.data / "causes/train", options.music, is_held_out)
            write_shard(sources, seed, CLIPS_PER_SHARD, path)
        shards.append(np.load(path))
    return shards


def join_shards(shards):
    return [np.concatenate([shard[name] for shard in shards]) for name in ("features", "labels")]


def sample_batch(rng, features, labels, clip_count, step_count):
    """Random crops, with random level offsets, equalisation and dropout of whole features."""
    clips = rng.integers(len(features), size=clip_count)
    start = rng.integers(STEP_COUNT - step_count + 1)
    frames = features[clips, FRAMES_PER_STEP * start : FRAMES_PER_STEP * (start + step_count)]
    frames = np.roll(frames, rng.integers(-2, 2), axis=1)
    gains = (rng.random((clip_count, 1, features.shape[2])) > DROPOUT_RATE).astype(np.float32) / (1 - DROPOUT_RATE)
    offsets = np.zeros((clip_count, 1, features.shape[2]), np.float32)
    cosines = np.cos(np.pi * np.arange(1, 7)[:, None] * np.linspace(0, 1, BAND_COUNT))
    offsets[:, 0, :BAND_COUNT] = rng.normal(0, 0.12, (clip_count, 6)) @ cosines
    offsets[:, :, : BAND_COUNT + 2] += rng.normal(0, 0.3, (clip_count, 1, 1))
    return frames, offsets, gains, labels[clips, start : start + step_count]


def train_network(features, labels, standardize, update_count):
    rng = np.random.default_rng(0)
    parameters = create_parameters(features.shape[2], len(OUTPUTS), rng)
    schedule = optax.warmup_cosine_decay_schedule(0, 0.015, 50, update_count, 1e-4)
    optimizer = optax.chain(optax.clip_by_global_norm(0.5), optax.contrib.muon(schedule, weight_decay=0.06))

    def compute_loss(parameters, frames, offsets, gains, targets):
        logits = compute_logits(parameters, gains * standardize(frames + offsets))
        return optax.sigmoid_binary_cross_entropy(logits, targets).mean()

    @jax.jit
    def update_parameters(parameters, state, batch):
        loss, gradients = jax.value_and_grad(compute_loss)(parameters, *batch)
        updates, state = optimizer.update(gradients, state, parameters)
        return optax.apply_updates(parameters, updates), state, loss

    state = optimizer.init(parameters)
    losses = []
    for update in range(1, update_count + 1):
        batch = sample_batch(rng, features, labels, *BATCH_SHAPES[update % len(BATCH_SHAPES)])
        parameters, state, loss = update_parameters(parameters, state, batch)
        losses.append(float(loss))
        if update % 500 == 0:
            print(f"Update {update}: loss {np.mean(losses[-500:]):.4f}", flush=True)
    return parameters


def compute_equal_error_rate(scores, labels):
    """Ignores the labels between 0 and 1."""
    ordered = labels[np.argsort(scores)]
    miss_rates = np.cumsum(ordered == 1) / np.sum(ordered == 1)
    false_alarm_rates = 1 - np.cumsum(ordered == 0) / np.sum(ordered == 0)
    return np.maximum(miss_rates, false_alarm_rates).min()


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--hold-out", action="store_true")
    parser.add_argument("--shards", type=int, default=20)
    parser.add_argument("--updates", type=int, default=6000)
    parser.add_argument("--music", type=Path, default="/usr/share/asterisk/moh")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "misheard-conditions"))
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[3] / "media/models/conditions.json")
    options = parser.parse_args()
    if not any(options.music.glob("*.g722")):
        parser.error(f"--music {options.music} has no .g722 file; install asterisk-moh-opsound-g722")
    return options


def main():
    options = parse_options()
    options.cache.mkdir(parents=True, exist_ok=True)
    held_out_shards = load_shards(options, True)
    features, labels = join_shards(load_shards(options, False) + ([] if options.hold_out else held_out_shards))
    sample = features[::10].astype(np.float32)
    means, deviations = sample.mean(axis=(0, 1)), sample.std(axis=(0, 1))
    standardize = lambda frames: (frames - means) / deviations
    parameters = train_network(features, labels, standardize, options.updates)
    model = {"version": 1, "outputs": OUTPUTS, "layers": export_layers(parameters, means, deviations)}
    options.output.write_text(json.dumps(model) + "\n")
    if options.hold_out:
        features, labels = join_shards(held_out_shards)
        logits = jax.jit(lambda frames: compute_logits(parameters, standardize(frames)))(features)
        for index, name in enumerate(OUTPUTS):
            rate = compute_equal_error_rate(np.ravel(logits[..., index]), labels[..., index].ravel())
            print(f"{name}: EER {100 * rate:.1f}%")


if __name__ == "__main__":
    main()
