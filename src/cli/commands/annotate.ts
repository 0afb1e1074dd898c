import { type Command } from 'commander';
import {
  ANNOTATION_EXTENSIONS,
  describeDroppedSpeech,
  FLAG_LABELS,
  type AnnotateOptions,
  type AnnotateResult,
} from '../../core/index.ts';
import { formatAdaptation } from '../../node/text/formatAdaptation.ts';
import { createSession } from '../createSession.ts';
import {
  createAnalysisCommand,
  createJsonOption,
  SCORING_GROUPS,
  createOutputOption,
  type CommonFlags,
} from '../options.ts';
import { formatPercent } from '../terminal.ts';
import { printResult } from '../writeResult.ts';

const MAX_LISTED_SPANS = 5;

type AnnotateFlags = CommonFlags & AnnotateOptions & { readonly model?: string };

export function addAnnotateCommand(program: Command): void {
  createAnalysisCommand(program, 'annotate', [...SCORING_GROUPS, 'evidence'])
    .description("predict the confidence and error causes of the first system's words")
    .addOption(createOutputOption(ANNOTATION_EXTENSIONS))
    .option('--model <file>', 'short for --confidence-model')
    .option('--all-entries', 'annotate every entry of its N-best lists')
    .option('--explain', 'add the most influential features for each word')
    .addOption(createJsonOption())
    .action(runAnnotate);
}

function runAnnotate(systems: string[], flags: AnnotateFlags): void {
  const confidenceModel = flags.model ?? flags.confidenceModel;
  const session = createSession(systems, { ...flags, confidenceModel });
  printResult(session.annotateWords(flags), formatSummary, flags);
}

function formatSummary(summary: AnnotateResult): string {
  const { wordCount, judgedCount, output, meanConfidence, model, evidence, files, caveat } =
    summary;
  const unscoredNote =
    judgedCount < wordCount ? ` (${wordCount - judgedCount} without a confidence)` : '';
  const lines = [`Wrote ${wordCount} words to ${output}${unscoredNote}`];
  if (meanConfidence !== null) {
    lines.push(
      `Model: ${model}, ${caveat === undefined ? 'calibrated' : `not calibrated here. ${caveat}`}`,
      `Evidence: ${evidence.join(', ')}${files.length > 0 ? ` (${files.join(', ')})` : ''}`,
      `Predicted to be wrong: ${formatPercent(1 - meanConfidence)} of the words`,
    );
  }
  if (summary.adaptation) {
    lines.push(formatAdaptation(summary.adaptation));
  }
  for (const [flag, label] of Object.entries(FLAG_LABELS)) {
    lines.push(
      ...(flag in summary.flagged ? [`Flagged as ${label}: ${summary.flagged[flag]} words`] : []),
    );
  }
  const spans = (summary.droppedSpeech ?? []).toSorted(
    (a, b) => b.expectedDeletions - a.expectedDeletions,
  );
  lines.push(
    ...spans.slice(0, MAX_LISTED_SPANS).map((span) => `${span.id}: ${describeDroppedSpeech(span)}`),
  );
  if (spans.length > MAX_LISTED_SPANS) {
    lines.push(`--json lists all ${spans.length} spans of dropped speech.`);
  }
  return lines.join('\n');
}
