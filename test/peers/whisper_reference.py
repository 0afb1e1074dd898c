"""Teacher-forced word scores of an ONNX Whisper, by native ONNX Runtime and NumPy.

Usage: whisper_reference.py MODEL_DIRECTORY WAV_FILE LANGUAGE TEXT [NOISE...]
Prints a JSON object for each word of TEXT. WAV_FILE is 16 kHz, 16-bit mono, of at most 30 s.
Each NOISE adds a line, for the audio plus white noise of that standard deviation.
"""

import json
import sys
import wave
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from tokenizers import Tokenizer

SAMPLE_RATE = 16000
WINDOW_SAMPLES = 30 * SAMPLE_RATE
FRAME_SAMPLES = 320


def read_samples(path):
    with wave.open(str(path)) as file:
        assert (file.getframerate(), file.getsampwidth(), file.getnchannels()) == (SAMPLE_RATE, 2, 1)
        return np.frombuffer(file.readframes(file.getnframes()), np.int16) / 32768


def compute_log_mel(samples, band_count):
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / log_step, band_count + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(log_step * (mels - 15)))
    filters = [
        np.interp(np.arange(201) * 40, edges[band : band + 3], [0, 2 / (edges[band + 2] - edges[band]), 0])
        for band in range(band_count)
    ]
    padded = np.pad(np.pad(samples, (0, WINDOW_SAMPLES - len(samples))), 200, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, 400)[::160][:3000]
    power = np.abs(np.fft.rfft(frames * np.hanning(401)[:-1])) ** 2
    log_mel = np.log10(np.maximum(filters @ power.T, 1e-10))
    return ((np.maximum(log_mel, log_mel.max() - 8) + 4) / 4).astype(np.float32)


def expose_attention(path, layer_count):
    model = onnx.load(path)
    condition = next(node for node in model.graph.node if node.op_type == "If")
    for layer in range(layer_count):
        for branch in condition.attribute:
            branch.g.output.add().name = f"/model/decoder/layers.{layer}/encoder_attn/Softmax_output_0"
        condition.output.append(f"attention.{layer}")
        model.graph.output.add().name = f"attention.{layer}"
    return model.SerializeToString()


def align_rows(similarity):
    """The first frame of each row on the monotonic path with the highest total similarity."""
    totals = np.cumsum(similarity[0])
    entries = []
    for row in similarity[1:]:
        sums = np.cumsum(row)
        gains = np.maximum(totals, np.r_[-np.inf, totals[:-1]]) - (sums - row)
        entries.append((gains, totals))
        totals = np.maximum.accumulate(gains) + sums
    frame, starts = similarity.shape[1] - 1, []
    for gains, previous in reversed(entries):
        frame = int(np.argmax(gains[: frame + 1]))
        starts.append(frame)
        frame -= int(frame > 0 and previous[frame - 1] >= previous[frame])
    return [0, *reversed(starts)]


