import { countTotalErrors, type ErrorCounts } from '../../alignment/errorCounts.ts';
import type { Ensemble } from '../../corpus/ensemble.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import type { OutputUtterance } from '../../formats/outputUtterances.ts';
import { readTranscript } from '../../formats/readTranscript.ts';
import { seglstFormat } from '../../formats/readers/seglst.ts';
import { omitsTextIds, writesConfidences, writeTranscript } from '../../formats/writeTranscript.ts';
import { toPlainLines } from '../../inputs/loading/numberedLines.ts';
import { generateFusedUtterances } from './fusedTranscript.ts';

export interface FusedText {
  readonly text: string;
  readonly utteranceCount: number;
  readonly wordCount: number;
}

export function formatFusedText(
  evaluation: Evaluation,
  ensemble: Ensemble,
  extension: string,
): FusedText {
  const counts = { utteranceCount: 0, wordCount: 0 };
  const withConfidences = writesConfidences(extension);
  function* iterateAndCount(): Generator<OutputUtterance> {
    for (const utterance of generateFusedUtterances(evaluation, ensemble, withConfidences)) {
      counts.utteranceCount++;
      counts.wordCount += utterance.words.length;
      yield utterance;
    }
  }
  const utterances =
    evaluation.utteranceSet.pairingUnit === 'line'
      ? withBlankLines(evaluation, [...iterateAndCount()])
      : iterateAndCount();
  const text =
    getOutputFormat(evaluation, extension) === 'lines'
      ? Array.from(utterances, formatPlainLine).join('')
      : writeTranscript(utterances, extension);
  return { text, ...counts };
}

/**
 * Restores the lines that are blank in every system: they are not utterances, but preserve the line
 * numbers.
 */
function withBlankLines({ plan }: Evaluation, fused: OutputUtterance[]): OutputUtterance[] {
  const byLine = new Map(fused.map((utterance) => [utterance.id, utterance]));
  const lines = plan.systems.map(({ transcript }) => transcript.entries.ids);
  return lines.find((ids) => ids.length > 0)!.map((id) => byLine.get(id) ?? { id, words: [] });
}

/** Parses `written.text`, which was formatted from `votingEvaluation`, and scores it like any other system. */
export function scoreWrittenOutput(
  evaluation: Evaluation,
  votingEvaluation: Evaluation,
  written: { readonly output: string; readonly extension: string; readonly text: string },
): ErrorCounts {
  const { plan } = evaluation;
  const { output: path, extension, text } = written;
  const readOptions = {
    format: getOutputFormat(votingEvaluation, extension),
    minLines: plan.references.at(0)?.entries.ids.length,
  };
  const parsed = readTranscript([{ path, text }], readOptions);
  const isByLine = [evaluation, votingEvaluation].some(
    ({ utteranceSet }) => utteranceSet.pairingUnit === 'line',
  );
  const transcript = isByLine && parsed.keyType !== 'line' ? toPlainLines(parsed) : parsed;
  const systems = [{ name: path, transcript, loadNbest: () => undefined }];
  const scored = evaluation.derive({ systems });
  return countTotalErrors(scored.systems[0].alignment!);
}

/** Inputs without ids are written without ids, so that the output pairs with the same reference. */
function getOutputFormat({ utteranceSet }: Evaluation, extension: string): string {
  const hasNoIds = utteranceSet.pairingUnit === 'line' || omitsTextIds(utteranceSet.recordings);
  const textFormat = hasNoIds ? 'lines' : 'kaldi';
  return (
    { '.txt': textFormat, '.json': seglstFormat.name }[extension] ?? extension.slice('.'.length)
  );
}

function formatPlainLine({ words }: OutputUtterance): string {
  return `${words.map(({ spelling }) => spelling).join(' ')}\n`;
}
