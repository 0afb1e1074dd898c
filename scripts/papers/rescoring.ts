import type { Evaluation } from '../../src/core/corpus/evaluation.ts';
import { computeDiversityResult } from '../../src/core/diversity/diversityResult.ts';
import { trainRescoring, type RescoringRates } from '../../src/core/rescoring/trainRescoring.ts';
import { formatDecimal, formatPercent } from '../../src/node/text/layout.ts';
import { writeTemporaryModel, type An4Dataset } from './an4.ts';
import { printTable } from './markdown.ts';

const VOTING_SETTINGS = { method: 'frequency' } as const;

function createResultRow(name: string, trainRates: RescoringRates, test: Evaluation): string[] {
  const { averageError, diversity, fusedErrorRate } = computeDiversityResult(test, false);
  return [
    name,
    formatPercent(trainRates.fusedErrorRate),
    formatPercent(fusedErrorRate),
    formatDecimal(averageError),
    formatDecimal(diversity),
  ];
}

/** Compares γ = 0 with the γ > 0 that has the lowest cross-validated error rate. */
export function printRescoringTable(an4: An4Dataset): void {
  const train = an4.train.createEvaluation(VOTING_SETTINGS);
  const searches = [false, true].map((wordFeatures) => ({
    wordFeatures,
    ...trainRescoring(train, { wordFeatures }),
  }));
  const rows = searches.flatMap(({ wordFeatures, summary, model }) => {
    const [zeroGammaResult, ...positiveGammaResults] = summary.heldOut;
    positiveGammaResults.sort((first, second) => first.fusedErrorRate! - second.fusedErrorRate!);
    return [zeroGammaResult, positiveGammaResults[0]].map((heldOut) => {
      const { gamma } = heldOut;
      const isChosen = gamma === summary.gamma;
      const text = isChosen ? model : trainRescoring(train, { wordFeatures, gamma }).model;
      const test = an4.test.createEvaluation({
        ...VOTING_SETTINGS,
        fusionModel: writeTemporaryModel(text),
      });
      const name = `${wordFeatures ? 'Word features, ' : ''}γ = ${gamma}`;
      return createResultRow(isChosen ? `${name} (chosen)` : name, heldOut, test);
    });
  });
  printTable(
    'Section VI: fusion after rescoring',
    ['Rescoring', 'WER on train, held out', 'WER on test', 'Average error', 'Diversity'],
    [
      createResultRow(
        'None',
        searches[0].summary.before,
        an4.test.createEvaluation(VOTING_SETTINGS),
      ),
      ...rows,
    ],
  );
}
