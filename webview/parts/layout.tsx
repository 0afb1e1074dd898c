import type { ComponentChildren, VNode } from 'preact';

interface SectionProps {
  readonly title: string;
  /** Explains how to interpret the section. */
  readonly note?: ComponentChildren;
  readonly children: ComponentChildren;
}

export function Section({ title, note, children }: SectionProps): VNode {
  return (
    <section class="section" aria-label={title}>
      <h2>{title}</h2>
      {note && <p class="quiet note">{note}</p>}
      {children}
    </section>
  );
}

/** Lays out its children side by side if the width allows. */
export function Columns({ children }: { readonly children: ComponentChildren }): VNode {
  return <div class="columns">{children}</div>;
}

export function Statistic({
  name,
  children,
}: {
  name: string;
  children: ComponentChildren;
}): VNode {
  return (
    <dl class="figure">
      <dt>{name}</dt>
      <dd>{children}</dd>
    </dl>
  );
}

interface DropdownProps {
  readonly label: string;
  readonly options: readonly string[];
  readonly selectedIndex: number;
  readonly onSelect: (option: string) => void;
}

export function Dropdown({ label, options, selectedIndex, onSelect }: DropdownProps): VNode {
  return (
    <label class="choice">
      {label}
      <select
        aria-label={label}
        value={selectedIndex}
        onChange={({ currentTarget }) => onSelect(options[currentTarget.selectedIndex])}
      >
        {options.map((option, index) => (
          <option key={option} value={index}>
            {option}
          </option>
        ))}
      </select>
    </label>
  );
}
