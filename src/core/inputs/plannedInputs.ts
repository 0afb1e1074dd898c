import type { KeyType, Transcript } from '../transcript/transcript.ts';
import { ROLE_REASONS } from './fileSelection.ts';
import type { PairingUnit } from './pairing/utteranceSet.ts';
import type { Plan } from './plan.ts';

/** What the plan decided about one file, and why. Results list these as `inputs`. */
export interface PlannedInput {
  readonly path: string;
  readonly role: 'reference' | 'system' | 'project' | 'lexicon' | 'conditions';
  /** The column or system, in a file that holds several. */
  readonly part?: string;
  /** This and the next two are given for references and systems. */
  readonly format?: string;
  readonly keyType?: KeyType;
  readonly pairing?: PairingUnit;
  readonly reasons: { readonly role: string; readonly format?: string; readonly pairing?: string };
}

const PAIRING_TEXTS: Readonly<Record<PairingUnit, { label: string; reason: string }>> = {
  id: { label: 'paired by id', reason: 'the files name their utterances or recordings' },
  line: { label: 'paired by line', reason: 'no file has ids' },
  segment: { label: 'paired by time', reason: 'the first file has timed segments' },
  whole: { label: 'aligned whole', reason: 'each file is one recording, or longForm is set' },
};

/** Other formats are called by their name in capitals. */
const FORMAT_LABELS: Readonly<Record<string, string>> = {
  lines: 'plain lines',
  recordings: 'plain text for each recording',
  dialogue: 'text without its speaker labels and times',
  kaldi: 'ids and words',
  jsonl: 'JSON Lines',
  manifest: 'manifest',
  table: 'table',
  nbest: 'scored N-best list',
  icefall: 'icefall',
  espnet: 'ESPnet',
};

/** Lists the transcripts, the project file, and the sidecar files if a result has needed them. */
export function listPlannedInputs(plan: Plan): PlannedInput[] {
  const { pairingUnit } = plan.pairing.utteranceSet;
  const hypotheses = plan.systems.map(({ transcript }) => transcript);
  const isPaired = plan.references.length + hypotheses.length > 1;
  const describeTranscript = (transcript: Transcript, role: PlannedInput['role']): PlannedInput => {
    const { path, part, format, keyType } = transcript;
    const isEmbedded = role === 'reference' && hypotheses.some((other) => other.path === path);
    const roleReason = plan.roleReasons?.get(path) ?? ROLE_REASONS.requested;
    return {
      path,
      role,
      part,
      format,
      keyType,
      pairing: isPaired ? pairingUnit : undefined,
      reasons: {
        role: isEmbedded && part !== undefined ? ROLE_REASONS.embedded : roleReason,
        format: plan.formatReasons.get(path),
        pairing: isPaired ? (plan.wholeReason ?? PAIRING_TEXTS[pairingUnit].reason) : undefined,
      },
    };
  };
  const foundFiles = {
    project: plan.project?.path,
    ...plan.sidecarFiles.valueIfComputed?.settings,
  };
  return [
    ...plan.references.map((reference) => describeTranscript(reference, 'reference')),
    ...hypotheses.map((hypothesis) => describeTranscript(hypothesis, 'system')),
    ...(['project', 'lexicon', 'conditions'] as const).flatMap((role) => {
      const path = foundFiles[role];
      const reason =
        role === 'project' ? 'nearest to the first system, unless named' : ROLE_REASONS.discovered;
      return path === undefined ? [] : [{ path, role, reasons: { role: reason } }];
    }),
  ];
}

/** Returns a line such as `hyp.txt: plain lines, paired by line`. */
export function describeInput({ path, part, role, format, pairing }: PlannedInput): string {
  const name = part ? `${path} (${part})` : path;
  const formatLabel = format && (FORMAT_LABELS[format] ?? format.toUpperCase());
  const usage = role === 'system' ? pairing && PAIRING_TEXTS[pairing].label : `the ${role}`;
  return `${name}: ${[formatLabel, usage].filter(Boolean).join(', ')}`;
}
