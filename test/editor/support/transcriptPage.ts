import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { Editor } from './editor.ts';
import { waitUntil } from './waitUntil.ts';

/** What a user can do and see in the transcript editor. */
export class TranscriptPage {
  private readonly editor: Editor;

  constructor(editor: Editor) {
    this.editor = editor;
  }

  get text() {
    return this.editor.getWebview().getByRole('document', { name: 'Transcript' });
  }

  get field() {
    return this.editor.getWebview().getByRole('textbox', { name: 'What was said' });
  }

  /** Closes all editors, and shows `file` as a transcript. */
  async open(file: string): Promise<void> {
    await this.editor.runCommand('View: Close All Editors');
    await this.editor.openFile(file);
    await this.editor.runCommand('Misheard: Show Transcript');
    await this.text.locator('[aria-current]').waitFor();
  }

  getTexts(selector: string): Promise<string[]> {
    return this.text.locator(`.paragraph ${selector}`).allInnerTexts();
  }

  waitForTexts(selector: string, expected: string[]): Promise<void> {
    return waitUntil(async () => assert.deepEqual(await this.getTexts(selector), expected));
  }

  waitForProgress(pattern: RegExp): Promise<void> {
    return this.editor.getWebview().getByRole('status').filter({ hasText: pattern }).waitFor();
  }

  async selectMode(name: string): Promise<void> {
    await this.editor.getWebview().getByRole('button', { name }).press('Enter');
    await this.editor.getWebview().getByRole('button', { name, pressed: true }).waitFor();
  }

  /** Presses `shortcut`, and gives `output` to the save dialog. */
  async submitSaveDialog(shortcut: string, output: string): Promise<void> {
    await this.field.press(shortcut);
    const input = this.editor.page.locator('.quick-input-box input:visible');
    await waitUntil(async () => assert.match(await input.inputValue(), /\.(reviewed|ref)\.\w+$/));
    await this.editor.submitInput(output);
  }

  /** Presses `shortcut`, saves to `output`, and returns what was written. */
  async saveAs(shortcut: string, output: string): Promise<string> {
    await this.submitSaveDialog(shortcut, output);
    return waitUntil(async () => readFileSync(output, 'utf8'));
  }
}
