import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const USER_INPUT_EVENTS = ['wheel', 'pointerdown', 'keydown'];

/**
 * Restores the last scroll position of `key`. The content arrives asynchronously, so the position
 * is applied after each change until the user's next input.
 */
export function useScrollRestoration(scroller: RefObject<HTMLElement | null>, key: string): void {
  const scrollTops = useRef(new Map<string, number>());
  useLayoutEffect(() => {
    const element = scroller.current!;
    const top = scrollTops.current.get(key) ?? 0;
    const observer = new MutationObserver(() => element.scrollTo({ top }));
    if (top > 0) {
      observer.observe(element, { childList: true, subtree: true });
      element.scrollTo({ top });
    }
    const savePosition = (): void => void scrollTops.current.set(key, element.scrollTop);
    const controller = new AbortController();
    const options = { signal: controller.signal, passive: true, capture: true };
    // A click may leave the view before the scroll event is dispatched.
    ['scroll', 'click'].forEach((type) => element.addEventListener(type, savePosition, options));
    USER_INPUT_EVENTS.forEach((type) =>
      element.addEventListener(type, () => observer.disconnect(), options),
    );
    return () => {
      observer.disconnect();
      controller.abort();
    };
  }, [key]);
}
