import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import * as v from 'valibot';
import { getBundlePath } from '../assets.ts';
import { exposeAttention, getAttentionOutputName } from './exposeAttention.ts';
import { computeLogMel, MEL_FRAME_COUNT } from './logMel.ts';
import { MODEL_FILES } from './modelFiles.ts';
import { WhisperVocabulary, type TokenizerFile } from './whisperVocabulary.ts';

const configSchema = v.object({
  d_model: v.number(),
  decoder_attention_heads: v.number(),
  num_mel_bins: v.number(),
  /** The layer and index of each cross-attention head that follows the timing of the words. */
  alignment_heads: v.pipe(v.array(v.tuple([v.number(), v.number()])), v.nonEmpty()),
  lang_to_id: v.optional(v.record(v.string(), v.number()), {}),
});

type WhisperConfig = v.InferOutput<typeof configSchema>;

/** Where Whisper's code differs from the BCP 47 subtag. */
const LANGUAGE_CODES: Readonly<Record<string, string>> = {
  nb: 'no',
  jv: 'jw',
  fil: 'tl',
  cmn: 'zh',
};

/** Row `i` predicts token `i`, and the last row predicts what follows the tokens. */
export interface DecoderOutput {
  readonly logits: readonly Float32Array[];
  /** For each alignment head and row, the weight of each encoder frame. */
  readonly attention: readonly (readonly Float32Array[])[];
}

export async function loadWhisper(directory: string): Promise<WhisperModel> {
  const runtimePath = join(dirname(getBundlePath('verifierWorker')), 'ort-wasm-simd-threaded');
  env.wasm.wasmPaths = {
    mjs: pathToFileURL(`${runtimePath}.mjs`).href,
    wasm: pathToFileURL(`${runtimePath}.wasm`).href,
  };
  env.wasm.numThreads = availableParallelism();
  env.logLevel = 'error';
  const readBytes = (name: keyof typeof MODEL_FILES): Buffer =>
    readFileSync(join(directory, MODEL_FILES[name]));
  const readJson = (name: keyof typeof MODEL_FILES): object =>
    JSON.parse(readBytes(name).toString()) as object;
  try {
    const config = v.parse(configSchema, {
      ...readJson('config'),
      ...readJson('generationConfig'),
    });
    const layers = [...new Set(config.alignment_heads.map(([layer]) => layer))];
    const options = { logSeverityLevel: 4 } as const;
    return new WhisperModel(
      config,
      new WhisperVocabulary(readJson('tokenizer') as TokenizerFile),
      await InferenceSession.create(readBytes('encoder'), options),
      await InferenceSession.create(exposeAttention(readBytes('decoder'), layers), options),
    );
  } catch (error) {
    throw new Error(`Cannot load the Whisper model in ${directory}: ${(error as Error).message}`, {
      cause: error,
    });
  }
}

export class WhisperModel {
  readonly vocabulary: WhisperVocabulary;
  private readonly config: WhisperConfig;
  private readonly encoder: InferenceSession;
  private readonly decoder: InferenceSession;

  constructor(
    config: WhisperConfig,
    vocabulary: WhisperVocabulary,
    encoder: InferenceSession,
    decoder: InferenceSession,
  ) {
    this.config = config;
    this.vocabulary = vocabulary;
    this.encoder = encoder;
    this.decoder = decoder;
  }

  /** Returns the encoder's states for at most 30 s of `samples`. */
  async encodeAudio(samples: Float32Array): Promise<Tensor> {
    const bandCount = this.config.num_mel_bins;
    const features = new Tensor(computeLogMel(samples, bandCount), [1, bandCount, MEL_FRAME_COUNT]);
    const outputs = await this.encoder.run({ input_features: features });
    return outputs[this.encoder.outputNames[0]];
  }

  /** If `language` is undefined or unknown to the model, it is detected from `states`. */
  async createPrompt(states: Tensor, language: string | undefined): Promise<number[]> {
    const [start, transcribe, noTimestamps] = [
      'startoftranscript',
      'transcribe',
      'notimestamps',
    ].map((name) => this.vocabulary.specialTokens.get(`<|${name}|>`)!);
    const languageTokens = this.config.lang_to_id;
    const candidates = Object.values(languageTokens);
    if (candidates.length === 0) {
      // The model is for English only.
      return [start, noTimestamps];
    }
    let languageToken = language && languageTokens[`<|${LANGUAGE_CODES[language] ?? language}|>`];
    if (!languageToken) {
      const [logits] = (await this.runDecoder(states, [start], [])).logits;
      [languageToken] = candidates.sort((a, b) => logits[b] - logits[a]);
    }
    return [start, languageToken, transcribe, noTimestamps];
  }

  /** One teacher-forced pass over all of `tokens`. */
  async runDecoder(
    states: Tensor,
    prompt: readonly number[],
    tokens: readonly number[],
  ): Promise<DecoderOutput> {
    const { d_model: width, decoder_attention_heads: headCount } = this.config;
    const ids = BigInt64Array.from([...prompt, ...tokens], BigInt);
    const emptyCache = new Tensor(new Float32Array(), [1, headCount, 0, width / headCount]);
    const heads = this.config.alignment_heads;
    const outputs = await this.decoder.run(
      {
        ...Object.fromEntries(this.decoder.inputNames.map((name) => [name, emptyCache])),
        input_ids: new Tensor(ids, [1, ids.length]),
        encoder_hidden_states: states,
        use_cache_branch: new Tensor('bool', [false], [1]),
      },
      ['logits', ...new Set(heads.map(([layer]) => getAttentionOutputName(layer)))],
    );
    const getRows = ({ data, dims }: Tensor, matrixIndex: number): Float32Array[] => {
      const columnCount = dims.at(-1)!;
      const firstRow = matrixIndex * ids.length + prompt.length - 1;
      return Array.from({ length: tokens.length + 1 }, (_, row) =>
        (data as Float32Array).subarray(
          (firstRow + row) * columnCount,
          (firstRow + row + 1) * columnCount,
        ),
      );
    };
    return {
      logits: getRows(outputs.logits, 0),
      attention: heads.map(([layer, head]) =>
        getRows(outputs[getAttentionOutputName(layer)], head),
      ),
    };
  }
}
