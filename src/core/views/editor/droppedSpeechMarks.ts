import { getAcousticEvidence } from '../../evidence/acoustics/acousticEvidence.ts';
import { describeDroppedSpeech } from '../../evidence/acoustics/droppedSpeech.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import type { FileView, TextRange } from './fileView.ts';

/** Speech for which the file has no words, beside the nearest word that it has. */
export interface DroppedSpeechMark {
  readonly range: TextRange;
  readonly placement: 'before' | 'after';
  readonly expectedDeletions: number;
  readonly description: string;
}

/** Returns nothing if there is a reference, since its deletions are marked instead. */
export function findDroppedSpeechMarks(view: FileView): DroppedSpeechMark[] {
  const { evaluation, hypothesisId, sourceIndex } = view;
  if (evaluation.reference || hypothesisId.rank > 0) {
    return [];
  }
  const { corpus } = evaluation;
  const { tokenized } = corpus.systems[hypothesisId.systemIndex];
  const evidence = getAcousticEvidence(corpus, tokenized);
  if (!evidence.hasAudio) {
    return [];
  }
  const { sources, starts, ends } = tokenized.transcript.entries;
  const fileEntries = [...sources.keys()].filter((entry) => sources[entry] === sourceIndex);
  return evidence.getRecordings(fileEntries).flatMap(({ droppedSpeech, entries: [entry] }) =>
    droppedSpeech.map((span): DroppedSpeechMark => {
      const isBefore = span.previousToken === ABSENT && span.nextToken !== ABSENT;
      const token = isBefore ? span.nextToken : span.previousToken;
      return {
        range:
          token === ABSENT
            ? view.getRange(starts[entry], ends[entry])
            : view.getWordRange(tokenized.words[token]),
        placement: isBefore ? 'before' : 'after',
        expectedDeletions: span.expectedDeletions,
        description: describeDroppedSpeech(span),
      };
    }),
  );
}
