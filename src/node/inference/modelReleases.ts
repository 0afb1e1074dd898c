import type { VerifierSize } from '../../core/index.ts';
import { MODEL_FILES } from './modelFiles.ts';

interface ReleaseFile {
  readonly name: string;
  readonly byteCount: number;
  readonly sha256: string;
}

/** A model on Hugging Face. It is pinned, because the confidence model was trained on its scores. */
export interface ModelRelease {
  readonly repository: string;
  readonly revision: string;
  readonly files: readonly ReleaseFile[];
}

function createRelease(
  size: VerifierSize,
  revision: string,
  checksums: Record<keyof typeof MODEL_FILES, readonly [byteCount: number, sha256: string]>,
): ModelRelease {
  const files = Object.entries(checksums).map(([key, [byteCount, sha256]]) => ({
    name: MODEL_FILES[key as keyof typeof MODEL_FILES],
    byteCount,
    sha256,
  }));
  return { repository: `onnx-community/whisper-${size}`, revision, files };
}

const tokenizer = [
  2480466,
  '27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566',
] as const;

export const MODEL_RELEASES: Readonly<Record<VerifierSize, ModelRelease>> = {
  tiny: createRelease('tiny', 'ff4177021cc41f7db950912b73ea4fdf7d01d8e7', {
    config: [2243, '46aeea0a406afbeb563fc8e59ca10609203df4299af6a83f73752fef369efd2d'],
    generationConfig: [3772, 'f5c67e5a4f7102f8cb4d058bc95da276bbc19eeec997267c3bb0f25ef68facd1'],
    tokenizer,
    encoder: [10124990, '2af4a414ca47aa30f61246017e5fe82b0a8d229281d1255ba666a2a7f6b84d19'],
    decoder: [30719241, '25e807a962b6349356d0ea5d0dfe530b7e5bf0e2a484aeca0359d03143faddd3'],
  }),
  base: createRelease('base', '27a07b4b52b3a4c5886134bb4320e93e1a4bbc7c', {
    config: [2243, 'f4d0608f7d918166da7edb3e188de5ef1bfe70d9802e785d271fd88111e9cf4b'],
    generationConfig: [3832, '61070cf8de25b1e9256e8e102ded49d8d24a8369ed36ef84fdf21549e68125a0'],
    tokenizer,
    encoder: [23201314, '5862993336bf33acd23736071aae2b32261d3b1b2f37780194460d4ef974dd46'],
    decoder: [53693315, 'fa3ef9902734ce5ae6f9ef2bdb2ba9a6c4b5785b09f4f420ce036573dc9d090b'],
  }),
  small: createRelease('small', '36050c46d777d46dc4b5f43f6d90574fc38f8732', {
    config: [2227, '457854d452f17661e197d74aee12b8e74fb75ba30ebfaa7426d0d61ea1e08a18'],
    generationConfig: [3893, 'f538b28220c6a6d6f1af1458d4141cacb4ef4963df3de98a19490440c412ddf0'],
    tokenizer,
    encoder: [92326160, 'a43a83f3c5361cd591cfa7c36f14b43cf7cb22f47a415cc14a8d557be800fa92'],
    decoder: [156750845, 'ec07c3cbb64172c39791e26ee870a65ac22b458c36722bfe2776b3dbf741e0c9'],
  }),
};

export function countReleaseBytes({ files }: ModelRelease): number {
  return files.reduce((sum, { byteCount }) => sum + byteCount, 0);
}
