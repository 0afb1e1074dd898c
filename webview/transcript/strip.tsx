import { Fragment, type VNode } from 'preact';
import type { StripBin, TranscriptPosition } from '../../src/protocol/report.ts';
import { useProgressiveQuery } from '../data/useQuery.ts';
import { CONFIDENCE_LEVELS } from './paragraph.tsx';

interface Props {
  readonly hasReference: boolean;
  readonly active: TranscriptPosition | undefined;
  readonly onSelect: (position: TranscriptPosition) => void;
}

function describeBin(bin: StripBin, hasReference: boolean): string {
  const { errorCount, lowConfidenceCount, wordCount, condition } = bin;
  const parts = [
    hasReference && `${errorCount} wrong`,
    `${lowConfidenceCount} of low confidence`,
    condition,
  ];
  return `${wordCount} words: ${parts.filter(Boolean).join(', ')}`;
}

/** Errors, low confidence and acoustic conditions along the whole transcript. */
export function Strip({ hasReference, active, onSelect }: Props): VNode {
  const bins = useProgressiveQuery('getTranscriptStrip').value ?? [];
  const maxCount = Math.max(1, ...bins.flatMap((bin) => [bin.errorCount, bin.lowConfidenceCount]));
  const getStyle = (count: number): { opacity: number } => ({
    opacity: count && 0.25 + (0.75 * count) / maxCount,
  });
  const activeIndex = bins.findLastIndex(
    ({ start }) => active && (start.paragraph - active.paragraph || start.word - active.word) <= 0,
  );
  return (
    <div
      class="strip"
      role="img"
      aria-label="Errors, low confidence and acoustic conditions along the transcript"
    >
      {bins.map((bin, index) => (
        <div
          key={index}
          class={index === activeIndex ? 'strip-bin current' : 'strip-bin'}
          title={describeBin(bin, hasReference)}
          onClick={() => onSelect({ ...bin.start })}
        >
          {hasReference && <div class="strip-errors" style={getStyle(bin.errorCount)} />}
          <div class="strip-confidence" style={getStyle(bin.lowConfidenceCount)} />
          <div class="strip-condition" style={{ opacity: Number(bin.condition !== undefined) }} />
        </div>
      ))}
    </div>
  );
}

interface LegendProps extends Pick<Props, 'hasReference'> {
  readonly hasCorrections: boolean;
}

export function Legend({ hasReference, hasCorrections }: LegendProps): VNode {
  return (
    <div class="transcript-legend" role="group" aria-label="Legend">
      {hasReference && (
        <>
          <span>
            <span class="spoken is-substitution">substituted</span>
            <span class="reference-text">reference</span>
          </span>
          <span class="spoken is-insertion">inserted</span>
          <span class="spoken is-deletion">[−deleted]</span>
        </>
      )}
      <span>
        Confidence below{' '}
        {CONFIDENCE_LEVELS.map(({ below, name }) => (
          <Fragment key={name}>
            <span class={`spoken ${name}`}>{below}</span>{' '}
          </Fragment>
        ))}
      </span>
      <span class="cause-label">predicted cause?</span>
      <span class="condition">acoustic condition</span>
      {hasCorrections && (
        <span>
          <del>decoded</del> <ins>your correction</ins>
        </span>
      )}
    </div>
  );
}
