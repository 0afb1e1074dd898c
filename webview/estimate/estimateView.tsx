import type { VNode } from 'preact';
import type { EstimatedSystem } from '../../src/protocol/report.ts';
import { useQuery } from '../data/useQuery.ts';
import { formatCount, formatCountWithNoun } from '../format.ts';
import { Dropdown, Section, Statistic } from '../parts/layout.tsx';
import { LoadingIndicator, Warning } from '../status.tsx';
import { useReport } from '../viewState.ts';
import { CauseTable } from './causeTable.tsx';
import { formatEstimatedRate, GroupTable, RecordingTable, SystemTable } from './rateTables.tsx';

export function EstimateView(): VNode {
  const { state, update } = useReport();
  const query = useQuery('getEstimateSummary');
  if (!query.value) {
    return <LoadingIndicator task="Estimating" query={query} />;
  }
  if ('reason' in query.value) {
    return (
      <Section title="No estimate">
        <Warning>{query.value.reason}</Warning>
      </Section>
    );
  }
  const { systems, verdict } = query.value;
  const selectedIndex = Math.max(
    0,
    systems.findIndex(({ name }) => name === state.estimateSystem),
  );
  const system = systems[selectedIndex];
  return (
    <>
      {systems.length > 1 && (
        <Section title="Systems" note={verdict}>
          <SystemTable systems={systems} />
          <Dropdown
            label="Details of"
            options={systems.map(({ name }) => name)}
            selectedIndex={selectedIndex}
            onSelect={(estimateSystem) => update({ estimateSystem })}
          />
        </Section>
      )}
      <Headline {...system} />
      <Section
        title="What to fix first"
        note={
          system.hasAudio
            ? 'Causes by the errors that each probably adds. Select an example to go to its word.'
            : 'Causes by the errors that each probably adds. No audio was used, so none is acoustic.'
        }
      >
        <CauseTable
          name="Estimated causes"
          title="Cause"
          causes={system.causes}
          totalErrors={system.errors}
        />
      </Section>
      <Section title="Worst recordings">
        <RecordingTable recordings={system.recordings} />
      </Section>
      {system.kinds.length > 0 && (
        <Section title="Other errors, by kind">
          <CauseTable
            name="Estimated kinds"
            title="Kind"
            causes={system.kinds}
            totalErrors={system.errors}
          />
        </Section>
      )}
      {system.breakdowns.map((breakdown) => (
        <Section key={breakdown.name} title={`By ${breakdown.name}`}>
          <GroupTable {...breakdown} />
        </Section>
      ))}
    </>
  );
}

function Headline({
  errorRate,
  errors,
  interval,
  correction,
  recordings,
  caveat,
}: EstimatedSystem): VNode {
  const { rateName } = useReport().totals;
  const isMeasured = interval !== null && interval[0] === interval[1];
  return (
    <>
      <div class="figures">
        <Statistic name={`${isMeasured ? 'Measured' : 'Estimated'} ${rateName}`}>
          {formatEstimatedRate(errorRate)}
        </Statistic>
        {interval && !isMeasured && (
          <Statistic name="95% interval">
            {interval.map(formatEstimatedRate).join(' to ')}
          </Statistic>
        )}
        {correction && (
          <Statistic name="Without the reference">
            {formatEstimatedRate(correction.uncorrectedErrorRate)}
          </Statistic>
        )}
        <Statistic name="Errors">{formatCount(Math.round(errors))}</Statistic>
        <Statistic name="Recordings">{formatCount(recordings.length)}</Statistic>
      </div>
      {correction && !isMeasured && (
        <p class="quiet note">
          Corrected by the reference of{' '}
          {formatCountWithNoun(correction.recordingCount, 'recording')}, which must be a random
          sample. The other views show only those.
        </p>
      )}
      {!correction && caveat && <Warning>{caveat}</Warning>}
    </>
  );
}
