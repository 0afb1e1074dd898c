import type { VNode } from 'preact';
import type { SystemTotals, Totals } from '../../src/protocol/report.ts';
import { formatCount } from '../format.ts';
import { Warning } from '../status.tsx';

export function CoverageNotes({ totals }: { readonly totals: Totals }): VNode {
  const { systems, referenceFile } = totals;
  const effect = referenceFile === null ? 'taken as empty' : 'scored as deletions';
  return (
    <>
      <Note systems={systems} count="missingUtterances" prefix={`Missing utterances, ${effect}`} />
      <Note
        systems={systems}
        count="extraUtterances"
        prefix="Utterances not in the reference, left out"
      />
    </>
  );
}

interface NoteProps {
  readonly systems: readonly SystemTotals[];
  readonly count: 'missingUtterances' | 'extraUtterances';
  readonly prefix: string;
}

function Note({ systems, count, prefix }: NoteProps): VNode | null {
  const parts = systems
    .filter((system) => system[count] > 0)
    .map((system) => `${formatCount(system[count])} in ${system.name}`);
  return parts.length === 0 ? null : (
    <Warning>
      {prefix}: {parts.join(', ')}.
    </Warning>
  );
}
