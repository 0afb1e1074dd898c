"""Converts OpenAI's Whisper weights for faster-whisper. CTranslate2's own converter needs PyTorch."""

import json
import shutil
from pathlib import Path

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

type Weights = dict[str, np.ndarray]


def set_linear(spec, weights: Weights, *names: str) -> None:
    """Concatenates the layers `names` into `spec`. A key projection has no bias."""
    matrices = [weights[f"{name}.weight"] for name in names]
    biases = [
        weights.get(f"{name}.bias", np.zeros(len(matrix), np.float32))
        for name, matrix in zip(names, matrices, strict=True)
    ]
    spec.weight = np.concatenate(matrices)
    spec.bias = np.concatenate(biases)


def set_layer_norm(spec, weights: Weights, name: str) -> None:
    spec.gamma = weights[f"{name}.weight"]
    spec.beta = weights[f"{name}.bias"]


def set_attention(spec, weights: Weights, name: str, projection_groups: list[list[str]]) -> None:
    set_layer_norm(spec.layer_norm, weights, f"{name}_layer_norm")
    for linear, group in zip(spec.linear, projection_groups, strict=True):
        set_linear(linear, weights, *(f"{name}.{projection}_proj" for projection in group))


def set_transformer(spec, weights: Weights, name: str) -> None:
    spec.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    set_layer_norm(spec.layer_norm, weights, f"{name}.layer_norm")
    for index, layer in enumerate(spec.layer):
        prefix = f"{name}.layers.{index}"
        set_attention(layer.self_attention, weights, f"{prefix}.self_attn", [["q", "k", "v"], ["out"]])
        if hasattr(layer, "attention"):
            set_attention(layer.attention, weights, f"{prefix}.encoder_attn", [["q"], ["k", "v"], ["out"]])
        set_layer_norm(layer.ffn.layer_norm, weights, f"{prefix}.final_layer_norm")
        set_linear(layer.ffn.linear_0, weights, f"{prefix}.fc1")
        set_linear(layer.ffn.linear_1, weights, f"{prefix}.fc2")


def convert_model(model_name: str, output_directory: Path) -> None:
    """Writes openai/`model_name`, quantised to 8 bits, into `output_directory`."""

    def download_file(name: str) -> Path:
        return Path(hf_hub_download(f"openai/{model_name}", name))

    config = json.loads(download_file("config.json").read_text())
    generation_config = json.loads(download_file("generation_config.json").read_text())
    tokenizer_file = download_file("tokenizer.json")
    weights = load_file(download_file("model.safetensors"))

    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    set_linear(spec.encoder.conv1, weights, "model.encoder.conv1")
    set_linear(spec.encoder.conv2, weights, "model.encoder.conv2")
    set_transformer(spec.encoder, weights, "model.encoder")
    set_transformer(spec.decoder, weights, "model.decoder")
    spec.decoder.embeddings.weight = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]

    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    spec.register_vocabulary([tokenizer.id_to_token(index) for index in range(config["vocab_size"])])
    spec.config.suppress_ids = generation_config["suppress_tokens"]
    spec.config.suppress_ids_begin = generation_config["begin_suppress_tokens"]
    spec.config.alignment_heads = generation_config["alignment_heads"]
    spec.config.lang_ids = sorted(generation_config["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    output_directory.mkdir()
    spec.save(str(output_directory))
    shutil.copy(tokenizer_file, output_directory)
