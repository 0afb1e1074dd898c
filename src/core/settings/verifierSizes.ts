/** The values of the setting `verifier` that are not a directory. */
export const VERIFIER_SIZES = ['tiny', 'base', 'small'] as const;
export type VerifierSize = (typeof VERIFIER_SIZES)[number];

export function isVerifierSize(verifier: string): verifier is VerifierSize {
  return (VERIFIER_SIZES as readonly string[]).includes(verifier);
}
