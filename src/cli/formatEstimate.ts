import {
  getEstimateLabel,
  type BreakdownEstimate,
  type CauseEstimate,
  type EstimateReport,
  type Review,
  type SystemEstimate,
} from '../core/index.ts';
import { formatPercent, formatTable } from './terminal.ts';

const MAX_ROWS = 10;
const MAX_ADVISED_CAUSES = 3;

type Row = readonly (string | number)[];

/** An estimate does not have the precision of a measured rate. */
function formatRate(rate: number | null): string {
  return formatPercent(rate, 1);
}

function formatInterval(interval: readonly [number, number] | null): string {
  return interval?.map(formatRate).join(' to ') ?? '';
}

function formatDuration(seconds: number): string {
  if (seconds < 120) {
    return `${Math.round(seconds)} s`;
  }
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Right-aligns the `numericCount` columns after the first, and left-aligns the others. */
function formatRows(
  header: Row,
  rows: readonly Row[],
  rowLimit: number,
  numericCount = header.length,
): string {
  const shown = [header, ...rows.slice(0, rowLimit)];
  const widths = header.map((_, column) =>
    shown.reduce((width, row) => Math.max(width, String(row[column]).length), 0),
  );
  const padded = shown.map((row) =>
    row.map((cell, column) =>
      column > 0 && column <= numericCount ? String(cell).padStart(widths[column]) : cell,
    ),
  );
  const omitted = rows.length > rowLimit ? `\n${rows.length - rowLimit} more with --details` : '';
  return formatTable(padded, header.length) + omitted;
}

/** The details are those of the first system, or with `details` of each. */
export function formatEstimate(report: EstimateReport, details = false): string {
  const { systems, best, review, sample } = report;
  const rowLimit = details ? Infinity : MAX_ROWS;
  const sections = [systems.map(formatHeadline).join('\n'), best?.verdict, formatCaveats(systems)];
  if (review) {
    sections.push(formatReviewSummary(review), formatSpans(review, rowLimit));
  }
  if (sample) {
    const heading = `Transcribe these ${sample.length} recordings next, and give them with --ref:`;
    sections.push([heading, ...sample].join('\n'));
  }
  if (!review && !sample) {
    const detailed = details ? systems : systems.slice(0, 1);
    sections.push(...detailed.flatMap((system) => formatDetails(system, rowLimit)));
  }
  return sections.filter(Boolean).join('\n\n');
}

function formatHeadline({
  name,
  errorRate,
  interval,
  correction,
  recordings,
}: SystemEstimate): string {
  const rate = `${name}: estimated WER ${formatRate(errorRate)}`;
  if (!correction) {
    return `${rate} over ${recordings.length} recordings`;
  }
  const { recordingCount, uncorrectedErrorRate, sampleErrorRate, sampleInterval } = correction;
  const uncorrected = `Without the reference: ${formatRate(uncorrectedErrorRate)}.`;
  if (interval![0] === interval![1]) {
    return `${name}: measured WER ${formatRate(errorRate)}. ${uncorrected}`;
  }
  return [
    `${rate} over ${recordings.length} recordings, 95% interval ${formatInterval(interval)}`,
    `  From the ${recordingCount} with a reference alone: ${formatRate(sampleErrorRate)}, ${formatInterval(sampleInterval)}. ${uncorrected}`,
  ].join('\n');
}

function formatCaveats(systems: readonly SystemEstimate[]): string {
  const caveats = systems.map(({ source, interval }) => {
    if (interval) {
      return (
        interval[0] < interval[1] &&
        'The interval assumes that the reference covers a random sample, such as --sample draws.'
      );
    }
    return (
      source.caveat &&
      `Not calibrated here. ${source.caveat} A reference for a --sample corrects it.`
    );
  });
  return [...new Set(caveats)].filter(Boolean).join('\n');
}

function formatDetails(system: SystemEstimate, rowLimit: number): string[] {
  const { name, causes, kinds, recordings, breakdowns, errors } = system;
  const formatCauses = (title: string, rows: readonly CauseEstimate[]): string =>
    rows.length === 0
      ? ''
      : formatRows(
          [title, 'Errors', 'Share', 'Recordings'],
          rows.map((row) => [
            row.label,
            Math.round(row.errors),
            formatRate(row.errors / errors),
            row.recordingCount,
          ]),
          Infinity,
        );
  const recordingRows = recordings.map((recording) => [
    recording.id,
    formatRate(recording.errorRate),
    Math.round(recording.errors),
    getEstimateLabel(recording.likeliestCause ?? ''),
    recording.flags.map(getEstimateLabel).join(', '),
  ]);
  const advisable = [...causes, ...kinds.filter(({ advice }) => advice !== null)].sort(
    (a, b) => b.errors - a.errors,
  );
  const advised = rowLimit === Infinity ? advisable : advisable.slice(0, MAX_ADVISED_CAUSES);
  return [
    formatCauses(`Cause in ${name}`, causes),
    formatCauses(causes.length > 0 ? 'Other errors, by kind' : `Kind of error in ${name}`, kinds),
    advised.map(formatAdvice).join('\n'),
    formatRows(['Recording', 'WER', 'Errors', 'Main cause', 'Flags'], recordingRows, rowLimit, 2),
    ...breakdowns.map((breakdown) => formatBreakdown(breakdown, rowLimit)),
  ];
}

function formatAdvice({ label, advice, examples }: CauseEstimate): string {
  const exampleLines = examples.map(({ id, beginSeconds, before, word, after }) => {
    const time = beginSeconds === null ? '' : ` at ${beginSeconds.toFixed(1)} s`;
    return `  ${id}${time}: ${`${before} [${word}] ${after}`.trim()}`;
  });
  return [`${label}: ${advice ?? ''}`.trim(), ...exampleLines].join('\n');
}

function formatBreakdown({ name, groups }: BreakdownEstimate, rowLimit: number): string {
  const rows = groups.map(({ value, errorRate, errors, recordingCount }) => [
    value ?? '(none)',
    formatRate(errorRate),
    Math.round(errors),
    recordingCount,
  ]);
  return formatRows([`By ${name}`, 'WER', 'Errors', 'Recordings'], rows, rowLimit);
}

export function formatReviewSummary(review: Review): string {
  const { system, spans, durationSeconds, totalSeconds, errorShare } = review;
  const duration = `${formatDuration(durationSeconds)} of ${formatDuration(totalSeconds)}`;
  return `Review of ${system}: ${spans.length} spans, ${duration}, with about ${Math.round(100 * errorShare)}% of the errors`;
}

function formatSpans({ spans }: Review, rowLimit: number): string {
  const rows = spans.map(({ id, beginSeconds, endSeconds, errors, hasDroppedSpeech, text }) => [
    id,
    beginSeconds?.toFixed(2) ?? '',
    endSeconds?.toFixed(2) ?? '',
    errors.toFixed(1),
    hasDroppedSpeech ? '(dropped speech)' : text,
  ]);
  const header = ['Recording', 'Begin', 'End', 'Errors', 'Text'];
  return formatRows(header, rows, rowLimit, 3);
}
