import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

/**
 * Focuses `element` unless another has the focus: now, and whenever the page regains it, since a
 * frame forgets its focused element while a dialog or another editor is active.
 */
export function useDefaultFocus(element: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const restoreFocus = (): void => {
      if (document.activeElement === document.body) {
        element.current?.focus({ preventScroll: true });
      }
    };
    restoreFocus();
    window.addEventListener('focus', restoreFocus);
    return () => window.removeEventListener('focus', restoreFocus);
  }, []);
}
