// What the verifier's two stages learn from.
import type { VERIFIER_STAGE_FILES } from '../../src/core/confidence/prediction/loadModel.ts';
import type { StageOptions } from '../../src/core/confidence/training/trainStage.ts';
import { VERIFIER_FEATURES } from '../../src/core/evidence/verifier/verifierFeatures.ts';
import { EVIDENCE_BY_INPUT } from './confidenceInputs.ts';
import type { VerifierDecode } from './verifierDecodes.ts';

function withViews(base: string, views: readonly string[]): string[] {
  return [base, ...views.map((view) => `${base}@${view}`)];
}

const CONTEXT_VIEWS = ['previous', 'next', 'near', 'wide'];
export const FEATURE_NAMES = [
  ...new Set([
    ...withViews('prior.logOdds', CONTEXT_VIEWS),
    ...VERIFIER_FEATURES.map((name) => `verifier.${name}`),
    ...withViews('verifier.logOdds', CONTEXT_VIEWS),
    ...withViews('verifier.margin', CONTEXT_VIEWS),
    ...withViews('verifier.audioGain', ['near', 'wide']),
    ...withViews('verifier.entropy', ['near', 'wide']),
    // These show how much the prior already knows.
    'decoder.logOdds',
    'systems.share',
    'language.zipf',
    'language.capital',
    'language.punctuation',
    'language.loop',
    'text.digits',
    'text.letters',
  ]),
];

// Inference is slow, so each decode is a subsample.
const isEqualSample = (index: number): boolean => index >= 128 && index < 144;
const isWeakSample = (index: number): boolean => index < 80 || (index >= 92 && index < 128);
const WEAK_VERIFIER = {
  part: 'train',
  system: 'whisper-base',
  verifier: 'tiny',
  style: 'bare',
  includes: isWeakSample,
} as const;
const EQUAL_VERIFIER = { ...WEAK_VERIFIER, verifier: 'base', includes: isEqualSample } as const;
const STRONG_VERIFIER = {
  ...EQUAL_VERIFIER,
  system: 'whisper-tiny',
  includes: (index: number) => index < 144 && !isWeakSample(index),
} as const;

interface VerifierStageDefinition extends StageOptions {
  readonly decodes: readonly VerifierDecode[];
}

export const VERIFIER_STAGES: Record<keyof typeof VERIFIER_STAGE_FILES, VerifierStageDefinition> = {
  unscored: {
    evidence: ['verifier'],
    hasScores: false,
    treeOptions: { leafCount: 4, rounds: 120, minHessian: 6 },
    epochs: 10,
    decodes: [
      WEAK_VERIFIER,
      EQUAL_VERIFIER,
      STRONG_VERIFIER,
      // Repeated, because the other decodes have few errors that are unlike the audio.
      ...Array<VerifierDecode>(3).fill({
        ...WEAK_VERIFIER,
        style: 'substituted',
        includes: (index) => index < 28,
      }),
      {
        ...WEAK_VERIFIER,
        style: 'plain',
        includes: (index) => isWeakSample(index) && index % 4 === 1,
      },
    ],
  },
  scored: {
    evidence: ['verifier'],
    hasScores: true,
    // In cross-validation, a weight of 1 lost to word probabilities alone.
    weight: 0.65,
    treeOptions: { leafCount: 4, rounds: 50, learningRate: 0.08, minHessian: 20 },
    epochs: 3,
    decodes: [WEAK_VERIFIER, EQUAL_VERIFIER, STRONG_VERIFIER].flatMap(
      (decode): VerifierDecode[] => [
        { ...decode, style: 'native' },
        { ...decode, style: 'native', evidence: EVIDENCE_BY_INPUT.nativeSegments },
        {
          ...decode,
          otherSystem: decode.system === 'whisper-base' ? 'whisper-tiny' : 'whisper-base',
        },
      ],
    ),
  },
};

const TEST_SAMPLE = { part: 'test', includes: (index: number) => index < 50 } as const;
export const TEST_DECODES = (['bare', 'native'] as const).flatMap((style): VerifierDecode[] => [
  { ...TEST_SAMPLE, style, system: 'whisper-base', verifier: 'tiny' },
  { ...TEST_SAMPLE, style, system: 'whisper-small', verifier: 'base' },
]);
