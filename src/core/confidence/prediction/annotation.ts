import { InputError, type Problem } from '../../base/problem.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import {
  getAcousticEvidence,
  listDroppedSpans,
  type DroppedSpan,
} from '../../evidence/acoustics/acousticEvidence.ts';
import { getEvidenceProblems } from '../../evidence/evidenceContext.ts';
import { getTimedTranscript } from '../../evidence/verifier/verifierEvidence.ts';
import { trainAdaptation } from '../training/trainAdaptation.ts';
import { adaptPrediction } from './adaptedPrediction.ts';
import { loadUserModel } from './loadModel.ts';
import { getPrediction } from './prediction.ts';
import { BUILT_IN, type PredictionSource } from './predictor.ts';
import { validateSameRecording } from './unrelatedSystems.ts';
import {
  WordAnnotator,
  type AnnotatedEntry,
  type AnnotationOptions,
  type AnnotationTotals,
} from './wordAnnotator.ts';

export interface Annotation {
  readonly source: PredictionSource;
  /** Created lazily, so that a whole corpus need not be in memory. */
  readonly entries: Iterable<AnnotatedEntry>;
  readonly totals: AnnotationTotals;
  /** Undefined without audio, and with a user's model. */
  readonly droppedSpeech: readonly DroppedSpan[] | undefined;
  readonly problems: readonly Problem[];
}

/** Every written word of the first system, in order. Throws if the user's model cannot be applied. */
export function annotate(inputEvaluation: Evaluation, options: AnnotationOptions = {}): Annotation {
  const normalized = applyModelNormalization(inputEvaluation);
  const evaluation = normalized.withoutReference();
  validateSameRecording(evaluation);
  const [{ nbest, transcript }] = evaluation.systems;
  if (options.allEntries && nbest.length < 2) {
    throw InputError.fromMessage(
      transcript.path,
      'Annotating every N-best entry needs N-best lists; found none.',
    );
  }
  let predictions = options.allEntries
    ? nbest.map((_, rank) => getPrediction(evaluation, 0, rank))
    : [getPrediction(evaluation, 0)];
  const [{ problem, tokenized }] = predictions;
  if (problem) {
    throw new InputError([problem]);
  }
  if (evaluation.settings.adapt && predictions[0].source.reason === undefined) {
    const adaptation = trainAdaptation(normalized);
    predictions = predictions.map((prediction) =>
      adaptPrediction(evaluation, prediction, adaptation),
    );
  }
  const [{ source }] = predictions;
  const acousticEvidence = getAcousticEvidence(evaluation, tokenized);
  // Analysing all recordings in one call keeps every core busy.
  const recordings = acousticEvidence.getRecordings();
  const droppedSpeech =
    acousticEvidence.hasAudio && source.model === BUILT_IN
      ? listDroppedSpans(recordings)
      : undefined;
  const timedTranscript = getTimedTranscript(evaluation, tokenized.transcript);
  const annotator = new WordAnnotator(timedTranscript, evaluation.vocabulary, options);
  predictions.forEach((prediction) => annotator.addPrediction(prediction, evaluation.progress));
  const entries = [...tokenized.transcript.entries.ids.keys()].filter(
    (entry) => options.allEntries || !tokenized.transcript.entries.list?.ranks[entry],
  );
  return {
    source,
    entries: {
      *[Symbol.iterator]() {
        for (const entry of entries) {
          yield annotator.createEntry(entry);
        }
      },
    },
    totals: annotator.computeTotals(entries),
    droppedSpeech,
    problems: [...evaluation.problems, ...getEvidenceProblems(evaluation)],
  };
}

/** Returns the evaluation, normalised as the model's training data was. */
export function applyModelNormalization(evaluation: Evaluation): Evaluation {
  const { settings } = evaluation;
  const { normalize, unit } = loadUserModel(evaluation) ?? settings;
  return normalize === settings.normalize && unit === settings.unit
    ? evaluation
    : evaluation.derive({ settings: { ...settings, normalize, unit } });
}
