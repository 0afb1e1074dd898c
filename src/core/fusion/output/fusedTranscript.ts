import { InputError } from '../../base/problem.ts';
import type { Ensemble } from '../../corpus/ensemble.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import type { OutputUtterance, OutputWord } from '../../formats/outputUtterances.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordEntry, getWordSpeaker } from '../../transcript/transcript.ts';
import { FusionWriter } from './fusionWriter.ts';

export function requireEnsemble(evaluation: Evaluation): Ensemble {
  if (!evaluation.ensemble) {
    const message = 'is a single hypothesis. Give two or more systems, or an N-best list.';
    throw InputError.fromMessage(evaluation.systems[0].transcript.path, message);
  }
  return evaluation.ensemble;
}

/**
 * Returns the fused utterances, as input for `writeTranscript`. An evaluation without a reference
 * covers every utterance.
 */
export function createFusedTranscript(evaluation: Evaluation): OutputUtterance[] {
  return [...generateFusedUtterances(evaluation)];
}

/**
 * Yields one utterance at a time, so that a writer need not hold every word of a corpus as an
 * object.
 */
export function* generateFusedUtterances(
  evaluation: Evaluation,
  ensemble: Ensemble = requireEnsemble(evaluation),
  withConfidences = true,
): Generator<OutputUtterance> {
  const writer = new FusionWriter(ensemble, evaluation.settings);
  const { recordings, channels } = evaluation.utteranceSet;
  const speakerSource = evaluation.systems.find(
    ({ transcript: { words, entries } }) => words.speakers ?? entries.speakers,
  )?.tokenized;
  let segments: OutputWord[][] = [];
  for (const [utterance, id] of recordings.entries()) {
    evaluation.progress.report('Fusing', utterance / recordings.length);
    const channel = channels?.[utterance];
    const words = writer.buildWords(utterance, withConfidences);
    segments.push(speakerSource ? withSpeakers(words, speakerSource, utterance) : words);
    // The segments of a recording are adjacent, and the output formats have one entry per
    // recording.
    if (recordings[utterance + 1] !== id || channels?.[utterance + 1] !== channel) {
      yield { id, channel, words: segments.length === 1 ? segments[0] : segments.flat() };
      segments = [];
    }
  }
}

/** Gives each word the speaker of the token of `source` that begins nearest to it. */
function withSpeakers(
  words: readonly OutputWord[],
  source: TokenizedTranscript,
  utterance: number,
): OutputWord[] {
  const { transcript, offsets } = source;
  const getBegin = (position: number): number => {
    const word = source.words[position];
    return (
      transcript.words.beginSeconds?.[word] ??
      transcript.entries.beginSeconds?.[getWordEntry(transcript, word)] ??
      NaN
    );
  };
  const hasWordTimes = transcript.words.beginSeconds !== undefined;
  const end = offsets[utterance + 1];
  let position = offsets[utterance];
  return words.map((word) => {
    // Without word times, a token has the time of its segment, so the latest one to have begun is nearest.
    const getBoundary = (): number =>
      hasWordTimes ? (getBegin(position) + getBegin(position + 1)) / 2 : getBegin(position + 1);
    while (position + 1 < end && getBoundary() <= (word.beginSeconds ?? NaN)) {
      position++;
    }
    const speaker = position < end ? getWordSpeaker(transcript, source.words[position]) : '';
    return { ...word, speaker: speaker || undefined };
  });
}
