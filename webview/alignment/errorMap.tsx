import type { RefObject, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { AlignmentOutline, CellPosition } from '../../src/protocol/report.ts';
import { formatCountWithNoun, formatCount } from '../format.ts';
import { getRenderedLines } from './navigation.ts';
import type { Line } from './wrapping.ts';

interface Props {
  readonly outline: AlignmentOutline;
  readonly scroller: RefObject<HTMLElement | null>;
  readonly onSelect: (cellPosition: CellPosition) => void;
}

/**
 * One strip per system, darker where its errors cluster. Keyboard users have the N and P keys
 * instead.
 */
export function ErrorMap({ outline, scroller, onSelect }: Props): VNode {
  const { rows, slotCount, slotsPerBin, navigationTargets, hasHighlights } = outline;
  const visibleRange = useVisibleSlots(scroller);
  const strips = [...rows.entries()].filter(
    ([, { role }]) => role === 'system' || role === 'fusion',
  );
  // The opened system sets the colour scale, so that a much worse system does not reduce its
  // contrast.
  const maxCount = Math.max(1, ...strips[0][1].markCounts);
  const noun = rows[0].role === 'reference' ? 'error' : 'doubtful slot';
  const getBinIndex = ({ slot }: CellPosition): number => Math.floor(slot / slotsPerBin);
  const highlightedBins = new Set(hasHighlights ? navigationTargets.map(getBinIndex) : []);
  const binCount = rows[0].markCounts.length;
  const formatSlotPercent = (slots: number): string =>
    `${(100 * slots) / (binCount * slotsPerBin)}%`;
  const selectBin = (binIndex: number, rowIndex: number): void =>
    onSelect(
      navigationTargets.find(
        (target) => getBinIndex(target) === binIndex && (hasHighlights || target.row === rowIndex),
      ) ?? { slot: binIndex * slotsPerBin, row: rowIndex },
    );
  return (
    <div
      class="error-map"
      role="img"
      aria-label={`Map of ${noun}s over ${formatCountWithNoun(slotCount, 'slot')}`}
    >
      <div class="map-names">
        {strips.map(([rowIndex, { name }]) => (
          <bdi key={rowIndex}>{name}</bdi>
        ))}
      </div>
      <div class="map-strips">
        {strips.map(([rowIndex, { name, markCounts }]) => (
          <div key={rowIndex} class="map-strip">
            {markCounts.map((count, binIndex) => (
              <span
                key={binIndex}
                class={highlightedBins.has(binIndex) ? 'highlighted' : undefined}
                title={`${formatCountWithNoun(count, noun)} in ${name}, from slot ${formatCount(binIndex * slotsPerBin + 1)}`}
                style={{ '--share': Math.min(1, count / maxCount) }}
                onClick={() => selectBin(binIndex, rowIndex)}
              />
            ))}
          </div>
        ))}
        <div
          class="map-window"
          style={{
            left: formatSlotPercent(visibleRange.start),
            width: formatSlotPercent(visibleRange.end - visibleRange.start),
          }}
        />
      </div>
    </div>
  );
}

export function useVisibleSlots(scroller: Props['scroller']): Line {
  const [visibleRange, setVisibleRange] = useState<Line>({ start: 0, end: 0 });
  useEffect(() => {
    const container = scroller.current!;
    const updateVisibleRange = (): void => {
      const { top, bottom } = container.getBoundingClientRect();
      const visibleLines = getRenderedLines(container).filter(({ element }) => {
        const box = element.getBoundingClientRect();
        return box.bottom > top && box.top < bottom;
      });
      if (visibleLines.length > 0) {
        setVisibleRange({ start: visibleLines[0].start, end: visibleLines.at(-1)!.end });
      }
    };
    updateVisibleRange();
    const observer = new MutationObserver(updateVisibleRange);
    observer.observe(container, { childList: true, subtree: true });
    container.addEventListener('scroll', updateVisibleRange);
    return () => {
      observer.disconnect();
      container.removeEventListener('scroll', updateVisibleRange);
    };
  }, [scroller]);
  return visibleRange;
}
