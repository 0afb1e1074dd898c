// The toolkit is archived, so no other module may import it.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeProgressRing,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren, type VNode } from 'preact';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeProgressRing(), vsCodeTextField());

function createControl(tag: string, props: object, children?: ComponentChildren): VNode {
  return h(`vscode-${tag}`, props, children);
}

interface ButtonProps {
  readonly onClick: () => void;
  readonly children: ComponentChildren;
}

export function Button({ onClick, children }: ButtonProps): VNode {
  return createControl('button', { appearance: 'secondary', onClick }, children);
}

interface IconButtonProps extends ButtonProps {
  readonly label: string;
}

export function IconButton({ label, children, ...props }: IconButtonProps): VNode {
  const labelProps = { 'aria-label': label, title: label };
  return createControl('button', { appearance: 'icon', ...labelProps, ...props }, children);
}

interface SearchFieldProps {
  readonly label: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
}

export function SearchField({ label, value, onChange }: SearchFieldProps): VNode {
  const props = {
    class: 'search-field',
    placeholder: label,
    value,
    onInput: (event: Event) => onChange((event.currentTarget as HTMLInputElement).value),
    onKeyDown: ({ key }: KeyboardEvent) => key === 'Escape' && onChange(''),
  };
  // The toolkit takes the accessible name from the content, and overwrites `aria-label`.
  return createControl('text-field', props, label);
}

export function Spinner(): VNode {
  return createControl('progress-ring', { class: 'spinner', 'aria-hidden': true });
}
