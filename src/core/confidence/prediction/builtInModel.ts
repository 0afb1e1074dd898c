import type { Corpus } from '../../corpus/corpus.ts';
import { getAcousticEvidence } from '../../evidence/acoustics/acousticEvidence.ts';
import { haveSameTokens } from '../../transcript/previousResult.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import type { EvidenceKind } from '../features/featureNames.ts';
import type { ScoringInput } from '../features/featureSources.ts';
import { findRecognizerFamily } from '../features/transcriptFeatures.ts';
import { SCORE_EVIDENCE } from '../model/stages.ts';
import { addAcousticCauses } from './acousticCauses.ts';
import { ConfidenceEstimator, type ModelOutput } from './confidenceEstimator.ts';
import { loadBuiltInModel } from './loadModel.ts';

/**
 * With none of these kinds, the model was little better than a constant, or worse, on unseen
 * corpora.
 */
const INFORMATIVE_EVIDENCE: readonly EvidenceKind[] = [...SCORE_EVIDENCE, 'verifier'];
/**
 * For these recognisers, normalisations and languages, and for scored N-best lists, it predicted the
 * number of wrong words to within a fifth on held-out data. See docs/measurements.md.
 */
const CALIBRATED_NORMALIZATIONS: Readonly<Record<string, readonly string[] | undefined>> = {
  whisper: ['basic', 'english'],
  deepgram: ['basic'],
};
const CALIBRATED_LANGUAGES = new Set(['de', 'en', 'es', 'fr', 'ru']);
const MEASURED_LANGUAGES = new Set([...CALIBRATED_LANGUAGES, 'ja', 'th', 'zh']);
/** For input that was measured, and is nearly calibrated. */
export const APPROXIMATE_COUNT_WARNING =
  'On held-out data of this kind, the predicted number of wrong words was sometimes off by more than a fifth.';
const MAX_MISMATCH_FRACTION = 0.25;

const INSUFFICIENT_EVIDENCE_MESSAGE =
  'Not enough evidence: the words alone do not show which are wrong. Give word confidences, ' +
  'an N-best list, lattices, another system, or audio with --verifier, or train a model on your own data.';

/** Why a model predicts nothing for a hypothesis, or why it may not be calibrated for it. */
export interface ModelLimits {
  readonly reason?: string;
  readonly calibrationWarning?: string;
}

export function createBuiltInEstimator(corpus: Corpus, scored: ScoringInput): ConfidenceEstimator {
  // Lattices are slow to read, and add little to an N-best list that was extracted from them.
  const excluded: EvidenceKind[] = scored.system.nbest.length > 1 ? ['lattice'] : [];
  return new ConfidenceEstimator(corpus, scored, loadBuiltInModel(corpus.fileSystem), excluded);
}

export function findBuiltInModelLimits(
  { extractor: { evidence, languages } }: ConfidenceEstimator,
  corpus: Corpus,
  { system }: ScoringInput,
): ModelLimits {
  const { unit, normalize } = corpus.settings;
  if (!evidence.some((kind) => INFORMATIVE_EVIDENCE.includes(kind))) {
    return { reason: INSUFFICIENT_EVIDENCE_MESSAGE };
  }
  const detectedLanguages = languages.filter((language) => language !== undefined);
  const otherLanguage = detectedLanguages.find((language) => !MEASURED_LANGUAGES.has(language));
  if (otherLanguage !== undefined) {
    return {
      calibrationWarning: `The built-in model was not measured on the language "${otherLanguage}".`,
    };
  }
  if (detectedLanguages.length === 0) {
    return { calibrationWarning: 'The language could not be detected. Give it with --language.' };
  }
  if (unit === 'char') {
    return { calibrationWarning: 'The built-in model was not measured with --unit char.' };
  }
  const family = findRecognizerFamily(system.tokenized.transcript);
  const normalizations = CALIBRATED_NORMALIZATIONS[family ?? ''];
  if (!(normalizations ?? ['basic']).includes(normalize)) {
    return {
      calibrationWarning: `The built-in model was not shown to be calibrated for this recogniser with --normalize ${normalize}.`,
    };
  }
  if (hasMismatchedNbestList(system)) {
    return {
      calibrationWarning:
        'The N-best lists often begin with other words than the hypothesis. With such lists the built-in model ranks words well, but gives too many a low confidence.',
    };
  }
  if (normalizations || evidence.includes('scores')) {
    const isCalibrated = detectedLanguages.every((language) => CALIBRATED_LANGUAGES.has(language));
    return isCalibrated ? {} : { calibrationWarning: APPROXIMATE_COUNT_WARNING };
  }
  return {
    calibrationWarning:
      family !== undefined || evidence.includes('systems')
        ? APPROXIMATE_COUNT_WARNING
        : 'The file does not identify a recogniser that the built-in model was measured on, so it ranks the words better than it estimates how many are wrong.',
  };
}

/** Applies the result of `createBuiltInEstimator`, and adds the causes that the audio shows. */
export function applyBuiltInModel(
  corpus: Corpus,
  estimator: ConfidenceEstimator,
  utterances: readonly number[],
): ModelOutput | undefined {
  const output = estimator.estimate(utterances, INFORMATIVE_EVIDENCE);
  return output && addAcousticCauses(output, getAcousticEvidence(corpus, estimator.tokenized));
}

/**
 * True for lists such as PocketSphinx's. With them, the model was off by 20 points on a held-out
 * corpus.
 */
function hasMismatchedNbestList({ tokenized, nbest }: ScoringInput['system']): boolean {
  const [topEntries] = nbest;
  const listedUtterances = topEntries
    ? [...topEntries.entries.keys()].filter((utterance) => topEntries.entries[utterance] !== ABSENT)
    : [];
  const mismatched = listedUtterances.filter(
    (utterance) => !haveSameTokens(tokenized, utterance, topEntries, utterance),
  );
  return mismatched.length > MAX_MISMATCH_FRACTION * listedUtterances.length;
}
