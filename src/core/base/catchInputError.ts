import { InputError } from './problem.ts';

/** Returns the result of `compute`, or the `InputError` that it throws. */
export function catchInputError<Value>(compute: () => Value): Value | InputError {
  try {
    return compute();
  } catch (error) {
    if (error instanceof InputError) {
      return error;
    }
    throw error;
  }
}

/** Returns the result of `compute`, or undefined if it throws an `InputError`. */
export function ignoreInputError<Value>(compute: () => Value): Value | undefined {
  const result = catchInputError(compute);
  return result instanceof InputError ? undefined : result;
}
