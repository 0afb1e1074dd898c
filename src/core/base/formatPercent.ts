export function formatPercent(rate: number | null, digits = 2): string {
  return rate === null ? 'n/a' : `${(100 * rate).toFixed(digits)}%`;
}
