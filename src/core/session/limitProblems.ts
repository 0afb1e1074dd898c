import type { Problem } from '../base/problem.ts';

/** VS Code underlines 500 problems per file, and silently omits the rest. */
const MAX_PROBLEMS_PER_FILE = 200;

/**
 * Keeps the first `MAX_PROBLEMS_PER_FILE` problems of each file, errors first, and adds a warning
 * with the total.
 */
export function limitProblems(problems: readonly Problem[]): Problem[] {
  const problemsByFile = new Map<string | undefined, Problem[]>();
  for (const problem of problems) {
    const fileProblems = problemsByFile.get(problem.file) ?? [];
    fileProblems.push(problem);
    problemsByFile.set(problem.file, fileProblems);
  }
  // A problem of the whole file, such as missing utterances, matters more than any one line.
  const getSortRank = ({ severity, line }: Problem): number =>
    severity === 'error' ? 0 : line === undefined ? 1 : 2;
  return [...problemsByFile].flatMap(([file, fileProblems]): Problem[] => {
    if (fileProblems.length <= MAX_PROBLEMS_PER_FILE) {
      return fileProblems;
    }
    const message = `Only ${MAX_PROBLEMS_PER_FILE} of this file's ${fileProblems.length} problems are shown.`;
    const retained = fileProblems
      .sort((a, b) => getSortRank(a) - getSortRank(b))
      .slice(0, MAX_PROBLEMS_PER_FILE);
    return [...retained, { severity: 'warning', file, message }];
  });
}
