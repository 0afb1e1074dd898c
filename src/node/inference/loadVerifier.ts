import { InputError, type Problem, type VerificationRequest } from '../../core/index.ts';
import { loadBundle } from '../assets.ts';
import type * as verifierBundle from './verifier.ts';

export function loadVerifier(): typeof verifierBundle {
  return loadBundle('verifier');
}

/** Like `runVerifier`, but it loads nothing without requests, and fails with an `InputError`. */
export async function verifyRequests(
  verifier: string,
  requests: readonly VerificationRequest[],
  options: verifierBundle.VerifierOptions,
): Promise<Problem[]> {
  try {
    return requests.length > 0 ? await loadVerifier().runVerifier(verifier, requests, options) : [];
  } catch (error) {
    options.signal?.throwIfAborted();
    throw InputError.fromMessage(undefined, (error as Error).message);
  }
}
