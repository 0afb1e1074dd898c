import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ViewName } from '../src/protocol/report.ts';
import { BenchmarkView } from './benchmark/benchmarkView.tsx';
import { CompareView } from './compare/compareView.tsx';
import { ConfidenceView } from './confidence/confidenceView.tsx';
import { useConnection } from './data/connection.ts';
import { DiversityView } from './diversity/diversityView.tsx';
import { ErrorsView } from './errors/errorsView.tsx';
import { EstimateView } from './estimate/estimateView.tsx';
import { OverviewView } from './overview/overviewView.tsx';
import { useScrollRestoration } from './parts/useScrollRestoration.ts';
import { SpeakersView } from './speakers/speakersView.tsx';
import { UtterancesView } from './utterances/utterancesView.tsx';
import { useReport } from './viewState.ts';
import { TranscriptView } from './transcript/transcriptView.tsx';

const VIEWS: readonly { name: ViewName; title: string; View: () => VNode }[] = [
  { name: 'overview', title: 'Overview', View: OverviewView },
  { name: 'utterances', title: 'Utterances', View: UtterancesView },
  { name: 'errors', title: 'Errors', View: ErrorsView },
  { name: 'speakers', title: 'Speakers', View: SpeakersView },
  { name: 'diversity', title: 'Diversity', View: DiversityView },
  { name: 'confidence', title: 'Confidence', View: ConfidenceView },
  { name: 'estimate', title: 'Estimate', View: EstimateView },
  { name: 'compare', title: 'Compare', View: CompareView },
  { name: 'benchmark', title: 'Benchmark', View: BenchmarkView },
  { name: 'transcript', title: 'Transcript', View: () => <TranscriptView /> },
];

export function Tabs(): VNode {
  const { totals, state, update } = useReport();
  const { isUpdating, source } = useConnection();
  const availability: Partial<Record<ViewName, boolean>> = {
    speakers: totals.metricOptions.some(({ name }) => name === 'der'),
    // An exported page holds only one test set.
    benchmark: source.editor !== undefined,
  };
  const views = VIEWS.filter(({ name }) => availability[name] ?? true);
  const currentIndex = Math.max(
    0,
    views.findIndex(({ name }) => name === state.view),
  );
  const { name: activeName, View } = views[currentIndex];
  const panel = useRef<HTMLDivElement>(null);
  useScrollRestoration(panel, activeName);

  const focusedName = useRef(activeName);
  // A link to another view is unmounted with its own view, which loses the focus.
  useLayoutEffect(() => {
    const hasViewChanged = focusedName.current !== activeName;
    focusedName.current = activeName;
    if (hasViewChanged && document.hasFocus() && document.activeElement === document.body) {
      panel.current?.focus();
    }
  }, [activeName]);

  function onKeyDown({ key }: KeyboardEvent): void {
    const targets: Partial<Record<string, number>> = {
      ArrowLeft: currentIndex - 1,
      ArrowRight: currentIndex + 1,
      Home: 0,
      End: -1,
    };
    const target = targets[key];
    if (target !== undefined) {
      const { name } = views.at(target % views.length)!;
      update({ view: name });
      document.getElementById(`tab-${name}`)?.focus();
    }
  }

  return (
    <>
      <div class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
        {views.map(({ name, title }) => (
          <button
            key={name}
            id={`tab-${name}`}
            role="tab"
            aria-selected={name === activeName}
            aria-controls="view"
            tabIndex={name === activeName ? 0 : -1}
            onClick={() => update({ view: name })}
          >
            {title}
          </button>
        ))}
      </div>
      <div
        key={activeName}
        ref={panel}
        id="view"
        class={`view ${activeName}-view`}
        role="tabpanel"
        aria-busy={isUpdating}
        tabIndex={-1}
        aria-labelledby={`tab-${activeName}`}
      >
        <View />
      </div>
    </>
  );
}
