import type { Alignment } from '../../alignment/alignment.ts';
import type { GroupedRate } from '../../numeric/significance/bootstrap.ts';
import {
  runMatchedPairsTest,
  computeMcNemarPValue,
  runSignTest,
  runWilcoxonTest,
  applyHolmCorrection,
  type MatchedPairsTest,
  type SignTest,
  type WilcoxonTest,
} from '../../numeric/significance/pairedTests.ts';
import { computeSegmentDifferences } from './mapssweSegments.ts';

/** The input of the significance tests for one system. */
export interface SystemErrorCounts {
  /** Without it, each unit is one segment of the matched-pairs test. */
  readonly alignment?: Alignment;
  readonly byUnit: Float64Array;
  readonly byGroup: GroupedRate;
}

/** A positive difference means that the first system is worse. */
export interface UnadjustedTests {
  readonly mapsswe: MatchedPairsTest & {
    readonly segments: number;
    readonly differingSegments: number;
  };
  /** On units that are wrong in one system only. */
  readonly mcNemar: {
    readonly onlyFirstWrong: number;
    readonly onlySecondWrong: number;
    readonly p: number;
  };
  /** These two compare the error rates of the groups that are resampled. */
  readonly sign: SignTest;
  readonly wilcoxon: WilcoxonTest;
}

/** `adjustedP` is `p` after the Holm correction for the number of pairs tested. */
export type PairTests = {
  readonly [Name in keyof UnadjustedTests]: UnadjustedTests[Name] & { readonly adjustedP: number };
};

export function testPair(first: SystemErrorCounts, second: SystemErrorCounts): UnadjustedTests {
  const segments =
    first.alignment && second.alignment
      ? computeSegmentDifferences(first.alignment, second.alignment)
      : computeUnitDifferences(first.byUnit, second.byUnit);
  const differingSegments = segments.filter(Boolean).length;
  const onlyFirstWrong = countExclusivelyWrongUnits(first, second);
  const onlySecondWrong = countExclusivelyWrongUnits(second, first);
  const differences = computeRateDifferences(first.byGroup, second.byGroup);
  return {
    mapsswe: { segments: segments.length, differingSegments, ...runMatchedPairsTest(segments) },
    mcNemar: {
      onlyFirstWrong,
      onlySecondWrong,
      p: computeMcNemarPValue(onlyFirstWrong, onlySecondWrong),
    },
    sign: runSignTest(differences),
    wilcoxon: runWilcoxonTest(differences),
  };
}

export function adjustForMultiplePairs(pairs: readonly UnadjustedTests[]): PairTests[] {
  const adjustTest = <Name extends keyof UnadjustedTests>(
    name: Name,
  ): (UnadjustedTests[Name] & { adjustedP: number })[] =>
    applyHolmCorrection(pairs.map((tests) => tests[name].p)).map((adjustedP, pairIndex) => ({
      ...pairs[pairIndex][name],
      adjustedP,
    }));
  const mcNemarTests = adjustTest('mcNemar');
  const signTests = adjustTest('sign');
  const wilcoxonTests = adjustTest('wilcoxon');
  return adjustTest('mapsswe').map((mapsswe, pairIndex) => ({
    mapsswe,
    mcNemar: mcNemarTests[pairIndex],
    sign: signTests[pairIndex],
    wilcoxon: wilcoxonTests[pairIndex],
  }));
}

/** Like MAPSSWE, excludes the units in which neither system has an error. */
function computeUnitDifferences(first: Float64Array, second: Float64Array): number[] {
  return [...first.keys()]
    .filter((unit) => first[unit] + second[unit] > 0)
    .map((unit) => first[unit] - second[unit]);
}

function countExclusivelyWrongUnits(system: SystemErrorCounts, other: SystemErrorCounts): number {
  return system.byUnit.filter((errors, unit) => errors > 0 && other.byUnit[unit] === 0).length;
}

/** A group with no reference words has no rate, and is excluded. */
function computeRateDifferences(first: GroupedRate, second: GroupedRate): number[] {
  const differences = Array.from(first.denominators, (wordCount, group) => {
    const otherWordCount = second.denominators[group];
    // With a single division, equal fractions give identical floats, so ties are preserved.
    return (
      (first.numerators[group] * otherWordCount - second.numerators[group] * wordCount) /
      (wordCount * otherWordCount)
    );
  });
  return differences.filter(Number.isFinite);
}
