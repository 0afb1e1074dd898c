import { Aligner } from '../../alignment/aligner.ts';
import { countErrors } from '../../alignment/errorCounts.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { maximizeGain } from '../../numeric/assignment.ts';
import {
  EDIT_COUNTS,
  computeRatio,
  sumCounts,
  type BaseScore,
  type Metric,
  type Counts,
} from '../metric.ts';
import { convertCountsToGain, convertGainToCounts, computeTimedGain } from './gainTable.ts';
import {
  listRequirements,
  DEFAULT_WORD_COLLAR_SECONDS,
  collectRecordingSides,
  type TimedTokens,
  type SpeakerTokens,
} from './speakerStreams.ts';

/** A reference speaker and the hypothesis speaker mapped to them. Either is null if there is none. */
interface SpeakerScore extends BaseScore {
  readonly reference: string | null;
  readonly hypothesis: string | null;
}

/** Returns the stream of each reference speaker, or -1, that gives the fewest errors in all. */
function mapSpeakers(
  references: readonly TimedTokens[],
  streams: readonly TimedTokens[],
  isTimed: boolean,
  aligner: Aligner,
): Int32Array {
  const gains = references.map((reference) => {
    if (isTimed) {
      return streams.map((stream) => computeTimedGain(reference, stream));
    }
    const getGain = ({ tokens }: TimedTokens): number =>
      reference.tokens.length + tokens.length - aligner.computeDistance(reference.tokens, tokens);
    return streams.map(getGain);
  });
  return maximizeGain(references.length, streams.length, (row, column) => gains[row][column]);
}

function createPermutationMetric(name: string, heading: string, isTimed: boolean): Metric {
  return {
    name,
    unit: 'recording',
    requirements: listRequirements(isTimed ? ['speakers', 'times'] : ['speakers']),
    counts: [
      ...EDIT_COUNTS,
      { key: 'missedSpeakers', heading: 'Missed speakers' },
      { key: 'inventedSpeakers', heading: 'Invented' },
    ],
    rates: [],
    detailTable: {
      key: 'mapping',
      title: 'Speaker mapping',
      headings: ['Recording', 'Speaker', 'Mapped to', heading, 'Errors', 'Words'],
      textColumnCount: 3,
      getCells: (row: SpeakerScore & { readonly recording: string }) => [
        row.recording,
        row.reference ?? '(none)',
        row.hypothesis ?? '(none)',
        { rate: row.errorRate },
        row.errors,
        row.referenceLength,
      ],
    },
    getHeadings: () => ({ errorRate: heading, referenceLength: 'Words' }),
    createCounter(evaluation, systemIndex, units) {
      const speakersByUnit: SpeakerScore[][] = [];
      return {
        countUnit(unit) {
          const { speakers, counts } = scoreRecording(
            evaluation,
            systemIndex,
            units.getUtterances(unit),
            isTimed,
          );
          speakersByUnit[unit] = speakers;
          return counts;
        },
        getDetails: () => ({
          mapping: speakersByUnit.flatMap((speakers, unit) =>
            speakers.map((speaker) => ({ recording: units.ids[unit], ...speaker })),
          ),
        }),
      };
    },
  };
}

function scoreRecording(
  evaluation: Evaluation,
  systemIndex: number,
  utterances: readonly number[],
  isTimed: boolean,
): { speakers: SpeakerScore[]; counts: Counts } {
  const collar = evaluation.settings.collar ?? DEFAULT_WORD_COLLAR_SECONDS;
  const sides = collectRecordingSides(evaluation, systemIndex, utterances, collar);
  const references = sides.reference.streams;
  const { streams } = sides.hypothesis;
  const aligner = new Aligner(evaluation.progress);
  const mapping = mapSpeakers(references, streams, isTimed, aligner);
  const inventedStreams = streams.filter((_, index) => !mapping.includes(index));
  const pairs: [SpeakerTokens | undefined, SpeakerTokens | undefined][] = [
    ...references.map((reference, index): [SpeakerTokens, SpeakerTokens] => [
      reference,
      streams[mapping[index]],
    ]),
    ...inventedStreams.map((stream): [undefined, SpeakerTokens] => [undefined, stream]),
  ];
  const pairCounts = pairs.map(([reference, stream]) => {
    let gain = 0;
    if (reference && stream) {
      gain = isTimed
        ? computeTimedGain(reference, stream)
        : convertCountsToGain(countErrors(aligner.align(reference.tokens, stream.tokens)));
    }
    return convertGainToCounts(gain, reference?.tokens.length ?? 0, stream?.tokens.length ?? 0);
  });
  const speakers = pairs.map(([reference, stream], index): SpeakerScore => {
    const { errors, referenceLength } = pairCounts[index];
    return {
      reference: reference?.speaker ?? null,
      hypothesis: stream?.speaker ?? null,
      errors,
      referenceLength,
      errorRate: computeRatio(errors, referenceLength),
    };
  });
  const counts = {
    ...sumCounts(pairCounts, EDIT_COUNTS),
    missedSpeakers: Math.max(0, references.length - streams.length),
    inventedSpeakers: inventedStreams.length,
  };
  return { speakers, counts };
}

/** Concatenated minimum-permutation WER (Watanabe et al., 2020). */
export const CP_WER = createPermutationMetric('cpwer', 'cpWER', false);

/** cpWER in which only words that overlap in time may pair (von Neumann et al., 2023). */
export const TCP_WER = createPermutationMetric('tcpwer', 'tcpWER', true);
