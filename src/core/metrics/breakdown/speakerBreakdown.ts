import { getSteps, Operation, type Alignment } from '../../alignment/alignment.ts';
import { countErrors } from '../../alignment/errorCounts.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpeaker } from '../../transcript/transcript.ts';
import { requireAlignment } from '../errors/requireAlignment.ts';
import { sumCounts, type Counts } from '../metric.ts';
import { hasSpeakers } from '../speakers/speakerStreams.ts';
import { attributeSpeakers } from '../speakers/wordDiarizationErrorRate.ts';
import { createWordCounts, WORD_ERROR_RATE } from '../wordErrorRate.ts';
import { getGroupings } from './utteranceGroupings.ts';

/** The WER counts of one speaker of the reference. The null speaker has the remaining errors. */
export interface SpeakerCounts {
  readonly speaker: string | null;
  readonly utterances: readonly number[];
  /** For each system. `wrongSpeaker` counts the substitutions that have only the speaker wrong. */
  readonly counts: readonly Counts[];
}

const COUNT_DEFINITIONS = [...WORD_ERROR_RATE.counts, { key: 'wrongSpeaker' }];

/**
 * Whether speakers must be counted word by word: because an utterance has several, or because a
 * system may have given one's words to another.
 */
export function needsSpeakersByWord(evaluation: Evaluation): boolean {
  const { references, systems, settings } = evaluation;
  if (references.length > 1 || !hasSpeakers(references[0].transcript) || settings.nist) {
    return false;
  }
  const { speakers } = getGroupings(evaluation);
  return !speakers?.every(Boolean) || systems.some(({ transcript }) => hasSpeakers(transcript));
}

/** Counts each error for the speaker of its reference word; an insertion, for the nearest one. */
export function countBySpeaker(evaluation: Evaluation): SpeakerCounts[] {
  const { systems, utteranceSet } = evaluation;
  const { recordings, channels } = utteranceSet;
  const utteranceSpeakers = getGroupings(evaluation).speakers;
  const rows = new Map<string, { utterances: Set<number>; parts: Counts[][] }>();
  const conversations = Map.groupBy(
    recordings.keys(),
    (utterance) => `${recordings[utterance]} ${channels?.[utterance]}`,
  );
  systems.forEach(({ transcript }, systemIndex) => {
    const alignment = requireAlignment(evaluation, systemIndex);
    for (const utterances of conversations.values()) {
      const misattributed = hasSpeakers(transcript)
        ? attributeSpeakers(alignment, utterances).misattributedTokens
        : [];
      const wrongPositions = new Set(misattributed.map((token) => token.referencePosition));
      for (const utterance of utterances) {
        for (const [wordSpeaker, counts] of countUtterance(alignment, utterance, wrongPositions)) {
          const speaker = wordSpeaker || (utteranceSpeakers?.[utterance] ?? '');
          const row = rows.get(speaker) ?? { utterances: new Set(), parts: systems.map(() => []) };
          rows.set(speaker, row);
          row.utterances.add(utterance);
          row.parts[systemIndex].push(counts);
        }
      }
    }
  });
  return Array.from(rows, ([speaker, { utterances, parts }]) => ({
    speaker: speaker || null,
    utterances: [...utterances].sort((a, b) => a - b),
    counts: parts.map((systemParts) => sumCounts(systemParts, COUNT_DEFINITIONS)),
  }));
}

function countUtterance(
  alignment: Alignment,
  utterance: number,
  wrongPositions: ReadonlySet<number>,
): [speaker: string, counts: Counts][] {
  const { transcript, words, offsets } = alignment.reference;
  let nearestPosition = offsets[utterance];
  const isEmpty = nearestPosition === offsets[utterance + 1];
  const stepsBySpeaker = Map.groupBy(getSteps(alignment, utterance), ({ reference }) => {
    nearestPosition = reference === ABSENT ? nearestPosition : reference;
    return isEmpty ? '' : getWordSpeaker(transcript, words[nearestPosition]);
  });
  const groups = stepsBySpeaker.size > 0 ? stepsBySpeaker : new Map([['', []]]);
  return Array.from(groups, ([speaker, steps]) => {
    const operations = Uint8Array.from(steps, ({ operation }) => operation);
    let wrongSpeaker = 0;
    steps.forEach(({ operation, reference }, index) => {
      if (operation === Operation.Correct && wrongPositions.has(reference)) {
        operations[index] = Operation.Substitution;
        wrongSpeaker++;
      }
    });
    const errorCounts = countErrors(operations);
    const counts = createWordCounts(errorCounts, 1, Number(errorCounts.errors > 0));
    return [speaker, { ...counts, wrongSpeaker }];
  });
}
