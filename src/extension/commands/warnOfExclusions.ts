import { describeProblem, replaceFlagsWithKeys, type Problem } from '../../core/index.ts';
import { escapeMessage } from '../escapeText.ts';
import * as vscode from '../vscode.ts';
import { getRelativeName } from '../formatting.ts';

export function warnOfExclusions(file: string, exclusions: readonly Problem[]): void {
  const causes = exclusions.map((problem) =>
    describeProblem({ ...problem, file: problem.file && getRelativeName(file, problem.file) }),
  );
  if (causes.length > 0) {
    void vscode.window.showWarningMessage(
      escapeMessage(`Left out: ${replaceFlagsWithKeys(causes.join(' '))}`),
    );
  }
}
