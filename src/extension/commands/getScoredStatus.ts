import type { DocumentStatus } from '../../core/index.ts';
import { chooseReference } from './chooseReference.ts';
import { validateStatus, runWithProgress, type Services } from './context.ts';

/** Asks for a reference if there is none. Undefined if the user gives none. */
export async function getScoredStatus(
  services: Services,
  file: string,
): Promise<DocumentStatus | undefined> {
  const fetchValidStatus = async (): Promise<DocumentStatus> => {
    const status = await runWithProgress('Misheard', (options) =>
      services.registry.fetchStatus(file, options),
    );
    validateStatus(status);
    return status;
  };
  let status = await fetchValidStatus();
  if (!status.counts) {
    await chooseReference(services, file);
    status = await fetchValidStatus();
  }
  return status.counts && status;
}
