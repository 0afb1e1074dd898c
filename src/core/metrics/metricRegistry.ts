import { InputError } from '../base/problem.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { createPlan, type Plan } from '../inputs/plan.ts';
import type { Transcript } from '../transcript/transcript.ts';
import type { Metric } from './metric.ts';
import { MULTI_REFERENCE_ERROR_RATE } from './references/multiReferenceErrorRate.ts';
import { DER } from './speakers/diarizationErrorRate.ts';
import { ORC_WER, TCORC_WER } from './speakers/orcErrorRate.ts';
import { CP_WER, TCP_WER } from './speakers/permutationErrorRate.ts';
import { WDER } from './speakers/wordDiarizationErrorRate.ts';
import { ENTITY_ERROR_RATE } from './terms/entityErrorRate.ts';
import { TERM_ERROR_RATE } from './terms/termErrorRate.ts';
import { WORD_ERROR_RATE } from './wordErrorRate.ts';
import { CASE_ERROR_RATE } from './writing/caseErrorRate.ts';
import { PUNCTUATION_ERROR_RATE } from './writing/punctuationErrorRate.ts';

/** To add a metric, implement `Metric` in one file and list it here. */
export const METRICS: readonly Metric[] = [
  WORD_ERROR_RATE,
  CP_WER,
  TCP_WER,
  ORC_WER,
  TCORC_WER,
  WDER,
  DER,
  TERM_ERROR_RATE,
  ENTITY_ERROR_RATE,
  PUNCTUATION_ERROR_RATE,
  CASE_ERROR_RATE,
  MULTI_REFERENCE_ERROR_RATE,
];

/** Throws an `InputError` if no metric has this `name`. */
export function getMetric(name: string): Metric {
  const metric = METRICS.find((candidate) => candidate.name === name);
  if (!metric) {
    const names = METRICS.map((candidate) => candidate.name).join(', ');
    throw InputError.fromMessage(undefined, `Unknown metric "${name}". Expected one of: ${names}.`);
  }
  return metric;
}

/** Like `getMetric`, but also throws if `evaluation` lacks something that the metric needs. */
export function requireMetric(evaluation: Evaluation, name: string): Metric {
  const metric = getMetric(name);
  const missingInputs = listMissingInputs(evaluation, metric);
  if (missingInputs.length > 0) {
    const message = `The metric ${name} needs ${missingInputs.join(' and ')}.`;
    throw InputError.fromMessage(undefined, message);
  }
  return metric;
}

export function listSupportedMetrics(evaluation: Evaluation): Metric[] {
  return METRICS.filter((metric) => listMissingInputs(evaluation, metric).length === 0);
}

function listMissingInputs(evaluation: Evaluation, metric: Metric): string[] {
  if (!evaluation.reference) {
    return ['a reference'];
  }
  if (evaluation.references.length > 1 && !metric.acceptsSeveralReferences) {
    return ['a single reference'];
  }
  return metric.requirements
    .filter((requirement) => !requirement.isMet(evaluation))
    .map(({ description }) => description);
}

/** Whether any of the metrics in `names` needs words. An empty list means WER. */
export function needsWords(names: readonly (string | undefined)[] = []): boolean {
  return names.length === 0 || names.some((name) => name !== DER.name);
}

/** Makes files of speaker turns without words, such as RTTM, usable if the metrics need no words. */
export function acceptSpeakerTurns(plan: Plan, names: readonly (string | undefined)[]): Plan {
  if (needsWords(names)) {
    return plan;
  }
  const accept = (transcript: Transcript): Transcript => ({
    ...transcript,
    hasOnlySpeakers: false,
  });
  return createPlan({
    ...plan,
    references: plan.references.map(accept),
    systems: plan.systems.map((system) => ({ ...system, transcript: accept(system.transcript) })),
  });
}
