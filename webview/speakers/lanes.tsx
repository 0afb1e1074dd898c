import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { MisattributedRun, RecordingLanes, SpeakerLane } from '../../src/protocol/report.ts';
import { quoteText } from '../format.ts';
import { useWidth } from '../parts/useWidth.ts';

const TICK_INTERVALS_SECONDS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];
const MIN_TICK_SPACING_PIXELS = 60;
/** A tick that is nearer than this to the end has no label, which would be clipped. */
const MAX_LABEL_WIDTH_PIXELS = 48;

interface Props {
  readonly lanes: RecordingLanes;
  readonly systemName: string;
  /** The duration that fills the width. The rest scrolls. */
  readonly visibleSeconds: number;
  readonly onSelect: (run: MisattributedRun) => void;
}

export function formatClockTime(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;
}

/** One recording's turns, with a lane for each speaker of each side. */
export function Lanes({
  lanes: { pairs, runs },
  systemName,
  visibleSeconds,
  onSelect,
}: Props): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const visibleWidth = useWidth(scroller);
  const duration = pairs
    .flatMap(({ reference, hypothesis }) => [
      ...(reference?.turns ?? []),
      ...(hypothesis?.turns ?? []),
    ])
    .reduce((latest, [, end]) => Math.max(latest, end), 1);
  const pixelsPerSecond = visibleWidth / Math.min(duration, visibleSeconds);
  const width = duration * pixelsPerSecond;
  const tickInterval =
    TICK_INTERVALS_SECONDS.find(
      (seconds) => seconds * pixelsPerSecond >= MIN_TICK_SPACING_PIXELS,
    ) ?? duration;
  const ticks = Array.from(
    { length: Math.ceil(duration / tickInterval) },
    (_, index) => index * tickInterval,
  );
  const getBox = ([begin, end]: MisattributedRun['span']): { x: number; width: number } => ({
    x: begin * pixelsPerSecond,
    width: Math.max(1, (end - begin) * pixelsPerSecond),
  });
  const renderTurns = (lane: SpeakerLane | null): VNode[] | undefined =>
    lane?.turns.map((span, index) => (
      <rect key={index} class="turn" {...getBox(span)}>
        <title>{`${lane.speaker}, ${span.map(formatClockTime).join(' to ')}`}</title>
      </rect>
    ));
  const renderRuns = (lane: SpeakerLane | null): VNode[] =>
    runs
      .filter(({ hypothesisSpeaker }) => hypothesisSpeaker === lane?.speaker)
      .map((run, index) => (
        <rect key={index} class="misattributed" {...getBox(run.span)} onClick={() => onSelect(run)}>
          <title>{`${run.referenceSpeaker} said ${quoteText(run.text)}`}</title>
        </rect>
      ));
  return (
    <figure class="lanes">
      <figcaption class="quiet">
        <span class="reference">Reference</span>
        <span class="hypothesis">{systemName}</span>
        {runs.length > 0 && <span class="misattributed">Another speaker's words</span>}
      </figcaption>
      <div class="lane-labels">
        {pairs.map(({ reference, hypothesis }, index) => (
          <div key={index} class="lane-pair">
            <b title={reference?.speaker}>{reference?.speaker ?? '(none)'}</b>
            <span class="quiet" title={hypothesis?.speaker}>
              {hypothesis?.speaker ?? '(none)'}
            </span>
          </div>
        ))}
      </div>
      <div
        class="lane-scroller"
        ref={scroller}
        tabIndex={0}
        role="img"
        aria-label="Turns of each speaker"
      >
        <svg class="lane-axis" width={width}>
          {ticks.map((seconds) => (
            <svg key={seconds} x={seconds * pixelsPerSecond}>
              <rect />
              {width - seconds * pixelsPerSecond >= MAX_LABEL_WIDTH_PIXELS && (
                <text x={4} y={12}>
                  {formatClockTime(seconds)}
                </text>
              )}
            </svg>
          ))}
        </svg>
        {pairs.map(({ reference, hypothesis }, index) => (
          <div key={index} class="lane-pair" style={{ width: `${width}px` }}>
            <svg class="reference">{renderTurns(reference)}</svg>
            <svg class="hypothesis">
              {renderTurns(hypothesis)}
              {renderRuns(hypothesis)}
            </svg>
          </div>
        ))}
      </div>
    </figure>
  );
}
