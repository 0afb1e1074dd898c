import { chooseSystems } from './chooseSystems.ts';
import { runWithProgress, type Services } from './context.ts';
import { getScoredStatus } from './getScoredStatus.ts';

export async function compareSystems(services: Services, file: string): Promise<void> {
  const { registry, report } = services;
  if (!(await getScoredStatus(services, file))) {
    return;
  }
  const hasSecondSystem = async (): Promise<boolean> =>
    (await runWithProgress('Misheard', (options) => registry.query(file, 'getScores', [], options)))
      .length > 1;
  if (!(await hasSecondSystem())) {
    await chooseSystems(services, file);
    if (!(await hasSecondSystem())) {
      throw new Error('A comparison needs a second system.');
    }
  }
  report.show(file, { view: 'compare' });
}
