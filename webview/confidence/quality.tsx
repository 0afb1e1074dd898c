import type { VNode } from 'preact';
import type { DetectionSummary, DetectorMetrics } from '../../src/protocol/report.ts';
import { formatDecimal, formatPercent } from '../format.ts';
import { createErrorsDestination, createErrorPatternDestination } from '../parts/destinations.ts';
import { Dropdown, Section } from '../parts/layout.tsx';
import { Table } from '../parts/table.tsx';
import { useReport } from '../viewState.ts';
import { ReliabilityCurve, ReviewGainCurve, RocCurve } from './curves.tsx';

const CORRECTNESS = 'correctness';

const getTargetName = ({ kind, name }: DetectorMetrics): string =>
  kind === null ? CORRECTNESS : name;

export function Quality({ detectors, unmeasuredCauses }: DetectionSummary): VNode {
  const { totals, state, update } = useReport();
  const [system] = totals.systems;
  const measuredDetectors = detectors.filter(({ kind, auc }) => kind === null || auc !== null);
  const targets = [...new Set(measuredDetectors.map(getTargetName))];
  const selectedIndex = Math.max(0, targets.indexOf(state.detector ?? ''));
  const visibleDetectors = measuredDetectors.filter(
    (detector) => getTargetName(detector) === targets[selectedIndex],
  );
  const unmeasuredNote =
    unmeasuredCauses.length > 0
      ? ` Predicted, but with nothing to check it against: ${unmeasuredCauses.join(', ')}.`
      : '';
  return (
    <>
      <Section
        title="How good the confidences are"
        note={`NCE is 1 when perfect, and 0 when no better than a constant. Deleted words play no part.${unmeasuredNote}`}
      >
        <Table
          name="Quality of confidence"
          rows={measuredDetectors}
          columns={[
            { title: 'Predicts', getValue: getTargetName },
            {
              title: 'By',
              getValue: ({ kind, name }) => (kind === null ? name : 'predicted probability'),
            },
            {
              title: 'Observed errors',
              getValue: ({ kind, count, correctCount }) =>
                kind === null ? count - correctCount : correctCount,
              getDestination: ({ kind, name }) =>
                kind === null
                  ? createErrorsDestination(system)
                  : createErrorPatternDestination([system], { kind, label: name }),
            },
            {
              title: 'NCE',
              description: 'Normalised cross entropy',
              getValue: ({ nce }) => nce,
              format: formatDecimal,
            },
            {
              title: 'EER',
              description: 'Equal error rate',
              getValue: ({ eer }) => eer,
              format: (eer) => formatPercent(eer, 1),
            },
            {
              title: 'AUC',
              description: 'Area under the ROC curve',
              getValue: ({ auc }) => auc,
              format: formatDecimal,
            },
            {
              title: 'Calibration error',
              getValue: ({ calibrationError }) => calibrationError,
              format: formatDecimal,
            },
          ]}
        />
      </Section>
      {targets.length > 1 && (
        <Dropdown
          label="Curves for"
          options={targets}
          selectedIndex={selectedIndex}
          onSelect={(detector) => update({ detector })}
        />
      )}
      {visibleDetectors[0].auc !== null && (
        <div class="columns small">
          <ReviewGainCurve detectors={visibleDetectors} />
          <RocCurve detectors={visibleDetectors} />
          <ReliabilityCurve detectors={visibleDetectors} />
        </div>
      )}
    </>
  );
}
