import { Ensemble, type Member } from '../corpus/ensemble.ts';
import { NetworkBuilder } from '../alignment/network/networkBuilder.ts';
import { RoverNetworkFactory } from '../alignment/rover/roverNetworkFactory.ts';
import type { Plan } from '../inputs/plan.ts';
import type { EvaluatedSystem } from '../corpus/evaluatedSystem.ts';
import { Evaluation, type EvaluationOptions } from '../corpus/evaluation.ts';
import { computeRescoredMembers } from '../rescoring/rescoredMembers.ts';
import { createVoting } from '../fusion/voting/createVoting.ts';

export function createEvaluation(
  plan: Plan,
  options: Pick<EvaluationOptions, 'progress' | 'previous'> = {},
): Evaluation {
  return new Evaluation(plan, { ...options, createEnsemble });
}

/**
 * An N-best file gives one member for each rank. So does the sidecar list of a system, if it is the
 * only system.
 */
function createMembers(systems: readonly EvaluatedSystem[]): Member[] {
  return systems.flatMap((system, systemIndex): Member[] => {
    const usesList = system.transcript.entries.list !== undefined || systems.length === 1;
    if (!usesList || system.nbest.length < 2) {
      return [{ name: system.name, system: systemIndex, rank: 0, tokenized: system.tokenized }];
    }
    return system.nbest.map((tokenized, rank) => ({
      name: `${system.name} #${rank + 1}`,
      system: systemIndex,
      rank,
      tokenized,
    }));
  });
}

/** Undefined when there is only one hypothesis, unless rescoring chose it from a list. */
function createEnsemble(evaluation: Evaluation, previous?: Ensemble): Ensemble | undefined {
  const rescored = computeRescoredMembers(evaluation);
  const members = rescored ?? createMembers(evaluation.systems);
  if (members.length < 2 && !rescored) {
    return undefined;
  }
  const { utteranceIds, reference, vocabulary, scorer, progress, settings } = evaluation;
  const networkFactory = new (settings.nist ? RoverNetworkFactory : NetworkBuilder)(
    vocabulary,
    progress,
  );
  const voting = createVoting(evaluation, settings);
  const inputs = { members, utteranceIds, reference, vocabulary, scorer, progress };
  return new Ensemble({ ...inputs, networkFactory, voting }, previous);
}
