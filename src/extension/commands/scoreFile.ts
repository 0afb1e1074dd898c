import { getRateName } from '../../core/index.ts';
import { escapeMessage } from '../escapeText.ts';
import * as vscode from '../vscode.ts';
import { describeCounts, getRelativeName, formatPercent } from '../formatting.ts';
import { runWithProgress, type Services } from './context.ts';
import { warnOfExclusions } from './warnOfExclusions.ts';
import { getScoredStatus } from './getScoredStatus.ts';

export async function scoreFile(services: Services, file: string): Promise<void> {
  const { registry } = services;
  const status = await getScoredStatus(services, file);
  if (!status) {
    return;
  }
  const { system, reference = system } = status.plan;
  const scores = await runWithProgress('Misheard', (options) =>
    registry.query(file, 'getScores', [], options),
  );
  const [{ name, counts }, ...otherScores] = scores.flatMap((score) =>
    score.counts ? { ...score, counts: score.counts } : [],
  );
  const { exclusions } = await registry.query(file, 'getEnsembleStatus', []);
  const otherSummaries = otherScores
    .sort((a, b) => a.counts.errors - b.counts.errors)
    .map((other) => `${other.name} ${formatPercent(other.counts.errorRate)}`);
  const sentences = [
    `${name}: ${getRateName(status.settings)} ${formatPercent(counts.errorRate)} against ${getRelativeName(system, reference)}`,
    describeCounts(counts),
    ...(otherSummaries.length > 0 ? [`Other systems: ${otherSummaries.join(', ')}`] : []),
    `Normalisation: ${status.settings?.normalize}.`,
  ];
  warnOfExclusions(system, exclusions);
  void vscode.window
    .showInformationMessage(escapeMessage(sentences.join('. ')), 'Show Report')
    .then((action) => action && services.report.show(file));
}
