import path from 'node:path';
import { escapeLabel } from '../escapeText.ts';
import * as vscode from '../vscode.ts';
import type { FuseOptions, DocumentStatus } from '../../core/index.ts';

type VotingMethodOptions = Pick<FuseOptions, 'voting' | 'tune' | 'nbest'>;

interface VotingMethodItem extends vscode.QuickPickItem {
  readonly method?: VotingMethodOptions;
}

const TUNED_DETAIL =
  'The weight of confidence against votes is chosen by cross-validation on the reference';

const NON_DEFAULT_ITEMS: readonly VotingMethodItem[] = [
  {
    label: 'Learned voting, adapted',
    detail: 'Weights the systems by the utterances that the reference covers',
    method: { voting: { method: 'auto', adapt: true } },
  },
  {
    label: 'Majority vote',
    detail: 'The word that most systems heard',
    method: { voting: { method: 'frequency' } },
  },
  {
    label: 'Votes and confidence, tuned',
    detail: TUNED_DETAIL,
    method: { voting: { method: 'average' }, tune: true },
  },
  {
    label: 'Votes and confidence, half and half',
    detail: 'For systems with confidences of their own',
    method: { voting: { method: 'average', alpha: 0.5, nullConfidence: 0.7 } },
  },
  {
    label: 'Learned voting over N-best lists',
    detail: 'The list beside each system votes in its place',
    method: { voting: { method: 'auto' }, nbest: true },
  },
  { label: "NIST's rover", kind: vscode.QuickPickItemKind.Separator },
  {
    label: 'NIST meth1',
    detail: 'The result of rover -m meth1',
    method: { voting: { nist: true, method: 'meth1' } },
  },
  ...(['meth1', 'avgconf', 'maxconf'] as const).map((method) => ({
    label: `NIST ${method}, tuned`,
    detail: TUNED_DETAIL,
    method: { voting: { nist: true, method }, tune: true },
  })),
];

const LEARNED_ITEM: VotingMethodItem = {
  label: 'Learned voting',
  detail: 'A built-in model weighs votes, confidence and context',
  method: { voting: { method: 'auto' } },
};

/** The default comes first. Tuning and adaptation need a reference. */
export function createVotingMethodItems({ counts, settings }: DocumentStatus): VotingMethodItem[] {
  const { method, fusionModel } = settings ?? {};
  const projectItem: VotingMethodItem = {
    label: 'As misheard.json says',
    detail: escapeLabel(
      fusionModel ? `The model ${path.basename(fusionModel)}` : `The method ${method}`,
    ),
  };
  const isConfigured = method !== 'auto' || fusionModel !== undefined;
  return [
    { ...(isConfigured ? projectItem : LEARNED_ITEM), description: 'default', method: {} },
    ...(isConfigured ? [LEARNED_ITEM] : []),
    ...NON_DEFAULT_ITEMS.filter(
      (item) => counts !== undefined || !(item.method?.tune ?? item.method?.voting?.adapt),
    ),
  ];
}
