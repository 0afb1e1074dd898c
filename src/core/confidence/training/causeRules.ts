import { InputError } from '../../base/problem.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { findMetadataFile } from '../../inputs/plan.ts';
import { getGroupings } from '../../metrics/breakdown/utteranceGroupings.ts';
import type { UtteranceValues } from '../../metrics/breakdown/utteranceSpeakers.ts';
import { BASE_KINDS } from '../../metrics/kinds/errorKind.ts';
import { OOV } from '../model/confidenceModel.ts';

/** A joint label is a 31-bit mask, in which correctness and `oov` take a bit each. */
const MAX_RULES = 29;
/** From fewer, a model would learn those recordings instead of the cause. */
const MIN_RECORDING_COUNT = 3;

/** A cause that is present where a column of the conditions table has a value, or lacks it. */
export interface CauseRule {
  readonly name: string;
  readonly column: string;
  readonly value: string;
  readonly isNegated: boolean;
}

/** `female:gender=f` or `noise:noise!=clean`. Undefined for anything else. */
export function parseCauseRule(text: string): CauseRule | undefined {
  const [, name, column, operator, value] =
    /^([^:=@]+):([^=]+?)(!=|=)([^=].*)$/.exec(text)?.map((part) => part.trim()) ?? [];
  return name && column && value
    ? { name, column, value, isNegated: operator === '!=' }
    : undefined;
}

/** For each rule, whether each utterance has its cause: `yes`, `no`, or unknown. */
export function computeCauseLabels(
  evaluation: Evaluation,
  rules: readonly CauseRule[],
): UtteranceValues[] {
  const file = findMetadataFile(evaluation.plan, 'conditions');
  if (rules.length > MAX_RULES) {
    throw InputError.fromMessage(
      undefined,
      `A model takes at most ${MAX_RULES} causes from conditions.`,
    );
  }
  const usedNames = new Set<string>([
    ...BASE_KINDS,
    ...(evaluation.settings.lexicon === undefined ? [] : [OOV]),
  ]);
  return rules.map(({ name, column, value, isNegated }) => {
    if (usedNames.has(name)) {
      throw InputError.fromMessage(
        undefined,
        `There is already a cause called "${name}". Choose another name.`,
      );
    }
    usedNames.add(name);
    const { conditions } = getGroupings(evaluation);
    const columns = [...conditions.keys()];
    const values = conditions.get(
      columns.find((candidate) => equalsIgnoreCase(candidate, column)) ?? column,
    );
    if (!values) {
      const remedy =
        file === undefined
          ? 'Name a table with --conditions.'
          : `The columns are ${columns.join(', ')}.`;
      throw InputError.fromMessage(
        file,
        `The cause "${name}" needs a column "${column}". ${remedy}`,
      );
    }
    const labels = values.map(
      (utteranceValue) =>
        utteranceValue && (equalsIgnoreCase(utteranceValue, value) === isNegated ? 'no' : 'yes'),
    );
    if (!labels.includes('yes') || !labels.includes('no')) {
      const foundValues =
        [...new Set(values)].filter(Boolean).slice(0, 10).join(', ') || 'no values';
      throw InputError.fromMessage(
        file,
        `The cause "${name}" has only one value for these utterances: "${column}" holds ${foundValues}.`,
      );
    }
    for (const [label, verb] of Object.entries({ yes: 'have', no: 'lack' })) {
      const { recordings } = evaluation.utteranceSet;
      const { size } = new Set(recordings.filter((_, utterance) => labels[utterance] === label));
      if (size < MIN_RECORDING_COUNT) {
        throw InputError.fromMessage(
          file,
          `The cause "${name}" needs at least ${MIN_RECORDING_COUNT} recordings that ${verb} it; found ${size}.`,
        );
      }
    }
    return labels;
  });
}

function equalsIgnoreCase(first: string, second: string): boolean {
  return first.toLowerCase() === second.toLowerCase();
}
