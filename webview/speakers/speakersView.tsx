import type { VNode } from 'preact';
import type { MisattributedRun } from '../../src/protocol/report.ts';
import { useQuery } from '../data/useQuery.ts';
import { formatCount, formatCountWithNoun, formatPercent } from '../format.ts';
import { Dropdown, Section } from '../parts/layout.tsx';
import { SystemDropdown, useSystemIndex } from '../parts/systemDropdown.tsx';
import { Table } from '../parts/table.tsx';
import { LoadingIndicator } from '../status.tsx';
import { useReport, type Destination } from '../viewState.ts';
import { formatClockTime, Lanes } from './lanes.tsx';

const VISIBLE_SECONDS: Readonly<Record<string, number>> = {
  'Whole recording': Infinity,
  '10 minutes': 600,
  '2 minutes': 120,
  '30 seconds': 30,
};
const ZOOM_NAMES = Object.keys(VISIBLE_SECONDS);

export function SpeakersView(): VNode {
  const { state, update } = useReport();
  const query = useQuery('getLaneRecordings');
  const recordings = query.value;
  if (!recordings) {
    return <LoadingIndicator task="Listing" query={query} />;
  }
  const recordingIndex = Math.max(0, recordings.indexOf(state.recording ?? ''));
  const zoomIndex = Math.max(0, ZOOM_NAMES.indexOf(state.zoom ?? ''));
  return (
    <>
      <div class="choices">
        <SystemDropdown />
        <Dropdown
          label="Recording"
          options={recordings}
          selectedIndex={recordingIndex}
          onSelect={(recording) => update({ recording })}
        />
        <Dropdown
          label="Zoom"
          options={ZOOM_NAMES}
          selectedIndex={zoomIndex}
          onSelect={(zoom) => update({ zoom })}
        />
      </div>
      <Recording
        id={recordings[recordingIndex]}
        visibleSeconds={VISIBLE_SECONDS[ZOOM_NAMES[zoomIndex]]}
      />
    </>
  );
}

function getDestination({ address }: MisattributedRun): Destination {
  return { selectedId: address.id, pendingWord: address };
}

function Recording({ id, visibleSeconds }: { id: string; visibleSeconds: number }): VNode {
  const { navigate, totals } = useReport();
  const systemIndex = useSystemIndex();
  const query = useQuery('getRecordingLanes', systemIndex, id);
  if (!query.value) {
    return <LoadingIndicator task="Mapping speakers" query={query} />;
  }
  const { runs, pairedWordCount } = query.value;
  const wordCount = runs.reduce((sum, run) => sum + run.wordCount, 0);
  const systemName = totals.systems[systemIndex].name;
  return (
    <>
      <Section
        title="Speakers over time"
        note="Below each speaker of the reference is the system's speaker that is mapped to it."
      >
        <Lanes
          lanes={query.value}
          systemName={systemName}
          visibleSeconds={visibleSeconds}
          onSelect={(run) => navigate(getDestination(run))}
        />
      </Section>
      {pairedWordCount > 0 && (
        <Section
          title="Words given to the wrong speaker"
          note={`${formatCount(wordCount)} of ${formatCountWithNoun(pairedWordCount, 'paired word')}: a WDER of ${formatPercent(wordCount / pairedWordCount)}.`}
        >
          <Table
            name={`Wrong speakers of ${systemName}`}
            rows={runs}
            columns={[
              { title: 'Heard', getValue: ({ text }) => text, getDestination },
              { title: 'Said by', getValue: ({ referenceSpeaker }) => referenceSpeaker },
              { title: 'Given to', getValue: ({ hypothesisSpeaker }) => hypothesisSpeaker },
              {
                title: 'Time',
                exportTitle: 'Seconds',
                getValue: ({ span }) => span[0],
                format: formatClockTime,
              },
              { title: 'Words', getValue: (run) => run.wordCount },
            ]}
          />
        </Section>
      )}
    </>
  );
}
