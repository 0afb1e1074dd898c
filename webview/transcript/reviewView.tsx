import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ReviewMode, ReviewRequest, ReviewState } from '../../src/protocol/report.ts';
import type { ReviewAction } from '../../src/protocol/webviewMessages.ts';
import { Button } from '../controls.tsx';
import { useConnection } from '../data/connection.ts';
import { LoadingIndicator } from '../status.tsx';
import { ReviewItemForm } from './reviewItemForm.tsx';
import { useDefaultFocus } from './useDefaultFocus.ts';

const MODES: Record<ReviewMode, { label: string; unit: string; description: string }> = {
  worst: {
    label: 'Worst first',
    unit: 'spans',
    description: 'The spans that probably have the most errors, and dropped speech.',
  },
  sequential: {
    label: 'In order',
    unit: 'passages',
    description: 'Every word. What you complete can be saved as a reference.',
  },
  sample: {
    label: 'Random recordings',
    unit: 'passages',
    description:
      'Every word of recordings drawn at random, for a reference that represents the set.',
  },
  reference: {
    label: 'Suspect references',
    unit: 'suspects',
    description:
      'Words of the reference where all systems agree on others. Systems share errors too.',
  },
};

const SAVE_TRANSCRIPT: ReviewAction = { type: 'save', output: 'transcript' };
const SAVE_REVIEWED_PARTS: ReviewAction = { type: 'save', output: 'reviewedParts' };

function describeProgress(state: ReviewState): string {
  const { reviewedCount, pendingCount, correctedErrors, remainingErrors, recurrenceCount } = state;
  const parts = [
    `${reviewedCount} of ${reviewedCount + pendingCount} ${MODES[state.mode].unit} reviewed`,
    `errors corrected: ${correctedErrors}`,
    remainingErrors !== null && `probably left: about ${Math.round(remainingErrors)}`,
    recurrenceCount > 0 && `other occurrences replaced: ${recurrenceCount}`,
  ];
  return parts.filter(Boolean).join(' · ');
}

interface Props {
  readonly initialRequest: ReviewRequest;
  readonly onClose: () => void;
}

export function ReviewView({ initialRequest, onClose }: Props): VNode {
  const { source, revision } = useConnection();
  const [state, setState] = useState<ReviewState>();
  const [error, setError] = useState<Error>();
  const root = useRef<HTMLDivElement>(null);
  const request = useRef(initialRequest);
  const isEditPending = useRef(false);
  const lastSequenceNumber = useRef(0);

  /** While an edit is pending, further ones are ignored, so that key repeat decides a span once. */
  function sendAction(action: ReviewAction): void {
    const isEdit = action.type !== 'load';
    if (isEdit && isEditPending.current) {
      return;
    }
    if (action.type === 'decide') {
      request.current = { ...request.current, reopensStart: false };
    }
    if (isEdit) {
      isEditPending.current = true;
      setError(undefined);
    }
    const sequenceNumber = ++lastSequenceNumber.current;
    void source
      .editor!.review(request.current, action)
      .then((next) => sequenceNumber === lastSequenceNumber.current && setState(next), setError)
      .finally(() => (isEditPending.current &&= !isEdit));
  }
  function selectMode(mode: ReviewMode): void {
    request.current = { mode };
    setState(undefined);
    setError(undefined);
    sendAction({ type: 'load' });
  }
  useEffect(() => sendAction({ type: 'load' }), [revision]);
  // Until there is a field, the shortcuts need a focused element.
  useLayoutEffect(() => (state ? undefined : root.current?.focus()), [state]);

  function onKeyDown(event: KeyboardEvent): void {
    const shortcuts: Partial<Record<string, ReviewAction>> = {
      z: { type: 'undo' },
      s: event.shiftKey ? SAVE_REVIEWED_PARTS : SAVE_TRANSCRIPT,
    };
    const action = (event.ctrlKey || event.metaKey) && shortcuts[event.key.toLowerCase()];
    if (action || (event.key === 'Escape' && !event.isComposing)) {
      event.preventDefault();
      event.stopPropagation();
      return action ? sendAction(action) : onClose();
    }
  }

  return (
    <div ref={root} class="review" tabIndex={-1} onKeyDown={onKeyDown}>
      <div class="section-bar">
        <h1>Review</h1>
        <span class="quiet" role="status">
          {state && describeProgress(state)}
        </span>
      </div>
      {state && <ModePicker state={state} onSelect={selectMode} />}
      {!state && <LoadingIndicator task="Preparing the review" query={{ error }} />}
      {state && error && (
        <p class="failure" role="alert">
          {error.message}
        </p>
      )}
      {state?.item && (
        <ReviewItemForm
          key={JSON.stringify([state.mode, state.item.target, state.decisionCount])}
          item={state.item}
          sendAction={sendAction}
        />
      )}
      {state?.item === null && <CompletionNotice />}
      <div class="review-actions">
        <Button onClick={() => sendAction({ type: 'undo' })}>Undo (Ctrl+Z)</Button>
        <Button onClick={() => sendAction(SAVE_TRANSCRIPT)}>Save As (Ctrl+S)</Button>
        {state?.mode !== 'reference' && (
          <Button onClick={() => sendAction(SAVE_REVIEWED_PARTS)}>
            Save as Reference (Ctrl+Shift+S)
          </Button>
        )}
        <Button onClick={onClose}>Back to Transcript (Esc)</Button>
      </div>
    </div>
  );
}

function CompletionNotice(): VNode {
  const notice = useRef<HTMLParagraphElement>(null);
  useDefaultFocus(notice);
  return (
    <p ref={notice} class="review-context" tabIndex={-1}>
      Nothing is left to review here.
    </p>
  );
}

interface ModePickerProps {
  readonly state: ReviewState;
  readonly onSelect: (mode: ReviewMode) => void;
}

function ModePicker({ state, onSelect }: ModePickerProps): VNode {
  return (
    <div>
      <div class="review-modes" role="group" aria-label="What to review">
        {state.availableModes.map((mode) => (
          <button key={mode} aria-pressed={mode === state.mode} onClick={() => onSelect(mode)}>
            {MODES[mode].label}
          </button>
        ))}
      </div>
      <p class="quiet">{MODES[state.mode].description}</p>
      {state.unrankedReason && (
        <details class="quiet">
          <summary>Why is there no “Worst first”?</summary>
          {state.unrankedReason}
        </details>
      )}
    </div>
  );
}
