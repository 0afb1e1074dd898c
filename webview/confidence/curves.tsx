import { dot, line } from '@observablehq/plot';
import type { VNode } from 'preact';
import type { DetectorMetrics } from '../../src/protocol/report.ts';
import { createAxis, Chart, COLOURS } from '../parts/chart.tsx';
import { Section } from '../parts/layout.tsx';

const DIAGONAL = [
  [0, 0],
  [100, 100],
];
const SERIES = [
  { colour: COLOURS.first, shape: 'line' },
  { colour: COLOURS.second, shape: 'dashed' },
] as const;

interface Props {
  /** One or two detectors of the same label. */
  readonly detectors: readonly DetectorMetrics[];
}

type CurvePoint = readonly [x: number, y: number];

/**
 * At each threshold, the fraction of target words that are flagged and the fraction of other words
 * that are flagged.
 */
function computeDetectionRates({
  kind,
  det,
}: DetectorMetrics): { truePositiveRate: number; falsePositiveRate: number }[] {
  return det.map(({ falseAcceptance, falseRejection }) =>
    // A low confidence flags a wrong word, but a high probability flags a cause.
    kind === null
      ? { truePositiveRate: 1 - falseAcceptance, falsePositiveRate: falseRejection }
      : { truePositiveRate: 1 - falseRejection, falsePositiveRate: falseAcceptance },
  );
}

export function ReviewGainCurve({ detectors }: Props): VNode {
  const getPoints = (detector: DetectorMetrics): CurvePoint[] => {
    const positiveFraction = detector.correctCount / detector.count;
    const targetFraction = detector.kind === null ? 1 - positiveFraction : positiveFraction;
    return computeDetectionRates(detector).map(({ truePositiveRate, falsePositiveRate }) => [
      truePositiveRate * targetFraction + falsePositiveRate * (1 - targetFraction),
      truePositiveRate,
    ]);
  };
  return (
    <Curves
      title="Gain from reviewing"
      x="Words reviewed"
      y="Errors caught"
      detectors={detectors}
      getPoints={getPoints}
    />
  );
}

export function RocCurve({ detectors }: Props): VNode {
  const getPoints = (detector: DetectorMetrics): CurvePoint[] =>
    computeDetectionRates(detector).map(({ truePositiveRate, falsePositiveRate }) => [
      falsePositiveRate,
      truePositiveRate,
    ]);
  return (
    <Curves
      title="ROC"
      x="Other words flagged"
      y="Errors caught"
      detectors={detectors}
      getPoints={getPoints}
    />
  );
}

export function ReliabilityCurve({ detectors }: Props): VNode | null {
  const probabilities = detectors.filter(({ isAgreement }) => !isAgreement);
  const getPoints = ({ reliability }: DetectorMetrics): CurvePoint[] =>
    reliability.map(({ meanConfidence, shareCorrect }) => [meanConfidence, shareCorrect]);
  const y = detectors[0].kind === null ? 'Observed correct' : 'Observed with this kind';
  return probabilities.length === 0 ? null : (
    <Curves
      title="Reliability"
      x="Stated probability"
      y={y}
      detectors={probabilities}
      getPoints={getPoints}
      hasDots
    />
  );
}

interface CurvesProps extends Props {
  readonly title: string;
  readonly x: string;
  readonly y: string;
  readonly getPoints: (detector: DetectorMetrics) => CurvePoint[];
  readonly hasDots?: boolean;
}

function Curves({ title, x, y, detectors, getPoints, hasDots }: CurvesProps): VNode {
  const curves = detectors.flatMap((detector, index) => {
    const points = getPoints(detector).map((point) => point.map((fraction) => 100 * fraction));
    const { colour, shape } = SERIES[index];
    const strokeDasharray = shape === 'dashed' ? '5 3' : undefined;
    const describePoint = (point: number[]): string =>
      `${x} ${point[0].toFixed(1)}%\n${y} ${point[1].toFixed(1)}%`;
    return [
      line(points, { stroke: colour, strokeWidth: 2, strokeDasharray }),
      dot(points, { fill: colour, fillOpacity: hasDots ? 1 : 0, title: describePoint }),
    ];
  });
  const percentAxis = { domain: [0, 100], ticks: 5 };
  return (
    <Section title={title}>
      <Chart
        label={`${title}: ${y} against ${x}`}
        legend={detectors.map(({ name }, index) => ({ label: name, ...SERIES[index] }))}
        options={(width) => ({
          height: Math.min(300, 0.85 * width),
          marginTop: 10,
          marginLeft: 48,
          x: { ...createAxis(`${x} (%)`), ...percentAxis },
          y: { ...createAxis(`${y} (%)`), ...percentAxis },
          marks: [line(DIAGONAL, { stroke: COLOURS.guide, strokeWidth: 0.5 }), ...curves],
        })}
      />
    </Section>
  );
}
