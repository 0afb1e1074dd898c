import { plot, type PlotOptions, type RenderFunction } from '@observablehq/plot';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useWidth } from './useWidth.ts';

const BAR_ROW_PX = 24;
const AXIS_PX = 44;
const CHARACTER_PX = 6.6;
const MAX_LABEL_WIDTH_FRACTION = 0.4;

export const COLOURS = {
  first: 'var(--vscode-charts-blue)',
  second: 'var(--second-series)',
  guide: 'var(--quiet)',
} as const;

export interface LegendEntry {
  readonly label: string;
  readonly colour: string;
  readonly shape?: 'line' | 'dashed';
}

interface Props {
  /** The accessible description of the chart. */
  readonly label: string;
  readonly legend?: readonly LegendEntry[];
  readonly options: (width: number) => PlotOptions;
}

/**
 * Its marks are clickable. Keyboard users reach the same destinations through the adjacent table.
 */
export function Chart({ label, legend, options }: Props): VNode {
  const container = useRef<HTMLDivElement>(null);
  const width = useWidth(container);
  useLayoutEffect(() => {
    if (width > 0) {
      const svg = plot({ width, figure: false, marginBottom: 38, ...options(width) });
      // The content security policy forbids Plot's inline rules, so the stylesheet has them.
      svg.querySelector('style')?.remove();
      container.current?.replaceChildren(svg);
    }
  });
  return (
    <figure class="chart">
      {legend && (
        <figcaption>
          {legend.map(({ label: name, colour, shape = '' }) => (
            <span key={name}>
              <span class={`swatch ${shape}`} style={{ '--kind': colour }} />
              <bdi>{name}</bdi>
            </span>
          ))}
        </figcaption>
      )}
      <div ref={container} role="img" aria-label={label} />
    </figure>
  );
}

/** A mark's `render` option that lets each of its shapes be clicked. */
export function createClickRenderer<Datum>(
  data: readonly Datum[],
  onSelect: (datum: Datum) => void,
): RenderFunction {
  return (index, scales, values, dimensions, context, next) => {
    const group = next?.(index, scales, values, dimensions, context) ?? null;
    group?.classList.add('pickable');
    group?.childNodes.forEach((shape, childIndex) =>
      shape.addEventListener('click', () => onSelect(data[index[childIndex]])),
    );
    return group;
  };
}

/** Returns the margin that `labels` need, and a `tickFormat` that truncates them to fit it. */
function computeLabelLayout(
  labels: readonly string[],
  width: number,
): { margin: number; tickFormat: (index: number) => string } {
  const maxLabelWidth = Math.min(
    Math.floor((MAX_LABEL_WIDTH_FRACTION * width) / CHARACTER_PX),
    Math.max(...labels.map(computeDisplayWidth)),
  );
  return {
    margin: maxLabelWidth * CHARACTER_PX + 16,
    tickFormat(index) {
      const characters = [...labels[index]];
      const retainedLength = Math.floor(
        (maxLabelWidth * characters.length) / computeDisplayWidth(labels[index]),
      );
      return retainedLength >= characters.length
        ? labels[index]
        : `${characters.slice(0, retainedLength - 1).join('')}…`;
    },
  };
}

/** The plot options for a chart with one row per label. Its marks give a row's index as `y`. */
export function createRowChartOptions(
  labels: readonly string[],
  width: number,
  axisLabel: string,
): PlotOptions {
  const { margin, tickFormat } = computeLabelLayout(labels, width);
  return {
    height: labels.length * BAR_ROW_PX + AXIS_PX,
    marginTop: 4,
    marginLeft: margin,
    marginRight: 16,
    x: { ...createAxis(axisLabel), ticks: Math.max(2, (width - margin) / 90), zero: true },
    y: {
      type: 'band',
      domain: [...labels.keys()],
      tickFormat,
      tickSize: 0,
      label: null,
      padding: 0.3,
    },
  };
}

export function createAxis(label: string): NonNullable<PlotOptions['x']> {
  return { label, labelAnchor: 'center', labelArrow: 'none', grid: true, nice: true };
}

/** East Asian characters are twice as wide. */
function computeDisplayWidth(text: string): number {
  return text.length + (text.match(/[\u2e80-\ud7af]/g)?.length ?? 0);
}
