import { cachePerOwner, ResultCache } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { requireAlignment } from '../../metrics/errors/requireAlignment.ts';
import type { Metric } from '../../metrics/metric.ts';
import {
  attributeSpeakers,
  groupIntoRuns,
  WDER,
} from '../../metrics/speakers/wordDiarizationErrorRate.ts';
import { getUnits } from '../../metrics/units.ts';
import { CASE_ERROR_RATE, differsInCase } from '../../metrics/writing/caseErrorRate.ts';
import { PUNCTUATION_ERROR_RATE } from '../../metrics/writing/punctuationErrorRate.ts';
import { alignWrittenTokens } from '../../metrics/writing/writtenTokens.ts';
import type { FileView, TextRange } from './fileView.ts';

export type MetricMarkType = 'speakers' | 'punctuation' | 'case';

/** An error that WER does not count, on a word of the hypothesis. */
export interface MetricMark {
  readonly type: MetricMarkType;
  readonly range: TextRange;
  /** The text to show after the word. It may be empty. */
  readonly label: string;
  readonly description: string;
}

type WordMark = Pick<MetricMark, 'label' | 'description'> & { readonly word: number };

interface MarkSource {
  readonly metric: Metric;
  /** `unit` is one of the units of `metric`. */
  findMarks(evaluation: Evaluation, systemIndex: number, unit: number): WordMark[];
}

const MARK_SOURCES: Readonly<Record<MetricMarkType, MarkSource>> = {
  speakers: { metric: WDER, findMarks: findSpeakerMarks },
  punctuation: { metric: PUNCTUATION_ERROR_RATE, findMarks: findPunctuationMarks },
  case: { metric: CASE_ERROR_RATE, findMarks: findCaseMarks },
};

const getMarkCache = cachePerOwner((_: Evaluation) => new ResultCache());

/** The marks of `type` within `ranges`. None unless the files support its metric. */
export function computeMetricMarks(
  view: FileView,
  ranges: readonly TextRange[],
  type: MetricMarkType,
): MetricMark[] {
  const { evaluation, side, hypothesisId } = view;
  if (!evaluation.reference || side === 'reference' || hypothesisId.rank > 0) {
    return [];
  }
  const source = MARK_SOURCES[type];
  const cache = getMarkCache(evaluation);
  const isSupported = cache.getOrCompute(type, () =>
    source.metric.requirements.every((requirement) => requirement.isMet(evaluation)),
  );
  if (!isSupported) {
    return [];
  }
  const excerpt = view.createExcerpt(ranges);
  const units = getUnits(evaluation, source.metric.unit);
  const visibleUnits = new Set(
    excerpt.findUtterances().map((utterance) => units.getUnit(utterance)),
  );
  const { systemIndex } = hypothesisId;
  return [...visibleUnits]
    .flatMap((unit) =>
      cache.getOrCompute(`${type} ${systemIndex} ${unit}`, () =>
        source.findMarks(evaluation, systemIndex, unit),
      ),
    )
    .filter(({ word }) => excerpt.hasWord(word))
    .map(({ word, ...texts }) => ({ type, range: view.getWordRange(word), ...texts }));
}

/** The last word of each run is labelled with its true speaker. */
function findSpeakerMarks(
  evaluation: Evaluation,
  systemIndex: number,
  recording: number,
): WordMark[] {
  const alignment = requireAlignment(evaluation, systemIndex);
  const utterances = getUnits(evaluation, 'recording').getUtterances(recording);
  return groupIntoRuns(attributeSpeakers(alignment, utterances), alignment.hypothesis).flatMap(
    (run) =>
      run.map(({ hypothesisPosition, referenceSpeaker, hypothesisSpeaker }, index) => ({
        word: alignment.hypothesis.words[hypothesisPosition],
        label: index === run.length - 1 ? `⟨${referenceSpeaker}⟩` : '',
        description: `Wrong speaker: said by ${referenceSpeaker}, given to ${hypothesisSpeaker}.`,
      })),
  );
}

/** A missing mark is shown on the word before it. */
function findPunctuationMarks(
  evaluation: Evaluation,
  systemIndex: number,
  utterance: number,
): WordMark[] {
  let latestWord: number | undefined;
  return alignWrittenTokens(evaluation, systemIndex, utterance).flatMap(
    ({ reference, hypothesis }) => {
      const word = (latestWord = hypothesis?.word ?? latestWord);
      const expected = reference?.isMark ? reference.text : undefined;
      const actual = hypothesis?.isMark ? hypothesis.text : undefined;
      if (expected === actual || word === undefined) {
        return [];
      }
      if (actual === undefined) {
        return {
          word,
          label: `[−${expected}]`,
          description: `Punctuation: "${expected}" is missing.`,
        };
      }
      return expected === undefined
        ? { word, label: `[+${actual}]`, description: `Punctuation: "${actual}" is inserted.` }
        : {
            word,
            label: `→${expected}`,
            description: `Punctuation: the reference has "${expected}".`,
          };
    },
  );
}

function findCaseMarks(evaluation: Evaluation, systemIndex: number, utterance: number): WordMark[] {
  return alignWrittenTokens(evaluation, systemIndex, utterance).flatMap(
    ({ reference, hypothesis }) =>
      reference &&
      !reference.isMark &&
      reference.id === hypothesis?.id &&
      differsInCase(reference, hypothesis)
        ? {
            word: hypothesis.word,
            label: `→${reference.text}`,
            description: `Case: the reference has "${reference.text}".`,
          }
        : [],
  );
}
