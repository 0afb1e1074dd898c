import type { Services } from './context.ts';
import { warnOfExclusions } from './warnOfExclusions.ts';

export async function showReport({ registry, report }: Services, file: string): Promise<void> {
  report.show(file);
  const { exclusions } = await registry.query(file, 'getEnsembleStatus', [], {
    isBackground: true,
  });
  warnOfExclusions(file, exclusions);
}
