import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type {
  AlignmentOutline,
  KeyedWordAddress,
  CellPosition,
} from '../../src/protocol/report.ts';
import { IconButton } from '../controls.tsx';
import { useProgressiveQuery, useQuery } from '../data/useQuery.ts';
import { formatCountWithNoun, formatCount } from '../format.ts';
import { Icon } from '../icons.tsx';
import { LoadingIndicator } from '../status.tsx';
import { useReport } from '../viewState.ts';
import { findNextTarget } from './navigation.ts';
import { SlotGrid } from './slotGrid.tsx';

const SHIFTED_TOOLTIP =
  'An error that scoring pairs otherwise than the slots do. Select the word to see how.';

export function AlignmentView({ id }: { readonly id: string }): VNode {
  const { state, update } = useReport();
  const { search, filter, pendingWord: requestedWord } = state;
  const query = useProgressiveQuery('getAlignmentOutline', id, { search, filter });
  const outline = query.value;
  if (!outline) {
    return outline === null ? (
      <p class="empty quiet">The report does not have the alignment of this utterance.</p>
    ) : (
      <LoadingIndicator task="Aligning" query={query} />
    );
  }
  const activePosition = getActivePosition(outline, state.activeCell);
  // Also selects the utterance, so that it stays visible when an edit moves it from the first row.
  const moveSelection = (cellPosition: CellPosition | undefined): void =>
    cellPosition &&
    update({ selectedId: outline.id, activeCell: { ...cellPosition, id: outline.id } });
  return (
    <section class="alignment" aria-label="Alignment">
      {requestedWord && <WordFinder word={requestedWord} />}
      <div class="section-bar">
        <h2 class="alignment-id">
          <bdi>{outline.id}</bdi>
        </h2>
        <Stepper outline={outline} active={activePosition} onMove={moveSelection} />
        <Legend outline={outline} />
      </div>
      {outline.slotCount === 0 ? (
        <p class="empty quiet">This utterance has no words.</p>
      ) : (
        <SlotGrid
          key={outline.id}
          outline={outline}
          active={activePosition}
          onMove={moveSelection}
        />
      )}
      {outline.hiddenVoterCount > 0 && (
        <p class="quiet">
          Not shown: {formatCountWithNoun(outline.hiddenVoterCount, 'vote')} from lower in the
          lists.
        </p>
      )}
    </section>
  );
}

function getActivePosition(
  { id, rows, slotCount, navigationTargets }: AlignmentOutline,
  selected: (CellPosition & { id: string }) | null,
): CellPosition {
  if (selected?.id === id && selected.slot < slotCount) {
    return { slot: selected.slot, row: Math.min(selected.row, rows.length - 1) };
  }
  return navigationTargets.at(0) ?? { slot: 0, row: 0 };
}

/** Resolves a word requested by the editor or another view to a cell position in the alignment. */
function WordFinder({ word }: { readonly word: KeyedWordAddress }): null {
  const { update } = useReport();
  const { value: cellPosition, isStale } = useQuery('findCellPosition', word);
  useLayoutEffect(() => {
    if (cellPosition !== undefined && !isStale) {
      update({ pendingWord: null, activeCell: cellPosition && { ...cellPosition, id: word.id } });
    }
  }, [cellPosition, isStale]);
  return null;
}

interface StepperProps {
  readonly outline: AlignmentOutline;
  readonly active: CellPosition;
  readonly onMove: (cellPosition: CellPosition | undefined) => void;
}

function Stepper({ outline, active, onMove }: StepperProps): VNode | null {
  const { navigationTargets, hasHighlights, rows } = outline;
  if (navigationTargets.length === 0) {
    return null;
  }
  const markNoun = rows[0].role === 'reference' ? 'wrong slot' : 'doubtful slot';
  const noun = hasHighlights ? 'highlight' : markNoun;
  const currentIndex = navigationTargets.findIndex(({ slot }) => slot === active.slot);
  return (
    <span class="stepper">
      <IconButton
        label={`Previous ${noun} (P)`}
        onClick={() => onMove(findNextTarget(outline, active, -1))}
      >
        <Icon name="left" />
      </IconButton>
      <IconButton
        label={`Next ${noun} (N)`}
        onClick={() => onMove(findNextTarget(outline, active, 1))}
      >
        <Icon name="right" />
      </IconButton>
      <span class="quiet">
        {currentIndex >= 0 && `${formatCount(currentIndex + 1)} of `}
        {formatCountWithNoun(navigationTargets.length, noun)}
      </span>
    </span>
  );
}

function Legend({ outline: { rows } }: { readonly outline: AlignmentOutline }): VNode {
  const hasReference = rows[0].role === 'reference';
  const confidenceName = rows.find(({ role }) => role === 'system')?.confidenceName;
  return (
    <div class="legend" role="group" aria-label="Legend">
      {hasReference && (
        <>
          <span class="mark substitution">substituted</span>
          <span class="mark deletion">deleted</span>
          <span class="mark insertion">inserted</span>
          {rows.length > 2 && (
            <span class="mark shifted" title={SHIFTED_TOOLTIP}>
              wrong
            </span>
          )}
        </>
      )}
      {!hasReference && rows.length > 1 && <span class="mark outvoted">outvoted</span>}
      {!hasReference && confidenceName && (
        <>
          <span class="mark gauged">{confidenceName}</span>
          <span class="mark doubtful">below 0.5</span>
        </>
      )}
    </div>
  );
}
