import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { TimeSpan } from '../../src/protocol/report.ts';
import type { Signal } from './signal.ts';
import { computeSpanFraction } from './useVisibleSpan.ts';

/**
 * The visible span is normalised to its peak, but to at least this, so that near silence is not
 * amplified.
 */
const MIN_PEAK = 0.02;
/** Debounces redrawing during a scroll or a drag. */
const DRAW_DELAY_MS = 20;

interface Props {
  readonly signal: Signal;
  readonly visibleSpan: TimeSpan;
  readonly width: number;
}

export function Waveform({ signal, visibleSpan, width }: Props): VNode {
  const [drawn, setDrawn] = useState<{ span: TimeSpan; outline?: string; error?: Error }>();
  useEffect(() => {
    let isCurrent = true;
    const drawWaveform = (): void =>
      void signal.read(visibleSpan).then(
        (samples) =>
          isCurrent && setDrawn({ span: visibleSpan, outline: createEnvelopePath(samples, width) }),
        (error: Error) => isCurrent && setDrawn({ span: visibleSpan, error }),
      );
    const timer = window.setTimeout(drawWaveform, DRAW_DELAY_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [signal, visibleSpan.beginSeconds, visibleSpan.endSeconds, width]);
  if (drawn?.error) {
    return <p class="quiet">{drawn.error.message}</p>;
  }
  // Until the new span is loaded, the previous waveform is translated with the words.
  const left = width * computeSpanFraction(drawn?.span ?? visibleSpan, visibleSpan.beginSeconds);
  return (
    <svg class="waveform" viewBox={`${left} -1 ${width} 2`} preserveAspectRatio="none">
      <path d={drawn?.outline} />
    </svg>
  );
}

/** The highest and lowest sample under each pixel. */
function createEnvelopePath(samples: Float32Array, width: number): string {
  const maxima = new Float32Array(width);
  const minima = new Float32Array(width);
  let peak = MIN_PEAK;
  for (let index = 0; index < samples.length; index++) {
    const x = Math.floor((index * width) / samples.length);
    maxima[x] = Math.max(maxima[x], samples[index]);
    minima[x] = Math.min(minima[x], samples[index]);
    peak = Math.max(peak, Math.abs(samples[index]));
  }
  const formatPoints = (levels: Float32Array): string[] =>
    Array.from(levels, (level, x) => `${x},${(-level / peak).toFixed(3)}`);
  return `M${[...formatPoints(maxima), ...formatPoints(minima).reverse()].join(' ')}Z`;
}
