import { alignTranscripts } from '../../alignment/alignTranscripts.ts';
import { Operation, getSteps, type Alignment, type Step } from '../../alignment/alignment.ts';
import { cachePerOwner } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { readLexicon } from '../../formats/lexicon.ts';
import { getErrorEvents } from '../../metrics/errors/errorEvents.ts';
import type { ErrorEvent } from '../../metrics/kinds/errorKind.ts';
import { KnownWords } from '../../metrics/kinds/knownWords.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpelling } from '../../transcript/transcript.ts';
import { OOV } from '../model/confidenceModel.ts';

/** A long recording is split into segments, so that even a single one can be cross-validated. */
const MAX_SEGMENT_STEPS = 400;

/** Consecutive tokens of one hypothesis, with their labels and reference words. */
export interface LabelledSegment {
  readonly utterance: number;
  readonly words: readonly LabelledToken[];
  readonly referenceWords: readonly string[];
}

export interface LabelledToken {
  /** The token's index in the tokenized transcript. */
  readonly token: number;
  readonly isWrong: boolean;
  /** It replaces a reference word that the lexicon lacks. */
  readonly isOov: boolean;
  readonly kind: string | undefined;
}

const getKnownWords = cachePerOwner(
  ({ settings: { lexicon, encoding }, fileSystem }: Evaluation) =>
    lexicon === undefined ? undefined : new KnownWords(readLexicon(fileSystem, lexicon, encoding)),
);

/** Error kinds are assigned only for a system's 1-best hypothesis. */
export function createLabelledSegments(
  evaluation: Evaluation,
  systemIndex: number,
  hypothesis: TokenizedTranscript,
): LabelledSegment[] {
  const system = evaluation.systems[systemIndex];
  const isBest = hypothesis === system.tokenized;
  const alignment = isBest
    ? system.alignment!
    : alignTranscripts(evaluation.reference!, hypothesis, evaluation);
  const segments: LabelledSegment[] = [];
  hypothesis.entries.forEach((_, utterance) => {
    evaluation.progress.report('Labelling words', utterance / hypothesis.entries.length);
    const kinds = getKindsByToken(isBest ? getErrorEvents(evaluation, systemIndex, utterance) : []);
    const steps = getSteps(alignment, utterance);
    const length = Math.ceil(steps.length / Math.ceil(steps.length / MAX_SEGMENT_STEPS));
    for (let start = 0; start < steps.length; start += length) {
      segments.push({
        utterance,
        ...labelSteps(evaluation, alignment, steps.slice(start, start + length), kinds),
      });
    }
  });
  return segments.filter(({ words }) => words.length > 0);
}

/** Labels only the 1-best tokens that are part of an error, which skips most of a corpus. */
export function labelErrorTokens(evaluation: Evaluation, systemIndex: number): LabelledToken[] {
  return evaluation.utteranceIds.flatMap((_, utterance) => {
    evaluation.progress.report('Labelling words', utterance / evaluation.utteranceIds.length);
    const events = getErrorEvents(evaluation, systemIndex, utterance);
    const steps = events.flatMap((event) => event.steps);
    return labelSteps(
      evaluation,
      evaluation.systems[systemIndex].alignment!,
      steps,
      getKindsByToken(events),
    ).words;
  });
}

/** Maps each hypothesis token of `events` to its error kind. */
function getKindsByToken(events: readonly ErrorEvent[]): Map<number, string> {
  const kinds = new Map<number, string>();
  for (const { baseKinds, steps } of events) {
    steps.forEach(({ hypothesis }, index) =>
      kinds.set(hypothesis, baseKinds[index] === 'outOfVocabulary' ? OOV : baseKinds[index]),
    );
  }
  return kinds;
}

function labelSteps(
  evaluation: Evaluation,
  { reference }: Alignment,
  steps: readonly Step[],
  kinds: ReadonlyMap<number, string>,
): Omit<LabelledSegment, 'utterance'> {
  const knownWords = getKnownWords(evaluation);
  const getReferenceWord = (token: number): string =>
    evaluation.vocabulary.words[reference.tokens[token]];
  const isOutOfVocabulary = (token: number): boolean =>
    !!knownWords?.isOutOfVocabulary(getReferenceWord(token)) &&
    knownWords.isOutOfVocabulary(getWordSpelling(reference.transcript, reference.words[token]));
  const words = steps
    .filter(({ hypothesis }) => hypothesis !== ABSENT)
    .map((step) => ({
      token: step.hypothesis,
      isWrong: step.operation !== Operation.Correct,
      isOov: step.operation === Operation.Substitution && isOutOfVocabulary(step.reference),
      kind: kinds.get(step.hypothesis),
    }));
  const referenceWords = steps
    .filter((step) => step.reference !== ABSENT)
    .map((step) => getReferenceWord(step.reference));
  return { words, referenceWords };
}
