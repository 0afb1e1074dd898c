import type { VNode } from 'preact';
import type {
  AlignedCell,
  AlignmentOutline,
  CellPosition,
  Slots,
  AudioClipInfo,
  TimeSpan,
} from '../../src/protocol/report.ts';
import { getCellDetails } from '../alignment/slotCell.tsx';
import { useProgressiveQuery } from '../data/useQuery.ts';
import { useReport } from '../viewState.ts';
import { computeSpanStyle } from './useVisibleSpan.ts';

/** Labels alternate between rows, so that a short word's label can extend under its neighbour. */
const LABEL_ROW_COUNT = 2;

interface Props {
  readonly outline: AlignmentOutline;
  readonly clipInfo: AudioClipInfo;
  readonly visibleSpan: TimeSpan;
  readonly onSelect: (cellPosition: CellPosition) => void;
}

/** Words that share their times, as those of a subtitle do, share a label. */
interface Label extends TimeSpan {
  readonly cells: { readonly slot: number; readonly cell: AlignedCell }[];
}

/** The opened system's words, at their times and with the marks that the alignment gives them. */
export function TimedWords({ outline, clipInfo, visibleSpan, onSelect }: Props): VNode {
  const { slotsPerPage } = outline;
  const firstSlot = clipInfo.slotEnds.findIndex((end) => end > visibleSpan.beginSeconds);
  const lastSlot = clipInfo.slotBegins.findLastIndex((begin) => begin < visibleSpan.endSeconds);
  const page = Math.floor(Math.max(0, firstSlot) / slotsPerPage);
  // The visible span is a few seconds long, so it never covers more than two pages.
  const nextPage = lastSlot >= (page + 1) * slotsPerPage ? page + 1 : page;
  const [firstPageSlots, nextPageSlots] = [
    useSlots(outline.id, page),
    useSlots(outline.id, nextPage),
  ];
  const slots =
    nextPage > page && firstPageSlots.length > 0
      ? [...firstPageSlots, ...nextPageSlots]
      : firstPageSlots;
  const rowIndex = outline.rows.findIndex(({ role }) => role === 'system');
  const cells = slots.map((slotCells) => slotCells[rowIndex]);
  const labels = createLabels(cells, page * slotsPerPage, clipInfo);
  const renderLabel = (label: Label, index: number): VNode | null => {
    if (
      label.endSeconds < visibleSpan.beginSeconds ||
      label.beginSeconds > visibleSpan.endSeconds
    ) {
      return null;
    }
    const availableEndSeconds = labels.at(index + LABEL_ROW_COUNT)?.beginSeconds ?? Infinity;
    const availableSpan = { ...label, endSeconds: availableEndSeconds };
    const markClass = label.cells.length === 1 ? getMarkClass(label.cells[0].cell) : '';
    const rowStyle = { '--row': index % LABEL_ROW_COUNT };
    return (
      <div key={label.cells[0].slot}>
        <div
          class={`word-band ${markClass}`}
          style={{ ...computeSpanStyle(visibleSpan, label), ...rowStyle }}
        />
        <div
          class="word-label"
          style={{ ...computeSpanStyle(visibleSpan, availableSpan), ...rowStyle }}
        >
          {label.cells.map(({ slot, cell }) => (
            <bdi
              key={slot}
              class={`mark word ${getMarkClass(cell)}`}
              title={[...getCellDetails(cell, outline.rows[rowIndex]), 'Click to play'].join('\n')}
              onClick={() => onSelect({ slot, row: rowIndex })}
            >
              {cell.word?.text ?? cell.deleted}
            </bdi>
          ))}
        </div>
      </div>
    );
  };
  return <>{labels.map(renderLabel)}</>;
}

function useSlots(id: string, page: number): Slots {
  const { search, filter } = useReport().state;
  const { value = [], isStale } = useProgressiveQuery('getSlots', id, page, { search, filter });
  return isStale ? [] : value;
}

function getMarkClass({ word, isLowConfidence }: AlignedCell): string {
  return isLowConfidence ? 'doubtful' : word ? (word.operation ?? '') : 'deletion';
}

/** A word without times is positioned at the end of the previous word, or within its subtitle. */
function createLabels(
  cells: readonly AlignedCell[],
  firstSlot: number,
  clipInfo: AudioClipInfo,
): Label[] {
  const { slotBegins, slotEnds } = clipInfo;
  const labels: Label[] = [];
  let currentEndSeconds =
    slotEnds.subarray(0, firstSlot).findLast(Number.isFinite) ?? clipInfo.beginSeconds;
  cells.forEach((cell, index) => {
    if (!cell.word && cell.deleted === undefined) {
      return;
    }
    const slot = firstSlot + index;
    const isTimed = Number.isFinite(slotBegins[slot]);
    const previousLabel = labels.at(-1);
    // Times that are taken from different systems may step back.
    const beginSeconds = isTimed
      ? Math.max(slotBegins[slot], previousLabel?.beginSeconds ?? 0)
      : currentEndSeconds;
    currentEndSeconds = isTimed ? Math.max(slotEnds[slot], beginSeconds) : currentEndSeconds;
    const nextBegin = slotBegins.subarray(slot).find(Number.isFinite);
    const isWithin = previousLabel?.beginSeconds === (isTimed ? beginSeconds : nextBegin);
    if (
      previousLabel?.endSeconds === currentEndSeconds &&
      (isWithin || previousLabel.beginSeconds === beginSeconds)
    ) {
      previousLabel.cells.push({ slot, cell });
    } else {
      labels.push({ beginSeconds, endSeconds: currentEndSeconds, cells: [{ slot, cell }] });
    }
  });
  return labels;
}
