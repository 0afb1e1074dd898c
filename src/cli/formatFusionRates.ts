import { getRateName, type ExplicitSettings, type SystemRate } from '../core/index.ts';
import { formatPercent, formatTable } from './terminal.ts';

export interface FusionRates {
  readonly settings: ExplicitSettings;
  readonly systems: readonly SystemRate[];
  readonly fusedErrorRate: number | null;
  readonly oracleErrorRate?: number | null;
}

/**
 * Formats the error rates of the fusion and of each system, with a note if the fusion is worse than
 * the best system.
 */
export function formatFusionRates(rates: FusionRates): string {
  const { settings, systems, fusedErrorRate, oracleErrorRate = null } = rates;
  const [bestSystem] = systems.toSorted((a, b) => (a.errorRate ?? 0) - (b.errorRate ?? 0));
  const getNote = (system: SystemRate): string =>
    system === bestSystem && systems.length > 1 ? 'best single system' : '';
  const isBound = settings.voteConfidence === 'oracle';
  const rows = [
    ['System', getRateName(settings), ''],
    ...systems.map((system) => [system.name, formatPercent(system.errorRate), getNote(system)]),
    [
      'fusion',
      formatPercent(fusedErrorRate),
      isBound ? 'a bound: oracle confidences come from the reference' : '',
    ],
    ...(oracleErrorRate === null
      ? []
      : [['oracle', formatPercent(oracleErrorRate), 'a bound: the best choice in every slot']]),
  ];
  const lines = formatTable(rows.map((row) => row.slice(0, 2)))
    .split('\n')
    .map((line, row) => `${line}  ${rows[row][2]}`.trimEnd());
  if ((fusedErrorRate ?? 0) > (bestSystem.errorRate ?? Infinity)) {
    lines.push(`The fusion is worse than ${bestSystem.name} alone.`);
  }
  return lines.join('\n');
}
