import type { Evaluation } from '../../../corpus/evaluation.ts';
import { getErrorProfile } from '../../../metrics/errors/errorProfile.ts';
import { ERROR_KIND_LABELS, type ErrorKind } from '../../../metrics/kinds/errorKind.ts';

export interface LabelledKind {
  readonly kind: string;
  readonly label: string;
}

interface KindRow extends LabelledKind {
  readonly changesMeaning: boolean;
  readonly errors: number;
  readonly errorRate: number | null;
  readonly utterances: number;
}

export interface ConfusionRow extends LabelledKind {
  readonly reference: string;
  readonly hypothesis: string;
  readonly count: number;
}

export interface ErrorSummary {
  /** The kinds that change the meaning first, and then in descending order of `errors`. */
  readonly kinds: readonly KindRow[];
}

export function createLabelledKind(kind: ErrorKind): LabelledKind {
  return { kind, label: ERROR_KIND_LABELS[kind] };
}

/** Null without a reference, or without such a system. */
export function computeErrorSummary(evaluation: Evaluation, system: number): ErrorSummary | null {
  if (!evaluation.systems[system]?.alignment) {
    return null;
  }
  const { kinds } = getErrorProfile(evaluation, system);
  return {
    kinds: kinds
      .filter(({ errors }) => errors > 0)
      .map(({ kind, changesMeaning, errors, errorRate, utterances }) => ({
        ...createLabelledKind(kind),
        changesMeaning,
        errors,
        errorRate,
        utterances: utterances.length,
      }))
      .sort((a, b) => Number(b.changesMeaning) - Number(a.changesMeaning) || b.errors - a.errors),
  };
}
