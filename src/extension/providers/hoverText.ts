import path from 'node:path';
import type { WordEvidence, WordFacts } from '../../core/index.ts';
import { formatAdaptation } from '../../node/text/formatAdaptation.ts';
import { toCodeSpan, escapeMarkdown } from '../escapeText.ts';
import { formatProbability, formatPhrase } from '../formatting.ts';

const MAX_WORDS = 30;
const MAX_ALTERNATIVES = 4;
const MAX_CAUSES = 3;
const MAX_REASONS = 3;
const MIN_CAUSE_PROBABILITY = 0.02;

function joinParagraphs(sections: readonly string[][]): string {
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join('  \n') : [])).join('\n\n');
}

/** Formats a word's observed properties as Markdown. `links` are Markdown too. */
export function formatWordFacts(facts: WordFacts, links: readonly string[]): string {
  return joinParagraphs([
    [formatHeadline(facts), ...formatGaps(facts), [formatLocation(facts), ...links].join(' · ')],
  ]);
}

/** Formats a word's prediction and its competitors as Markdown. */
export function formatWordEvidence(evidence: WordEvidence): string {
  return joinParagraphs([
    [...formatPrediction(evidence), ...formatRawConfidence(evidence), ...formatSegment(evidence)],
    [...formatSystemWords(evidence), ...formatNbestWords(evidence)],
    formatPredictionSource(evidence),
  ]);
}

function formatPrediction({ predicted: prediction, reason }: WordEvidence): string[] {
  if (!prediction) {
    return reason === undefined ? [] : [`**No prediction.** ${escapeMarkdown(reason)}`];
  }
  const { source, isBuiltIn } = prediction;
  const model = isBuiltIn ? 'the built-in model' : toCodeSpan(path.basename(source.model));
  const causes = prediction.causes
    .filter(([, probability]) => probability >= MIN_CAUSE_PROBABILITY)
    .slice(0, MAX_CAUSES)
    .map(([name, probability]) => `${escapeMarkdown(name)} ${formatProbability(probability)}`);
  const formatReasons = (title: string, isAgainst: boolean): string[] => {
    const texts = prediction.reasons
      .filter((candidate) => candidate.isAgainst === isAgainst)
      .slice(0, MAX_REASONS)
      .map(({ text }) => escapeMarkdown(text));
    return texts.length > 0 ? [`${title}: ${texts.join('; ')}`] : [];
  };
  return [
    `**Predicted: ${formatProbability(prediction.confidence)} likely right** by ${model}${source.isCalibrated ? '' : ', not calibrated here'}`,
    ...(causes.length > 0 ? [`Chance of being wrong, by cause: ${causes.join(', ')}`] : []),
    ...formatReasons('Against', true),
    ...formatReasons('For', false),
  ];
}

/** The same for every word, so it comes last. */
function formatPredictionSource({ predicted: prediction }: WordEvidence): string[] {
  if (!prediction) {
    return [];
  }
  const { evidence, caveat, adaptation } = prediction.source;
  const names = evidence.map((name) => name.replace(/ \(--.*\)/, ''));
  const sentences = [
    `Predicted from ${names.join(', ')}.`,
    adaptation && `${formatAdaptation(adaptation)}.`,
    caveat,
  ];
  return [`*${escapeMarkdown(sentences.filter(Boolean).join(' '))}*`];
}

function formatSegment({ flags, segmentFeatures }: WordEvidence): string[] {
  const features = segmentFeatures.map(
    ([name, value]) => `${toCodeSpan(name)} ${value.toFixed(2)}`,
  );
  return [
    ...(flags.length > 0 ? [`**Flagged:** ${flags.join(', ')}`] : []),
    ...(features.length > 0 ? [`Segment: ${features.join(', ')}`] : []),
  ];
}

function quoteWords(words: readonly string[]): string {
  return words.length > 0 ? toCodeSpan(formatPhrase(words, MAX_WORDS)) : '*nothing*';
}

function formatHeadline({ word, alignment, side, system }: WordFacts): string {
  if (!alignment) {
    return `${toCodeSpan(word)} · no reference`;
  }
  const name = alignment.operation[0].toUpperCase() + alignment.operation.slice(1);
  const otherSideText = side === 'hypothesis' ? 'the reference has' : `${toCodeSpan(system)} heard`;
  const operationText = `${toCodeSpan(word)} **${name}**`;
  if (alignment.operation === 'correct') {
    return side === 'hypothesis' ? operationText : `${operationText} in ${toCodeSpan(system)}`;
  }
  const kind = alignment.kind ? ` (${alignment.kind})` : '';
  return `${operationText}: ${otherSideText} ${quoteWords(alignment.counterpart)}${kind}`;
}

function formatGaps({ alignment, side }: WordFacts): string[] {
  const verb = side === 'hypothesis' ? 'Deleted' : 'Inserted';
  return Object.entries({ before: alignment?.gapBefore ?? [], after: alignment?.gapAfter ?? [] })
    .filter(([, words]) => words.length > 0)
    .map(([placement, words]) => `**${verb}** ${placement} it: ${quoteWords(words)}`);
}

function formatRawConfidence(evidence: WordEvidence): string[] {
  if (!evidence.confidence) {
    return [];
  }
  const { value, name, files } = evidence.confidence;
  const sources = files.map((file) => toCodeSpan(path.basename(file))).join(', ');
  return [`${value.toFixed(2)} ${name}${sources && `, from ${sources}`}`];
}

function formatSystemWords(evidence: WordEvidence): string[] {
  const namesByWords = new Map<string, string[]>();
  for (const { system, words } of evidence.systems) {
    namesByWords.set(quoteWords(words), [
      ...(namesByWords.get(quoteWords(words)) ?? []),
      toCodeSpan(system),
    ]);
  }
  const lines = [...namesByWords]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([words, names]) => `${words} in ${names.join(', ')}`);
  const title = evidence.side === 'hypothesis' ? 'Other systems' : 'Systems';
  return lines.length > 0 ? [`**${title}:** ${lines.join(' · ')}`] : [];
}

function formatNbestWords({ nbest: entries }: WordEvidence): string[] {
  const total = entries.reduce((sum, entry) => sum + entry.entryCount, 0);
  const alternatives = entries
    .slice(0, MAX_ALTERNATIVES)
    .map(({ words, entryCount: count, posterior }) => {
      const weight = posterior === undefined ? '' : ` (posterior ${posterior.toFixed(2)})`;
      return `${quoteWords(words)} ${count} of ${total}${weight}`;
    });
  const overflow =
    entries.length > alternatives.length ? [`${entries.length - alternatives.length} more`] : [];
  return total > 0 ? [`**N-best entries:** ${[...alternatives, ...overflow].join(' · ')}`] : [];
}

function formatLocation({ utteranceId, times, transcriber }: WordFacts): string {
  const timeText = times
    ? ` · ${times.beginSeconds.toFixed(2)}–${times.endSeconds.toFixed(2)} s`
    : '';
  const transcriberText = transcriber === undefined ? '' : ` by ${toCodeSpan(transcriber)}`;
  return `Utterance ${toCodeSpan(utteranceId)}${transcriberText}${timeText}`;
}
