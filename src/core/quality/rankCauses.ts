import { findLastIndexAtMost } from '../base/binarySearch.ts';
import { cachePerOwner } from '../base/resultCache.ts';
import { OOV } from '../confidence/model/confidenceModel.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { findMetadataFile } from '../inputs/plan.ts';
import { BASE_KINDS } from '../metrics/kinds/errorKind.ts';
import { sum } from '../numeric/vectors.ts';
import { ABSENT, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { DROPPED_SPEECH, getCauseAdvice, getEstimateLabel } from './causeDescriptions.ts';
import { getNetErrorFraction, type CauseErrors } from './causeErrors.ts';
import type { CauseEstimate, CauseExample } from './estimateResult.ts';
import { getRecordings } from './recordings.ts';
import { findTokenTimes, joinWrittenWords } from './tokenText.ts';

const EXAMPLE_COUNT = 3;
const CONTEXT_TOKEN_COUNT = 3;
/** A cause affects a recording if it adds at least this many errors. */
const MIN_RECORDING_ERRORS = 0.5;
/** A main cause also explains at least this fraction of the recording's errors. */
const MIN_MAIN_CAUSE_FRACTION = 0.25;

/**
 * Returns the names that say how the words differ, and not why. The built-in model also predicts
 * words out of vocabulary for recognisers that have none, so they are a cause only with a lexicon.
 */
export const getKindNames = cachePerOwner(({ plan, settings }: Evaluation): ReadonlySet<string> => {
  const names = new Set<string>([...BASE_KINDS, OOV, 'repetitionLoop', DROPPED_SPEECH]);
  if (settings.confidenceModel !== undefined || findMetadataFile(plan, 'lexicon') !== undefined) {
    names.delete(OOV);
  }
  return names;
});

export function findMainCause(
  errorsByCause: ReadonlyMap<string, CauseErrors>,
  recording: number,
  recordingErrors: number,
): string | null {
  let mainCause = null;
  let maxErrors = Math.max(MIN_RECORDING_ERRORS, MIN_MAIN_CAUSE_FRACTION * recordingErrors);
  for (const [name, { errors }] of errorsByCause) {
    if (errors[recording] > maxErrors) {
      mainCause = name;
      maxErrors = errors[recording];
    }
  }
  return mainCause;
}

interface RankingOptions {
  /** Multiplies every count. */
  readonly scale: number;
  /** Examples come from these recordings first, where the user can check them. */
  readonly coveredIds: ReadonlySet<string>;
}

/** Returns the causes that add at least one error, the most errors first. */
export function rankCauses(
  evaluation: Evaluation,
  tokenized: TokenizedTranscript,
  errorsByCause: ReadonlyMap<string, CauseErrors>,
  { scale, coveredIds }: RankingOptions,
): CauseEstimate[] {
  const { ids } = getRecordings(evaluation);
  const causes = Array.from(errorsByCause, ([name, { errors, exampleTokens }]) => {
    const affected = [...ids.keys()].filter(
      (recording) => errors[recording] * scale >= MIN_RECORDING_ERRORS,
    );
    const getPriority = (recording: number): number => Number(coveredIds.has(ids[recording]));
    const examples = affected
      .filter((recording) => exampleTokens[recording] !== ABSENT)
      .sort((a, b) => getPriority(b) - getPriority(a) || errors[b] - errors[a])
      .slice(0, EXAMPLE_COUNT)
      .map((recording) => createExample(evaluation, tokenized, exampleTokens[recording]));
    return {
      name,
      label: getEstimateLabel(name),
      errors: scale * getNetErrorFraction(name) * sum(errors),
      recordingCount: affected.length,
      advice: getCauseAdvice(name),
      examples,
    };
  });
  return causes.filter(({ errors }) => errors >= 1).sort((a, b) => b.errors - a.errors);
}

function createExample(
  evaluation: Evaluation,
  tokenized: TokenizedTranscript,
  token: number,
): CauseExample {
  const { offsets, words } = tokenized;
  const utterance = findLastIndexAtMost(offsets, token);
  const first = words.indexOf(words[token], offsets[utterance]);
  const end = words.lastIndexOf(words[token], offsets[utterance + 1] - 1) + 1;
  const contextFirst = Math.max(offsets[utterance], first - CONTEXT_TOKEN_COUNT);
  const contextEnd = Math.min(offsets[utterance + 1], end + CONTEXT_TOKEN_COUNT);
  return {
    id: evaluation.utteranceSet.recordings[utterance],
    wordIndex: words[token],
    beginSeconds: findTokenTimes(evaluation, tokenized, token)?.beginSeconds ?? null,
    before: joinWrittenWords(tokenized, contextFirst, first),
    word: joinWrittenWords(tokenized, first, end),
    after: joinWrittenWords(tokenized, end, contextEnd),
  };
}
