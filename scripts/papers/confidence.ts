import { alignTranscripts } from '../../src/core/alignment/alignTranscripts.ts';
import {
  computeConfidenceMetrics,
  type ConfidenceMetrics,
} from '../../src/core/confidence/training/confidenceMetrics.ts';
import type { Evaluation } from '../../src/core/corpus/evaluation.ts';
import { requireEnsemble } from '../../src/core/fusion/output/fusedTranscript.ts';
import {
  getVoterConfidences,
  type ConfidenceOrigin,
} from '../../src/core/fusion/voting/voterConfidences.ts';
import { computeCorrectness } from '../../src/core/metrics/confidenceQuality.ts';
import { formatDecimal, formatPercent } from '../../src/node/text/layout.ts';
import { SYSTEMS } from './an4.ts';
import { printTable } from './markdown.ts';

/**
 * Evaluates every word of each system's N-best lists, with the confidences used for voting in Table
 * VI.
 */
export function printConfidenceTables(nbestEvaluation: Evaluation): void {
  const rows = SYSTEMS.map((name, system) => {
    const members = requireEnsemble(nbestEvaluation).members.filter(
      (member) => member.system === system,
    );
    const labels = members.flatMap(({ tokenized }) => [
      ...computeCorrectness(
        alignTranscripts(nbestEvaluation.reference!, tokenized, nbestEvaluation),
      ),
    ]);
    const computeOriginMetrics = (origin: ConfidenceOrigin): ConfidenceMetrics => {
      const confidences = getVoterConfidences(nbestEvaluation)[origin];
      return computeConfidenceMetrics(
        members.flatMap((member) => [...confidences.getTokenConfidences(member)!]),
        labels,
      );
    };
    const [crf, posterior] = [computeOriginMetrics('model'), computeOriginMetrics('decoder')];
    return [
      name,
      labels.length,
      formatDecimal(crf.nce, 3),
      formatPercent(crf.eer),
      formatDecimal(posterior.nce, 3),
      formatPercent(posterior.eer),
    ];
  });
  const columns = ['System', 'Words', 'CRF NCE', 'CRF EER', 'Posterior NCE', 'Posterior EER'];
  printTable('Tables IV and V: confidence', columns, rows);
}
