import type { LabelledKind, SystemTotals } from '../../src/protocol/report.ts';
import { capitalizeText, quoteText } from '../format.ts';
import { createWorstFirstSort, type Destination } from '../viewState.ts';

type System = Pick<SystemTotals, 'name' | 'key'>;

export interface ErrorPattern extends LabelledKind {
  readonly reference?: string;
  readonly hypothesis?: string;
}

export function createErrorsDestination({ name, key }: System, measure = 'errors'): Destination {
  return {
    filter: { type: 'errors', column: key, measure },
    filterLabel: `${capitalizeText(measure)} of ${name}`,
    sort: createWorstFirstSort(key),
  };
}

/** A whole kind of error, or one confusion. */
export function createErrorPatternDestination(
  systems: readonly System[],
  errorPattern: ErrorPattern,
): Destination {
  const { kind, reference, hypothesis } = errorPattern;
  return {
    filter: { type: 'event', columns: systems.map(({ key }) => key), kind, reference, hypothesis },
    filterLabel: `${describeErrorPattern(errorPattern)} in ${systems.map(({ name }) => name).join(' or ')}`,
  };
}

function describeErrorPattern({ label, reference, hypothesis }: ErrorPattern): string {
  if (reference && hypothesis) {
    return `${quoteText(reference)} heard as ${quoteText(hypothesis)}`;
  }
  if (reference) {
    return `${quoteText(reference)} deleted`;
  }
  return hypothesis
    ? `${quoteText(hypothesis)} inserted`
    : `Errors of the kind ${quoteText(label)}`;
}