class Whisper:
    def __init__(self, directory):
        self.config = json.loads((directory / "config.json").read_text())
        self.heads = json.loads((directory / "generation_config.json").read_text())["alignment_heads"]
        self.tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json")).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self.encoder = onnxruntime.InferenceSession(directory / "onnx/encoder_model_quantized.onnx", options)
        decoder = expose_attention(directory / "onnx/decoder_model_merged_quantized.onnx", self.config["decoder_layers"])
        self.decoder = onnxruntime.InferenceSession(decoder, options)
        self.end_token = self.tokenizer.token_to_id("<|endoftext|>")
        texts = [self.tokenizer.decode([token]) for token in range(self.end_token)]
        keys = [str(token) + "\0" if "\ufffd" in text else text.lower() for token, text in enumerate(texts)]
        class_by_key = {}
        self.classes = np.array([class_by_key.setdefault(key, token) for token, key in enumerate(keys)] + [self.end_token])
        self.is_lexical = np.array([any(c.isalnum() or c == "\ufffd" for c in text) for text in texts] + [True])
        self.silence = self.encode_audio(np.zeros(1))

    def encode_audio(self, samples):
        features = compute_log_mel(samples, self.config["num_mel_bins"])
        return self.encoder.run(None, {"input_features": features[None]})[0]

    def run_decoder(self, states, language, tokens):
        prompt = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
        head_count = self.config["decoder_attention_heads"]
        empty = np.zeros((1, head_count, 0, self.config["d_model"] // head_count), np.float32)
        inputs = {item.name: empty for item in self.decoder.get_inputs()}
        inputs["input_ids"] = np.array([[*map(self.tokenizer.token_to_id, prompt), *tokens]])
        inputs["encoder_hidden_states"] = states
        inputs["use_cache_branch"] = np.array([False])
        layers = [f"attention.{layer}" for layer in range(self.config["decoder_layers"])]
        logits, *attention = self.decoder.run(["logits", *layers], inputs)
        weights = np.stack([attention[layer][head, 3:] for layer, head in self.heads])
        return logits[0, 3:, : self.end_token + 1], weights

    def score_tokens(self, logits, tokens):
        """Columns: log-probability regardless of case and punctuation, margin, entropy, exact log-probability."""
        rows = []
        for row, token in zip(logits, [*tokens, self.end_token]):
            weights = np.exp(np.maximum(row - row.max(), -60))
            exact = np.log(weights[token] / weights.sum())
            if not self.is_lexical[token]:
                rows.append([exact, 0, 0, exact])
                continue
            is_same = self.classes == self.classes[token]
            lexical = weights[self.is_lexical]
            lexical = lexical / lexical.sum()
            is_same = is_same[self.is_lexical]
            own = np.log(lexical[is_same].sum())
            rows.append([own, own - np.log(lexical[~is_same].max()), -lexical @ np.log(lexical), exact])
        return np.array(rows)

    def score_words(self, states, sample_count, language, words):
        tokens = self.tokenizer.encode(" " + " ".join(words), add_special_tokens=False).ids
        byte_offsets = np.cumsum([0] + [len(self.tokenizer.id_to_token(token)) for token in tokens])
        logits, attention = self.run_decoder(states, language, tokens)
        scores = self.score_tokens(logits, tokens)
        silent_scores = self.score_tokens(self.run_decoder(self.silence, language, tokens)[0], tokens)
        attention = attention[:, :, : max(1, sample_count // FRAME_SAMPLES)]
        peaks = attention.mean(0).max(1)
        standardized = (attention - attention.mean(1, keepdims=True)) / (attention.std(1, keepdims=True) + 1e-10)
        padded = np.pad(standardized.mean(0), ((0, 0), (3, 3)), "edge")
        starts = align_rows(np.median(np.lib.stride_tricks.sliding_window_view(padded, 7, 1), 2))
        offset = 0
        for word in words:
            first, offset = offset, offset + 1 + len(word.encode())
            rows = [row for row in range(len(tokens)) if byte_offsets[row] < offset and byte_offsets[row + 1] > first]
            rows = [row for row in rows if self.is_lexical[tokens[row]]] or rows
            yield {
                "logProbability": scores[rows, 0].sum(),
                "lowestLogProbability": scores[rows, 0].min(),
                "silentLogProbability": silent_scores[rows, 0].sum(),
                "margin": scores[rows, 1].min(),
                "entropy": scores[rows, 2].max(),
                "followingLogProbability": scores[rows[-1] + 1, 3],
                "tokenCount": len(rows),
                "attentionPeak": peaks[rows].mean(),
                "beginSeconds": starts[rows[0]] * FRAME_SAMPLES / SAMPLE_RATE,
                "endSeconds": starts[rows[-1] + 1] * FRAME_SAMPLES / SAMPLE_RATE,
            }


if __name__ == "__main__":
    directory, audio_path, language, text, *noise_levels = sys.argv[1:]
    model = Whisper(Path(directory))
    samples = read_samples(audio_path)
    random = np.random.default_rng(0)
    for noise_level in [0, *map(float, noise_levels)]:
        states = model.encode_audio(samples + noise_level * random.standard_normal(len(samples)))
        words = model.score_words(states, len(samples), language, text.split())
        print(json.dumps(list(words), default=float))
