import type { VNode } from 'preact';
import { useReport } from '../viewState.ts';
import { Dropdown } from './layout.tsx';

/** Returns the system that the views of a single system show. */
export function useSystemIndex(): number {
  const { totals, state } = useReport();
  return Math.max(
    0,
    totals.systems.findIndex(({ name }) => name === state.errorsSystem),
  );
}

/** Renders nothing unless there are several systems. */
export function SystemDropdown(): VNode | null {
  const { totals, update } = useReport();
  const selectedIndex = useSystemIndex();
  return totals.systems.length < 2 ? null : (
    <Dropdown
      label="System"
      options={totals.systems.map(({ name }) => name)}
      selectedIndex={selectedIndex}
      onSelect={(systemName) => update({ errorsSystem: systemName })}
    />
  );
}
