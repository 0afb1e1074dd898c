"""Decodes the sample with Moonshine Base, greedily."""

import json
from pathlib import Path

import numpy as np
import soundfile
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer

REPOSITORY = "onnx-community/moonshine-base-ONNX"
MAX_TOKENS_PER_SECOND = 6.5


def load_network(name: str) -> InferenceSession:
    options = SessionOptions()
    options.intra_op_num_threads = 1
    return InferenceSession(hf_hub_download(REPOSITORY, f"onnx/{name}.onnx"), options)


def generate_tokens(encoder: InferenceSession, decoder: InferenceSession, config: dict, audio_file: Path) -> list[int]:
    samples, sample_rate = soundfile.read(audio_file, dtype="float32")
    (hidden_states,) = encoder.run(None, {"input_values": samples[np.newaxis]})
    cache = {
        node.name: np.zeros((1, node.shape[1], 0, node.shape[3]), np.float32)
        for node in decoder.get_inputs()
        if node.name.startswith("past_key_values")
    }
    tokens = [config["decoder_start_token_id"]]
    for step in range(int(MAX_TOKENS_PER_SECOND * len(samples) / sample_rate)):
        inputs = {
            "input_ids": np.array([tokens[-1:]]),
            "encoder_hidden_states": hidden_states,
            "use_cache_branch": np.array([step > 0]),
        }
        logits, *key_values = decoder.run(None, inputs | cache)
        tokens.append(int(logits[0, -1].argmax()))
        if tokens[-1] == config["eos_token_id"]:
            break
        for name, values in zip(cache, key_values, strict=True):
            # Only the first step outputs the keys and values of the cross-attention.
            if step == 0 or ".decoder." in name:
                cache[name] = values
    return tokens


def decode_with_moonshine(audio_files: list[Path]) -> dict[str, str]:
    """Returns each utterance's text by its id."""
    encoder, decoder = load_network("encoder_model"), load_network("decoder_model_merged")
    config = json.loads(Path(hf_hub_download(REPOSITORY, "config.json")).read_text())
    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
    return {
        audio_file.stem: tokenizer.decode(generate_tokens(encoder, decoder, config, audio_file))
        for audio_file in audio_files
    }
