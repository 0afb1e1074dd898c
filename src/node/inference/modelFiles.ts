import { join, resolve } from 'node:path';
import { isVerifierSize } from '../../core/index.ts';
import { getCacheDirectory } from '../cacheDirectory.ts';

/** The files of a Whisper model, as the `onnx-community` repositories name them. */
export const MODEL_FILES = {
  config: 'config.json',
  generationConfig: 'generation_config.json',
  tokenizer: 'tokenizer.json',
  encoder: 'onnx/encoder_model_quantized.onnx',
  decoder: 'onnx/decoder_model_merged_quantized.onnx',
} as const;

/** For a size, the directory exists only once its download is complete. */
export function getModelDirectory(verifier: string): string {
  return isVerifierSize(verifier)
    ? join(getCacheDirectory('models'), `whisper-${verifier}`)
    : resolve(verifier);
}
