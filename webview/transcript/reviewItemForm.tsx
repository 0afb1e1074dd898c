import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ReviewItem } from '../../src/protocol/report.ts';
import type { ReviewAction } from '../../src/protocol/webviewMessages.ts';
import { startClip } from '../audio/clipPlayback.ts';
import { useConnection } from '../data/connection.ts';
import type { ReportSource } from '../data/source.ts';
import { useDefaultFocus } from './useDefaultFocus.ts';

/** Audio played on each side of a span. */
const CONTEXT_SECONDS = 1;

async function playItem(
  source: ReportSource,
  { audio }: ReviewItem,
  signal: AbortSignal,
): Promise<void> {
  if (audio) {
    const span = {
      beginSeconds: (audio.beginSeconds ?? 0) - CONTEXT_SECONDS,
      endSeconds: (audio.endSeconds ?? Infinity) + CONTEXT_SECONDS,
    };
    const playback = await startClip(source, audio.clip, span, signal);
    await playback.ended;
  }
}

interface Props {
  readonly item: ReviewItem;
  readonly sendAction: (action: ReviewAction) => void;
}

/** One span in its context, with a field for what was said. */
export function ReviewItemForm({ item, sendAction }: Props): VNode {
  const { source, runAction } = useConnection();
  const [text, setText] = useState(item.text);
  const [playCount, setPlayCount] = useState(0);
  const input = useRef<HTMLTextAreaElement>(null);
  const choices = [
    { text: item.text, sources: ['keep'] },
    ...item.alternatives.filter((alternative) => alternative.text !== ''),
    ...(item.text
      ? [
          {
            text: '',
            sources: ['delete', ...(item.alternatives.find((other) => !other.text)?.sources ?? [])],
          },
        ]
      : []),
  ];
  const direction = item.isRightToLeft ? 'rtl' : 'ltr';
  const choiceIndex = choices.findIndex((choice) => choice.text === text);
  const decide = (decidedText: string, isRecurring: boolean): void =>
    sendAction({ type: 'decide', decision: { ...item.target, text: decidedText, isRecurring } });
  const replay = (): void => setPlayCount(playCount + 1);

  useDefaultFocus(input);
  useLayoutEffect(() => {
    input.current!.focus();
    input.current!.select();
  }, []);
  useEffect(() => {
    const controller = new AbortController();
    runAction(playItem(source, item, controller.signal));
    return () => controller.abort();
  }, [playCount]);

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey, ctrlKey, metaKey, isComposing } = event;
    const { value } = input.current!;
    const actions: Partial<Record<string, () => void>> = {
      Enter: () => (ctrlKey || metaKey ? replay() : decide(value, shiftKey)),
      ArrowDown: () => setText(choices[(choiceIndex + 1) % choices.length].text),
      ArrowUp: () => setText(choices.at(Math.max(0, choiceIndex) - 1)!.text),
      // The first undo reverts the field, and the next one the previous decision.
      ...((ctrlKey || metaKey) && value !== item.text && { z: () => setText(item.text) }),
    };
    const action = actions[key];
    if (action && !isComposing) {
      event.preventDefault();
      event.stopPropagation();
      action();
    }
  }

  return (
    <>
      <bdi class="quiet">{item.location}</bdi>
      <p id="review-context" class="review-context" dir={direction}>
        {item.before}{' '}
        <mark class="spoken low-confidence">
          {item.target.gap ? '[dropped speech]' : item.text}
        </mark>{' '}
        {item.after}
      </p>
      <textarea
        rows={1}
        ref={input}
        dir={direction}
        aria-label="What was said"
        aria-describedby="review-context"
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div role="group" aria-label="Alternatives" dir={direction}>
        {choices.map((choice, index) => (
          <button
            key={index}
            class="review-choice"
            aria-current={index === choiceIndex}
            onClick={() => decide(choice.text, false)}
          >
            <bdi>{choice.text || '(nothing)'}</bdi>{' '}
            <span class="quiet">{choice.sources.join(', ')}</span>
          </button>
        ))}
      </div>
      <span class="announcement" role="status">
        {choiceIndex > 0 && choices[choiceIndex].sources.join(', ')}
      </span>
      <p class="quiet">
        Enter accepts. Up and Down pick an alternative. Shift+Enter also replaces the changed words
        wherever they recur.
        <br />
        {item.audio ? 'Ctrl+Enter plays again.' : 'No audio was found.'}
      </p>
    </>
  );
}
