import { getSteps, type Alignment } from '../../alignment/alignment.ts';
import { maximizeGain } from '../../numeric/assignment.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordEntry, getWordSpeaker } from '../../transcript/transcript.ts';
import { requireAlignment } from '../errors/requireAlignment.ts';
import type { Metric } from '../metric.ts';
import { factorize } from '../units.ts';
import { listRequirements } from './speakerStreams.ts';

/** A correct or substituted token, with the speaker on each side. */
export interface AttributedToken {
  /** Positions in the alignment's tokenized transcripts. */
  readonly referencePosition: number;
  readonly hypothesisPosition: number;
  readonly referenceSpeaker: string;
  readonly hypothesisSpeaker: string;
}

export interface SpeakerAttribution {
  readonly tokens: readonly AttributedToken[];
  /** The hypothesis speaker of each reference speaker, such that most tokens are attributed rightly. */
  readonly mapping: ReadonlyMap<string, string | undefined>;
  readonly misattributedTokens: readonly AttributedToken[];
}

/** Compares the speakers of the aligned tokens in the recording that consists of `utterances`. */
export function attributeSpeakers(
  alignment: Alignment,
  utterances: readonly number[],
): SpeakerAttribution {
  const getSpeaker = ({ transcript, words }: TokenizedTranscript, position: number): string =>
    getWordSpeaker(transcript, words[position]);
  const tokens = utterances
    .flatMap((utterance) => getSteps(alignment, utterance))
    .filter(({ reference, hypothesis }) => reference !== ABSENT && hypothesis !== ABSENT)
    .map(({ reference, hypothesis }) => ({
      referencePosition: reference,
      hypothesisPosition: hypothesis,
      referenceSpeaker: getSpeaker(alignment.reference, reference),
      hypothesisSpeaker: getSpeaker(alignment.hypothesis, hypothesis),
    }));
  const rows = factorize(tokens.map(({ referenceSpeaker }) => referenceSpeaker));
  const columns = factorize(tokens.map(({ hypothesisSpeaker }) => hypothesisSpeaker));
  const tokenCounts = rows.distinct.map(() => new Int32Array(columns.distinct.length));
  rows.codes.forEach((row, index) => tokenCounts[row][columns.codes[index]]++);
  const mappedColumns = maximizeGain(
    rows.distinct.length,
    columns.distinct.length,
    (row, column) => tokenCounts[row][column],
  );
  const mapping = new Map(
    rows.distinct.map((speaker, row) => [speaker, columns.distinct[mappedColumns[row]]]),
  );
  const misattributedTokens = tokens.filter(
    ({ referenceSpeaker, hypothesisSpeaker }) =>
      mapping.get(referenceSpeaker) !== hypothesisSpeaker,
  );
  return { tokens, mapping, misattributedTokens };
}

/** Groups the misattributed tokens that are consecutive in one entry of `hypothesis` and have one true speaker. */
export function groupIntoRuns(
  { tokens, mapping }: SpeakerAttribution,
  hypothesis: TokenizedTranscript,
): AttributedToken[][] {
  const getEntry = ({ hypothesisPosition }: AttributedToken): number =>
    getWordEntry(hypothesis.transcript, hypothesis.words[hypothesisPosition]);
  const runs: AttributedToken[][] = [];
  tokens.forEach((token, index) => {
    const { referenceSpeaker, hypothesisSpeaker } = token;
    if (mapping.get(referenceSpeaker) === hypothesisSpeaker) {
      return;
    }
    const previous = tokens[index - 1];
    if (
      previous?.referenceSpeaker === referenceSpeaker &&
      previous.hypothesisSpeaker === hypothesisSpeaker &&
      getEntry(previous) === getEntry(token)
    ) {
      runs.at(-1)!.push(token);
    } else {
      runs.push([token]);
    }
  });
  return runs;
}

/** Word diarization error rate (El Shafey, Soltau and Shafran, 2019). */
export const WDER: Metric = {
  name: 'wder',
  unit: 'recording',
  requirements: listRequirements(['speakers']),
  counts: [],
  rates: [],
  getHeadings: () => ({ errorRate: 'WDER', referenceLength: 'Paired words' }),
  createCounter: (evaluation, systemIndex, units) => ({
    countUnit(unit) {
      const alignment = requireAlignment(evaluation, systemIndex);
      const { tokens, misattributedTokens } = attributeSpeakers(
        alignment,
        units.getUtterances(unit),
      );
      return { errors: misattributedTokens.length, referenceLength: tokens.length };
    },
  }),
};
