import assert from 'node:assert/strict';
import { getModelConfidence } from '../../../src/core/confidence/prediction/predictor.ts';
import { summarizeEnsemble } from '../../../src/core/fusion/ensembleSummary.ts';
import { getVoterConfidences } from '../../../src/core/fusion/voting/voterConfidences.ts';
import { sum } from '../../../src/core/numeric/vectors.ts';
import { computeRescoredMembers } from '../../../src/core/rescoring/rescoredMembers.ts';
import { RescoringCandidates } from '../../../src/core/rescoring/rescoringCandidates.ts';
import { RescoringCriterion } from '../../../src/core/rescoring/rescoringCriterion.ts';
import {
  computeDistanceTables,
  createRescoringTrainingSet,
} from '../../../src/core/rescoring/rescoringTrainingSet.ts';
import { trainRescoring } from '../../../src/core/rescoring/trainRescoring.ts';
import { addL2Penalty } from '../../../src/core/rescoring/trainWeights.ts';
import { getTokens } from '../../../src/core/transcript/tokenizedTranscript.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { computeEditDistance } from '../../support/editDistance.ts';
import { assertClose, assertGradient } from '../../support/gradients.ts';
import { createPaddedLists } from '../../support/paddedLists.ts';
import { createSeededRandom } from '../../support/random.ts';

const systems = ['a.nbest.txt', 'b.nbest.txt', 'c.nbest.txt'];
const settings = { systems, method: 'frequency' };

