import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import type {
  ReviewDecision,
  ReviewedFile,
  ReviewMode,
  ReviewOutput,
  ReviewRequest,
  ReviewState,
  WordCorrection,
} from '../../protocol/report.ts';
import { reviewDecisionSchema, type ReviewAction } from '../../protocol/webviewMessages.ts';
import type { DocumentRegistry } from '../documentRegistry.ts';
import { escapeMessage } from '../escapeText.ts';
import type { ReportHost } from '../report/requests.ts';
import * as vscode from '../vscode.ts';

const STORED_REVIEW_SCHEMA = v.object({
  format: v.literal('misheard-review'),
  version: v.literal(1),
  decisions: v.array(reviewDecisionSchema),
});
const SAVE_DIALOGS: Record<ReviewOutput, { readonly title: string; readonly suffix: string }> = {
  transcript: { title: 'Save the corrected transcript', suffix: '.reviewed' },
  reviewedParts: { title: 'Save the parts reviewed in full, as a reference', suffix: '.ref' },
};

function readDecisions(storagePath: string): ReviewDecision[] {
  return existsSync(storagePath)
    ? v.parse(STORED_REVIEW_SCHEMA, JSON.parse(readFileSync(storagePath, 'utf8'))).decisions
    : [];
}

/** Writes by renaming, so that a crash leaves either the old or the new decisions. */
function writeDecisions(
  storagePath: string,
  file: string,
  decisions: readonly ReviewDecision[],
): void {
  const text = JSON.stringify({ format: 'misheard-review', version: 1, file, decisions });
  mkdirSync(path.dirname(storagePath), { recursive: true });
  writeFileSync(`${storagePath}.tmp`, text, { flush: true });
  renameSync(`${storagePath}.tmp`, storagePath);
}

/** Stores the decisions of the reviews of an opened `file`, and saves their results. */
export class ReviewHost {
  private readonly storageDirectory: string;
  private readonly registry: DocumentRegistry;
  private readonly file: string;
  private readonly query: ReportHost['query'];

  constructor(
    storageUri: vscode.Uri,
    registry: DocumentRegistry,
    file: string,
    query: ReportHost['query'],
  ) {
    this.storageDirectory = path.join(storageUri.fsPath, 'reviews');
    this.registry = registry;
    this.file = file;
    this.query = query;
  }

  async applyAction(request: ReviewRequest, action: ReviewAction): Promise<ReviewState> {
    const { reviewedFile, storagePath } = await this.locateReview(request.mode);
    let decisions = readDecisions(storagePath);
    if (action.type === 'save') {
      await this.saveOutput(reviewedFile, request.mode, decisions, action.output);
    } else if (action.type !== 'load') {
      decisions = action.type === 'undo' ? decisions.slice(0, -1) : [...decisions, action.decision];
      writeDecisions(storagePath, reviewedFile.path, decisions);
    }
    return (await this.query('getReviewState', [request, decisions], false)) as ReviewState;
  }

  async listCorrections(): Promise<WordCorrection[]> {
    const decisions = readDecisions((await this.locateReview('sequential')).storagePath);
    return (await this.query('listWordCorrections', [decisions], false)) as WordCorrection[];
  }

  /** A review is stored by path and words. A reference's is shared by all of its systems. */
  private async locateReview(
    mode: ReviewMode,
  ): Promise<{ reviewedFile: ReviewedFile; storagePath: string }> {
    const reviewedFile = (await this.query('getReviewedFile', [mode], false)) as ReviewedFile;
    const keyPath = mode === 'reference' ? reviewedFile.path : this.file;
    const pathHash = createHash('sha256').update(keyPath).digest('hex').slice(0, 16);
    const fileName = `${pathHash}-${reviewedFile.fingerprint}.json`;
    return { reviewedFile, storagePath: path.join(this.storageDirectory, fileName) };
  }

  private async saveOutput(
    reviewedFile: ReviewedFile,
    mode: ReviewMode,
    decisions: readonly ReviewDecision[],
    output: ReviewOutput,
  ): Promise<void> {
    const { title, suffix } = SAVE_DIALOGS[output];
    const { dir, name } = path.parse(reviewedFile.path);
    const extensions = reviewedFile.extensions[output];
    const uri = await vscode.window.showSaveDialog({
      title,
      defaultUri: vscode.Uri.file(path.join(dir, name + suffix + extensions[0])),
      filters: { Transcripts: extensions.map((extension) => extension.slice(1)) },
    });
    if (!uri) {
      return;
    }
    const args = [mode, decisions, output, path.extname(uri.fsPath)];
    const text = (await this.query('writeReviewOutput', args, false)) as string;
    await this.registry.query(this.file, 'writeOutput', [uri.fsPath, text]);
    const isReference = mode === 'reference' || output === 'reviewedParts';
    const hint = isReference ? ' To score against it, run Misheard: Choose Reference.' : '';
    void vscode.window.showInformationMessage(
      escapeMessage(`Saved ${path.basename(uri.fsPath)}.${hint}`),
    );
  }
}
