import {
  ERROR_KIND_LABELS,
  type ErrorKind,
  type ListedConfusion,
  type SystemScore,
} from '../core/index.ts';
import { formatDecimal, formatTable, getDisplayWidth } from './terminal.ts';

const MAX_SHOWN_CONFUSIONS = 10;
const MAX_SHOWN_EVENTS_PER_KIND = 5;
/** With two such columns, the confusions fit in 80 columns. */
const MAX_TEXT_WIDTH = 20;

/** The tables of `--kinds`. The errors that change the meaning come first. */
export function formatErrorKinds(systems: readonly SystemScore[], rateName: string): string[] {
  return [
    ...systems.flatMap(formatMeaningErrors),
    ...systems.flatMap(formatConfusions),
    ...formatKindTotals(systems, rateName),
  ];
}

/** Returns `text` within `MAX_TEXT_WIDTH` terminal columns, or a dash if it is empty. */
function formatWords(text: string): string {
  if (getDisplayWidth(text) <= MAX_TEXT_WIDTH) {
    return text || '-';
  }
  let prefix = '';
  for (const character of text) {
    if (getDisplayWidth(prefix + character) >= MAX_TEXT_WIDTH) {
      break;
    }
    prefix += character;
  }
  return `${prefix.trimEnd()}…`;
}

function formatMeaningErrors({ name, meaningErrors = [] }: SystemScore): string[] {
  const eventsByKind = Map.groupBy(meaningErrors, ({ kind }) => kind);
  const rows = [...eventsByKind].flatMap(([kind, events]) => {
    const shownRows = events
      .slice(0, MAX_SHOWN_EVENTS_PER_KIND)
      .map(({ reference, hypothesis, file, line, column }, index) => [
        index === 0 ? ERROR_KIND_LABELS[kind] : '',
        formatWords(reference),
        formatWords(hypothesis),
        `${file}:${line}:${column}`,
      ]);
    const hiddenCount = events.length - shownRows.length;
    return hiddenCount > 0 ? [...shownRows, ['', `(${hiddenCount} more)`]] : shownRows;
  });
  const heading = ['Changes the meaning', 'Reference', name, 'Position'];
  return rows.length > 0 ? [formatTable([heading, ...rows], heading.length)] : [];
}

function formatConfusions(system: SystemScore): string[] {
  const { name, topConfusions = [], topInsertions = [], topDeletions = [] } = system;
  const createRow = ({
    reference,
    hypothesis,
    kind,
    count,
  }: ListedConfusion): (string | number)[] => [
    formatWords(reference),
    formatWords(hypothesis),
    ERROR_KIND_LABELS[kind],
    count,
  ];
  const rows = [topConfusions, topInsertions, topDeletions].flatMap((list) =>
    list.slice(0, MAX_SHOWN_CONFUSIONS).map(createRow),
  );
  return rows.length > 0 ? [formatTable([['Reference', name, 'Kind', 'Times'], ...rows], 3)] : [];
}

function formatKindTotals(systems: readonly SystemScore[], rateName: string): string[] {
  /** Returns no row if no system has an error of `kinds`. */
  const createRows = (label: string, kinds: readonly ErrorKind[]): string[][] => {
    const totals = systems.map((system) =>
      (system.kinds ?? []).filter(({ kind }) => kinds.includes(kind)),
    );
    const points = totals.map((systemTotals) =>
      systemTotals.reduce((sum, { errorRate }) => sum + 100 * (errorRate ?? 0), 0),
    );
    const hasErrors = totals.flat().some(({ errors }) => errors > 0);
    return hasErrors ? [[label, ...points.map((value) => formatDecimal(value, 2))]] : [];
  };
  const rows = [true, false].flatMap((isMeaningGroup) => {
    const kinds = (systems[0].kinds ?? [])
      .filter(({ changesMeaning }) => changesMeaning === isMeaningGroup)
      .map(({ kind }) => kind);
    return [
      ...createRows(isMeaningGroup ? 'Changes the meaning' : 'The rest', kinds),
      ...kinds.flatMap((kind) => createRows(`  ${ERROR_KIND_LABELS[kind]}`, [kind])),
    ];
  });
  const heading = [`Points of ${rateName}`, ...systems.map(({ name }) => name)];
  return rows.length > 0 ? [formatTable([heading, ...rows])] : [];
}