describe('rescoring', () => {
  it('has the gradient of equation 32, written out in full', () => {
    const gamma = 0.7;
    const evaluation = createTestEvaluation(createPaddedLists(1, 6), settings);
    const candidates = evaluation.systems.map(
      (system) => new RescoringCandidates(evaluation, system, 10),
    );
    const trainingSets = candidates.map((systemCandidates) =>
      createRescoringTrainingSet(evaluation, evaluation.reference!, systemCandidates, true),
    );
    const utterances = [0, 1, 2, 4, 5];
    const lists = trainingSets.map((trainingSet) => trainingSet.lists);
    const criterion = new RescoringCriterion(
      lists,
      computeDistanceTables(evaluation, candidates),
      utterances,
      gamma,
    );
    const random = createSeededRandom(2);
    const weights = trainingSets.map(({ prior }) => prior.weights.map(() => random() - 0.5));
    const evaluateEquation32 = (allWeights: Float64Array[]) => {
      const posteriors = allWeights.map((systemWeights, system) =>
        criterion.computePosteriors(system, systemWeights),
      );
      let total = 0;
      for (const utterance of utterances) {
        const entries = candidates.flatMap((systemCandidates, system) =>
          systemCandidates.getEntries(utterance).map((tokenized, rank) => ({
            system,
            tokens: getTokens(tokenized, utterance),
            posterior: posteriors[system][systemCandidates.starts[utterance] + rank],
          })),
        );
        for (const { system, tokens, posterior } of entries) {
          total +=
            (posterior * computeEditDistance(getTokens(evaluation.reference!, utterance), tokens)) /
            3;
          for (const other of entries.filter((entry) => entry.system > system)) {
            total -=
              (gamma / 6) * posterior * other.posterior * computeEditDistance(tokens, other.tokens);
          }
        }
      }
      return total;
    };
    trainingSets.forEach(({ prior }, system) => {
      const objective = criterion.createObjective(system, weights);
      assertGradient((systemWeights, gradient) => {
        objective(systemWeights, gradient);
        return 3 * evaluateEquation32(weights.with(system, systemWeights));
      }, weights[system]);
      assertGradient(addL2Penalty(objective, prior), weights[system]);
    });
  });

  it('learns a length penalty that generalises to new lists', () => {
    const { model, summary, gradients } = trainRescoring(
      createTestEvaluation(createPaddedLists(1, 40), settings),
    );
    assert.ok(summary.before.fusedErrorRate! > 0.1);
    assert.equal(summary.heldOut[0].fusedErrorRate, 0);
    assert.equal(summary.gamma, 0);
    const firstList = [...gradients()].filter(
      ({ system, utterance }) => system === 'a.nbest' && utterance === 'u0',
    );
    assertClose(sum(firstList.map(({ posterior }) => posterior)), 1);
    assertClose(sum(firstList.map(({ gradient }) => gradient)), 0);

    const unseenEvaluation = createTestEvaluation(
      { ...createPaddedLists(2, 10), 'model.json': model },
      { ...settings, systems: systems.toReversed(), fusionModel: 'model.json' },
    );
    for (const { tokenized } of computeRescoredMembers(unseenEvaluation)!) {
      assert.deepEqual(
        [tokenized.tokens, tokenized.offsets],
        [unseenEvaluation.reference!.tokens, unseenEvaluation.reference!.offsets],
      );
    }
  });

  it("keeps the times of a system's CTM", () => {
    const { model } = trainRescoring(
      createTestEvaluation(createPaddedLists(1, 20), { systems: [systems[0]] }),
    );
    const files = {
      'a.ctm': 'u1 1 1 1 x\nu1 1 2 1 um\nu1 1 3 1 y\n',
      'a.nbest.txt': 'u1-1 x um y\nu1-2 x y\n',
      'a.nbest.score': 'u1-1 -1\nu1-2 -1.5\n',
      'model.json': model,
    };
    const [{ tokenized }] = computeRescoredMembers(
      createTestEvaluation(files, { systems: ['a.ctm'], fusionModel: 'model.json' }),
    )!;
    assert.deepEqual(
      Array.from(tokenized.words, (word) => tokenized.transcript.words.beginSeconds![word]),
      [1, 3],
    );
  });

  it("votes with a model's confidences in the entries that it chose", () => {
    const voting = { ...settings, method: 'average', alpha: 0.5, voteConfidence: 'model' };
    const { model } = trainRescoring(createTestEvaluation(createPaddedLists(1, 20), voting), {
      gamma: 0,
    });
    const unseenEvaluation = createTestEvaluation(
      { ...createPaddedLists(2, 4), 'model.json': model },
      { ...voting, fusionModel: 'model.json' },
    );
    for (const member of unseenEvaluation.ensemble!.members) {
      // The second entry of each list is the right one.
      const secondEntryConfidence = getModelConfidence(
        unseenEvaluation,
        unseenEvaluation.systems[member.system].nbest[1],
      )!;
      const expected = [0, 1, 2, 3].flatMap((utterance) => [
        ...secondEntryConfidence.getConfidences(utterance),
      ]);
      assert.ok(expected.every(Number.isFinite));
      assert.deepEqual(
        [...getVoterConfidences(unseenEvaluation).model.getTokenConfidences(member)!],
        expected,
      );
    }
    assert.equal(summarizeEnsemble(unseenEvaluation.ensemble).fused!.errors, 0);
  });

  it('rejects inputs that are incompatible with the model', () => {
    const files = createPaddedLists(1, 10);
    const { model } = trainRescoring(createTestEvaluation(files, settings), { gamma: 0.2 });
    const createRescoreCall =
      (inputFiles: object, options = {}) =>
      () =>
        computeRescoredMembers(
          createTestEvaluation(
            { ...inputFiles, 'model.json': model },
            { ...settings, fusionModel: 'model.json', ...options },
          ),
        );
    const unscored = Object.fromEntries(
      Object.entries(files).filter(([name]) => name !== 'b.nbest.score'),
    );
    assert.throws(createRescoreCall(unscored), /b\.nbest\.txt: has no "score" scores/);
    assert.throws(createRescoreCall(files, { unit: 'char' }), /trained with --unit word/);
    assert.throws(
      createRescoreCall(
        { ...files, 'd.txt': files['ref.txt'] },
        { systems: [...systems, 'd.txt'] },
      ),
      /Unknown to it: d/,
    );
    assert.throws(
      () => trainRescoring(createTestEvaluation({ 'ref.txt': 'u1 a\n', 'x.txt': 'u1 a\n' })),
      /No system has an N-best list/,
    );
  });
});
