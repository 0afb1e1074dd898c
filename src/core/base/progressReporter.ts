/** Long loops call `report` frequently. An implementation cancels the work by throwing. */
export interface ProgressReporter {
  /** `fraction` runs from 0 to 1 within a `task`. Must be cheap. */
  report(task: string, fraction: number): void;
}

export const NO_PROGRESS: ProgressReporter = { report: () => undefined };
