import type { Totals } from '../../protocol/report.ts';
import * as vscode from '../vscode.ts';
import { runWithProgress, type Services } from './context.ts';
import { getScoredStatus } from './getScoredStatus.ts';

/** Opens the report on one of the metrics that the files support. */
export async function scoreByMetric(services: Services, file: string): Promise<void> {
  if (!(await getScoredStatus(services, file))) {
    return;
  }
  const totals = await runWithProgress('Misheard', (options) =>
    services.registry.query(file, 'queryReport', ['getTotals', []], options),
  );
  const items = (totals as Totals).metricOptions.map(({ name, rateName }) => ({
    label: rateName,
    description: name,
  }));
  const item = await vscode.window.showQuickPick(items, {
    title: 'Score by Metric',
    placeHolder: 'The metrics that these files support',
    matchOnDescription: true,
  });
  if (item) {
    services.report.show(file, { view: 'overview', metric: item.description });
  }
}
