"""The condition network in JAX. `src/core/audio/conditions/conditionNetwork.ts` runs the same layers."""

import base64

import jax
import jax.numpy as jnp
import numpy as np

# (kind, size). `stride` joins `size` frames into one. `dilated` is a residual convolution over three
# frames that are `size` apart. `context` is a residual layer over the mean within `size` frames.
LAYERS = [
    *[("stride", 2), ("dilated", 1), ("dilated", 2), ("stride", 2), ("dilated", 1), ("dilated", 2)],
    *[("context", 12), ("dilated", 4), ("context", 64), ("dilated", 8), ("context", 25)],
]
WIDTH = 64


def create_parameters(feature_count, output_count, rng):
    parameters = []
    input_width = feature_count
    for kind, size in [*LAYERS, ("output", 1)]:
        input_count = input_width * {"dilated": 3, "context": 2}.get(kind, size)
        width = output_count if kind == "output" else WIDTH
        deviation = (1.4 if kind == "stride" else 0.4) / np.sqrt(input_count)
        weights = rng.normal(0, deviation, (input_count, width)).astype(np.float32)
        parameters.append((weights, np.full(width, -2 if kind == "output" else 0, np.float32)))
        input_width = width
    return parameters


def gather_inputs(kind, size, frames):
    batch_size, length, width = frames.shape
    if kind == "dilated":
        padded = jnp.pad(frames, ((0, 0), (size, size), (0, 0)))
        return jnp.concatenate([padded[:, :length], frames, padded[:, 2 * size :]], axis=2)
    if kind == "context":
        is_near = np.abs(np.arange(length)[:, None] - np.arange(length)) <= size
        averaging = (is_near / is_near.sum(axis=1, keepdims=True)).astype(np.float32)
        return jnp.concatenate([frames, jnp.einsum("ts,bsw->btw", averaging, frames)], axis=2)
    return frames.reshape(batch_size, length // size, size * width)


def compute_logits(parameters, frames):
    for (kind, size), (weights, biases) in zip(LAYERS, parameters):
        activations = jax.nn.relu(gather_inputs(kind, size, frames) @ weights + biases)
        frames = activations if kind == "stride" else frames + activations
    weights, biases = parameters[-1]
    return frames @ weights + biases


def export_layers(parameters, means, deviations):
    """Folds the standardisation into the first layer. Weights are 16-bit integers times `scale`."""
    parameters = [(np.array(weights), np.array(biases)) for weights, biases in parameters]
    weights, biases = parameters[0]
    weights = weights / np.tile(deviations, LAYERS[0][1])[:, None]
    parameters[0] = (weights, biases - np.tile(means, LAYERS[0][1]) @ weights)
    exported = []
    for (kind, size), (weights, biases) in zip([*LAYERS, ("output", 1)], parameters):
        scale = float(np.abs(weights).max()) / 32767
        encoded = base64.b64encode(np.round(weights / scale).astype("<i2").tobytes()).decode()
        rounded_biases = [round(float(bias), 5) for bias in biases]
        exported.append({"kind": kind, "size": size, "scale": scale, "weights": encoded, "biases": rounded_biases})
    return exported
