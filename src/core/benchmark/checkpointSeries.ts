/** Systems whose names differ only in one number, such as `step-1000` and `step-2000`. */
export interface CheckpointSeries {
  /** The shared name, with `#` for the number. */
  readonly name: string;
  /** In ascending order of `step`. */
  readonly checkpoints: readonly { readonly system: string; readonly step: number }[];
}

/** Two points are a comparison, not a trend. */
const MIN_CHECKPOINT_COUNT = 3;
const THOUSAND = 1000;

/** A number, with `k` for thousands. */
const STEP_PATTERN = /(\d+)(k(?!\p{L}))?/gu;

export function findCheckpointSeries(systemNames: readonly string[]): CheckpointSeries[] {
  const candidates = systemNames.flatMap((system) =>
    Array.from(system.matchAll(STEP_PATTERN), ({ 0: text, 1: digits, 2: suffix, index }) => ({
      name: `${system.slice(0, index)}#${system.slice(index + text.length)}`,
      system,
      step: Number(digits) * (suffix ? THOUSAND : 1),
    })),
  );
  return Array.from(
    Map.groupBy(candidates, ({ name }) => name),
    ([name, members]) => ({
      name,
      checkpoints: members
        .map(({ system, step }) => ({ system, step }))
        .sort((first, second) => first.step - second.step),
    }),
  ).filter(({ checkpoints }) => checkpoints.length >= MIN_CHECKPOINT_COUNT);
}
