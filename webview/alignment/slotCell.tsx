import type { VNode } from 'preact';
import type { AlignedCell, AlignmentRowHeader, CellPosition } from '../../src/protocol/report.ts';
import { formatFraction, quoteText } from '../format.ts';

/**
 * At or above this confidence, the predicted cause is shown only for a word that is an observed
 * error.
 */
const CAUSE_DISPLAY_THRESHOLD = 0.75;

export const getCellId = ({ slot, row: rowIndex }: CellPosition): string =>
  `cell-${slot}-${rowIndex}`;

interface Props {
  readonly cellPosition: CellPosition;
  readonly cell: AlignedCell;
  readonly rowHeader: AlignmentRowHeader;
  readonly isActive: boolean;
  /** Confidence gauges would obscure error marks, so they are shown only without a reference. */
  readonly showsConfidence: boolean;
  readonly onClick: () => void;
}

export function SlotCell({
  cellPosition,
  cell,
  rowHeader,
  isActive,
  showsConfidence,
  onClick,
}: Props): VNode {
  const { word, deleted } = cell;
  const hasGauge = showsConfidence && word?.confidence !== undefined;
  const classes = [
    'mark',
    word ? 'word' : 'gap',
    cell.isShifted ? 'shifted' : word?.operation,
    deleted !== undefined && (word ? 'also-deleted' : 'deletion'),
    cell.isOutvoted && 'outvoted',
    cell.isLowConfidence && 'doubtful',
    cell.isHighlighted && 'highlighted',
    hasGauge && 'gauged',
    isActive && 'active',
  ];
  const details = getCellDetails(cell, rowHeader);
  return (
    <div
      id={getCellId(cellPosition)}
      role="gridcell"
      class={classes.filter(Boolean).join(' ')}
      style={hasGauge ? { '--confidence': word.confidence } : undefined}
      title={details.join('\n')}
      aria-label={details.join(', ')}
      onClick={onClick}
    >
      <bdi>{word?.text ?? deleted}</bdi>
    </div>
  );
}

/** Observed details come first, then predicted ones. */
export function getCellDetails(cell: AlignedCell, rowHeader: AlignmentRowHeader): string[] {
  const { word, deleted, isOutvoted, kind } = cell;
  const isWrong = word?.operation === 'substitution' || word?.operation === 'insertion';
  const needsCause = isWrong || (word?.confidence ?? 1) < CAUSE_DISPLAY_THRESHOLD;
  return [
    word ? quoteText(word.text) : 'no word',
    word?.referenceText !== undefined && `substituted for ${quoteText(word.referenceText)}`,
    word?.operation === 'insertion' && 'inserted',
    deleted !== undefined && `${quoteText(deleted)} deleted`,
    kind !== undefined && `kind: ${kind}`,
    isOutvoted && 'outvoted',
    word?.written !== undefined && `written ${quoteText(word.written)}`,
    word?.compared !== undefined && `compared as ${quoteText(word.compared)}`,
    word?.confidence !== undefined &&
      `${rowHeader.confidenceName} ${formatFraction(word.confidence, 2)}`,
    word?.cause !== undefined && needsCause && `predicted cause: ${word.cause}`,
  ].filter((detail) => typeof detail === 'string');
}
