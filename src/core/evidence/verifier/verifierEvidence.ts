import { InputError } from '../../base/problem.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { getEvidence, type EvidenceContext } from '../evidenceContext.ts';
import { getWrittenTimes, type WordTimes } from '../writtenTimes.ts';
import { planVerification } from './planVerification.ts';
import {
  VERIFIER_COLUMNS,
  type VerificationRequest,
  type VerifierFileSystem,
  type VerifierScores,
} from './verifierFormat.ts';

/** The stored scores of a transcript. */
export interface VerifierEvidence {
  /**
   * By word index: the scores of the word, or of each character in a script without spaces. Their
   * times are relative to the utterance, like the transcript's own.
   */
  readonly scoresByWord: ReadonlyMap<number, readonly VerifierScores[]>;
  readonly files: readonly string[];
}

/** Returns undefined unless the setting `verifier` is given and has scores for `transcript`. */
export function getVerifierEvidence(
  context: EvidenceContext,
  transcript: Transcript,
): VerifierEvidence | undefined {
  return context.settings.verifier === undefined
    ? undefined
    : getEvidence(context).getOrLoad(loadVerifierEvidence, transcript);
}

/** Fills in the times that `times` lacks. */
export function withVerifierTimes(
  context: EvidenceContext,
  transcript: Transcript,
  times: WordTimes,
): WordTimes {
  const evidence = getVerifierEvidence(context, transcript);
  if (!evidence) {
    return times;
  }
  const beginSeconds = times.beginSeconds.slice();
  const endSeconds = times.endSeconds.slice();
  for (const [word, scores] of evidence.scoresByWord) {
    if (Number.isNaN(beginSeconds[word])) {
      beginSeconds[word] = roundSeconds(scores[0].beginSeconds);
      endSeconds[word] = roundSeconds(scores.at(-1)!.endSeconds);
    }
  }
  return { ...times, beginSeconds, endSeconds };
}

/** Returns `transcript` with the verifier's times for the words that have none. */
export function getTimedTranscript(context: EvidenceContext, transcript: Transcript): Transcript {
  if (!getVerifierEvidence(context, transcript)) {
    return transcript;
  }
  const { beginSeconds, endSeconds } = withVerifierTimes(
    context,
    transcript,
    getWrittenTimes(context, transcript),
  );
  const durationSeconds = endSeconds.map((end, word) => end - beginSeconds[word]);
  return { ...transcript, words: { ...transcript.words, beginSeconds, durationSeconds } };
}

/**
 * Lists the requests of `transcripts` that have no stored scores, with those on the same audio
 * adjacent. Throws an `InputError` if no word has audio.
 */
export function listPendingRequests(
  context: EvidenceContext,
  transcripts: readonly Transcript[],
  verifier: string,
): VerificationRequest[] {
  const requests = transcripts
    .flatMap((transcript) => planVerification(context, transcript))
    .map(({ request }) => request);
  if (requests.length === 0) {
    throw InputError.fromMessage(
      transcripts[0].path,
      'The verifier needs audio, and none was found for these words. Name each audio file after its recording, and give the directory with --audio or "audio" in misheard.json.',
    );
  }
  const pending = requests.filter((request) => !readScores(context, verifier, request));
  const byAudio = Map.groupBy(pending, ({ path, beginSeconds }) => `${beginSeconds} ${path}`);
  return [...byAudio.values()].flat();
}

function roundSeconds(seconds: number): number {
  return Math.round(100 * seconds) / 100;
}

function readScores(
  { fileSystem }: EvidenceContext,
  verifier: string,
  request: VerificationRequest,
): Float32Array | undefined {
  return (fileSystem as Partial<VerifierFileSystem>).readVerifierScores?.(verifier, request);
}

function loadVerifierEvidence(
  context: EvidenceContext,
  transcript: Transcript,
): VerifierEvidence | undefined {
  const verifier = context.settings.verifier!;
  const scoresByWord = new Map<number, VerifierScores[]>();
  const files = new Set<string>();
  let unverifiedCount = 0;
  for (const { request, words, file } of planVerification(context, transcript)) {
    const values = readScores(context, verifier, request);
    if (!values) {
      unverifiedCount += new Set(words).size;
      continue;
    }
    files.add(file.origin);
    words.forEach((word, row) => {
      const scores = Object.fromEntries(
        VERIFIER_COLUMNS.map((name, column) => [
          name,
          values[row * VERIFIER_COLUMNS.length + column],
        ]),
      ) as VerifierScores;
      scores.beginSeconds -= file.offsetSeconds;
      scores.endSeconds -= file.offsetSeconds;
      scoresByWord.set(word, [...(scoresByWord.get(word) ?? []), scores]);
    });
  }
  if (unverifiedCount > 0) {
    getEvidence(context).addWarning({
      file: transcript.path,
      message: `${unverifiedCount} words have not been verified against their audio. Give --verifier ${verifier} on the command line, or run "Misheard: Verify Against Audio".`,
    });
  }
  return scoresByWord.size > 0 ? { scoresByWord, files: [...files] } : undefined;
}
