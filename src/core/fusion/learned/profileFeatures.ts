import {
  averageOverVoters,
  findMaxOverVoters,
  sumOverVoters,
  type CandidateBatch,
} from './candidateBatch.ts';
import type { SystemProfile } from './systemProfiles.ts';
import type { SlotCandidate, WeightedVoter } from './utteranceCandidates.ts';

/** Adds how the candidate's systems behave over the corpus. */
export function addProfileFeatures(
  batch: CandidateBatch,
  profiles: readonly SystemProfile[],
): void {
  if (profiles.length === 0) {
    return;
  }
  const createMaximumGetter = (getValue: (profile: SystemProfile) => number) => {
    const values = profiles.map(getValue);
    const getVoterValue = ({ outputIndex }: WeightedVoter): number => values.at(outputIndex) ?? NaN;
    return (candidate: SlotCandidate) => findMaxOverVoters(candidate, getVoterValue);
  };
  // Each takes the most reliable of the voters, so counts of suspect output are negated.
  const getters = {
    systemOmissions: createMaximumGetter(({ omissions }) => -omissions),
    systemInsertions: createMaximumGetter(({ soleInsertions }) => -soleInsertions),
    systemSubstitutions: createMaximumGetter(({ soleSubstitutions }) => -soleSubstitutions),
    systemFillers: createMaximumGetter(({ fillers }) => fillers),
    systemRepeats: createMaximumGetter(({ repeats }) => repeats),
    systemLength: createMaximumGetter(({ length }) => length),
    systemSoleWinRate: createMaximumGetter(({ soleWinRate }) => soleWinRate),
  };
  for (const name of Object.keys(getters) as (keyof typeof getters)[]) {
    batch.addWithCompetitor(name, getters[name]);
  }
  batch.addWithMargin(
    'systemWinRate',
    createMaximumGetter(({ winRate }) => winRate),
  );
  batch.addFeature('winRateAgainstRival', (candidate) =>
    averageOverVoters(candidate, ({ outputIndex }, { competitor }) =>
      averageOverVoters(
        competitor,
        (other) => profiles.at(outputIndex)?.pairWinRates.at(other.outputIndex) ?? NaN,
      ),
    ),
  );
  // Systems that make the same errors share their weight.
  batch.addWeightFraction('independentWeight', ({ outputIndex, weight }, candidate) => {
    const sharedErrorRates = profiles.at(outputIndex)?.sharedErrorRates;
    const copyCount = sumOverVoters(candidate, (other) =>
      other.rank > 0 || other.outputIndex === outputIndex
        ? 0
        : (sharedErrorRates?.at(other.outputIndex) ?? 0),
    );
    return weight / (1 + copyCount);
  });
}
