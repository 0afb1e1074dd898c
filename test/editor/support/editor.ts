import assert from 'node:assert/strict';
import path from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { ROOT } from '../../../scripts/project.ts';
import type { EditorWindow } from './browser.ts';
import { waitUntil } from './waitUntil.ts';
import { VisibleText } from './visibleText.ts';

const THEMES = {
  dark: { label: /Dark Modern/, className: 'vs-dark' },
  light: { label: /Light Modern/, className: 'vs' },
  'high-contrast': { label: /Dark High Contrast/, className: 'hc-black' },
};

const normalizeWhitespace = (text: string) => text.replace(/\s+/g, ' ').trim();
const getTexts = async (locator: Locator) =>
  (await locator.allInnerTexts()).map(normalizeWhitespace);

/** What a user can do and see in the workbench. */
export class Editor {
  readonly page: Page;
  readonly text: VisibleText;
  private readonly input: Locator;
  private readonly rows: Locator;
  private readonly window: EditorWindow;

  constructor(window: EditorWindow) {
    this.window = window;
    this.page = window.page;
    this.text = new VisibleText(this.page);
    this.input = this.page.locator('.quick-input-box input');
    this.rows = this.page.locator('.quick-input-list .monaco-list-row:visible');
  }

  /** Runs a command by its whole title in the palette, such as `Misheard: Score`. */
  async runCommand(title: string): Promise<void> {
    const label = this.rows.locator('.label-name').getByText(title, { exact: true });
    // An open palette does not list commands that an extension registers later.
    await waitUntil(async () => {
      await this.quickOpen(`>${title}`);
      await label.first().click({ timeout: 3000 });
    });
  }

  /** The rows of the open quick pick. */
  async getQuickPickItems(): Promise<string[]> {
    await this.rows.first().waitFor();
    return getTexts(this.rows);
  }

  /** Clicks a quick pick's row. Where many can be picked, this toggles it: then press Enter. */
  async pickItem(text: string | RegExp): Promise<void> {
    await this.rows.filter({ hasText: text }).first().click();
  }

  /** Fills the open input box or file dialog and accepts it. */
  async submitInput(text: string): Promise<void> {
    await this.input.fill(text);
    await this.input.press('Enter');
  }

  /** Opens a file by its path in the workspace. */
  async openFile(file: string): Promise<void> {
    const name = path.basename(file);
    const label = this.rows.locator('.label-name').getByText(name, { exact: true });
    // A webview that has just loaded takes the focus, which closes the list.
    await waitUntil(async () => {
      await this.quickOpen(file);
      await label.first().click({ timeout: 10_000 });
    });
    await waitUntil(async () => assert.equal(await this.getActiveTab(), name));
  }

  /** Moves the cursor. Lines and columns count from 1. */
  async goTo(line: number, column = 1): Promise<void> {
    await this.quickOpen(`:${line}:${column}`);
    await this.pickItem(new RegExp(`line ${line}\\b`, 'i'));
  }

  async type(text: string): Promise<void> {
    await this.page.keyboard.type(text);
  }

  /** A key in Playwright's spelling, such as `ControlOrMeta+Z`. */
  async press(key: string): Promise<void> {
    await this.page.keyboard.press(key);
  }

  /** Returns the text of all status bar items, joined by ` | `. */
  async getStatusBarText(): Promise<string> {
    const items = await getTexts(this.page.locator('.statusbar-item:visible'));
    return items.filter(Boolean).join(' | ');
  }

  async getCursor(): Promise<{ line: number; column: number; selected: number }> {
    const position = /Ln (\d+), Col (\d+)(?: \((\d+) selected\))?/.exec(
      await this.getStatusBarText(),
    );
    assert.ok(position, 'no text editor is active');
    const [, line, column, selected = 0] = position;
    return { line: Number(line), column: Number(column), selected: Number(selected) };
  }

  getNotifications(): Promise<string[]> {
    return getTexts(this.page.locator('.notification-list-item-message'));
  }

  async getActiveTab(): Promise<string> {
    const label = this.page.locator('.editor-group-container.active .tab.active .label-name');
    return normalizeWhitespace(await label.innerText());
  }

  /** Opens the Problems view and reads its rows. */
  async getProblems(): Promise<string[]> {
    const view = this.page.locator('.markers-panel');
    if (!(await view.isVisible())) {
      await this.runCommand('Problems: Focus on Problems View');
    }
    return getTexts(view.locator('.monaco-list-row'));
  }

  /** The page inside the visible webview. */
  getWebview(): FrameLocator {
    return this.page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame');
  }

  async setTheme(theme: keyof typeof THEMES): Promise<void> {
    const { label, className } = THEMES[theme];
    await this.runCommand('Preferences: Color Theme');
    await this.rows
      .filter({ hasText: /Browse Additional|Modern/ })
      .first()
      .waitFor();
    await this.input.fill(label.source);
    await this.pickItem(label);
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }

  /** Saves a PNG, in `out/screenshots` unless the path is absolute, and returns its path. */
  async takeScreenshot(file: string): Promise<string> {
    const output = path.resolve(ROOT, 'out', 'screenshots', file.replace(/(\.png)?$/, '.png'));
    await this.page.screenshot({ path: output });
    return output;
  }

  close(): Promise<void> {
    return this.window.close();
  }

  private async quickOpen(text: string): Promise<void> {
    if (await this.input.isVisible()) {
      await this.press('Escape');
    }
    await this.press('F1');
    await this.input.fill(text, { timeout: 5000 });
  }
}
