import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { waitUntil } from './waitUntil.ts';

const DECORATION_SELECTOR = '[class*="TextEditorDecorationType"]';

interface Line {
  /** Counts from 1. */
  readonly line: number;
  readonly text: string;
}

interface Decoration extends Line {
  readonly backgroundColor: string;
  readonly border: string;
  readonly textDecoration: string;
}

interface Screen {
  readonly lines: (Line & { readonly y: number; readonly characterXs: number[] })[];
  readonly decorations: Decoration[];
  readonly inlineTexts: Line[];
}

/** The line's number, or some of its text. */
type LineSelector = number | string;

/** Runs in the page, so it can use nothing else from this file. */
function readScreen(decorationSelector: string): Screen {
  const editor =
    document.querySelector('.editor-group-container.active .editor-instance .monaco-editor') ??
    document.querySelector('.editor-instance .monaco-editor');
  const queryAll = (selector: string) => [...(editor?.querySelectorAll(selector) ?? [])];
  const getCenter = (box: DOMRect) => ({
    x: box.left + box.width / 2,
    y: box.top + box.height / 2,
  });
  const withSpaces = (text: string) => text.replaceAll('\u00a0', ' ');
  const lineNumbers = queryAll('.line-numbers');

  const getLineNumber = (element: Element) => {
    const { y } = getCenter(element.getBoundingClientRect());
    const label = lineNumbers.find((number) => {
      const box = number.getBoundingClientRect();
      return box.top <= y && y < box.bottom;
    });
    return Number(label?.textContent);
  };

  const getCharacterXs = (element: Element) => {
    const xs: number[] = [];
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      for (let offset = 0; offset < node.textContent!.length; offset++) {
        range.setStart(node, offset);
        range.setEnd(node, offset + 1);
        xs.push(getCenter(range.getBoundingClientRect()).x);
      }
    }
    return xs;
  };

  const lines = queryAll('.view-lines > .view-line').map((element) => ({
    line: getLineNumber(element),
    text: withSpaces(element.textContent!),
    y: getCenter(element.getBoundingClientRect()).y,
    characterXs: getCharacterXs(element),
  }));

  // Backgrounds and borders lie in a layer behind the text; text styles are on the text itself.
  const spans = queryAll(`.view-line span${decorationSelector}`);
  const decorations = [...queryAll(`.view-overlays .cdr${decorationSelector}`), ...spans].map(
    (element) => {
      const line = getLineNumber(element);
      const { left, right } = element.getBoundingClientRect();
      const { text = '', characterXs = [] } =
        lines.find((candidate) => candidate.line === line) ?? {};
      const coveredCharacters = text
        .split('')
        .filter((_, index) => left < characterXs[index] && characterXs[index] < right);
      const { backgroundColor, borderBottom: border, textDecoration } = getComputedStyle(element);
      return { line, text: coveredCharacters.join(''), backgroundColor, border, textDecoration };
    },
  );

  const inlineTexts = spans.flatMap((element) =>
    ['::before', '::after']
      .map((side) => getComputedStyle(element, side).content)
      .filter((content) => content.startsWith('"'))
      .map((content) => ({
        line: getLineNumber(element),
        text: withSpaces(content.slice(1, -1).replace(/\\(["\\])/g, '$1')),
      })),
  );

  const compareByLine = (a: Line, b: Line) => a.line - b.line;
  return {
    lines: lines.sort(compareByLine),
    decorations: decorations.filter(({ text }) => text !== '').sort(compareByLine),
    inlineTexts: inlineTexts.sort(compareByLine),
  };
}

/** What the active text editor shows, or the first one while a webview is active. */
export class VisibleText {
  private readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  async getLines(): Promise<Line[]> {
    return (await this.captureScreen()).lines.map(({ line, text }) => ({ line, text }));
  }

  /** Returns the decorated text ranges, excluding the highlight of a hovered word. */
  async getDecorations(): Promise<Decoration[]> {
    return (await this.captureScreen()).decorations;
  }

  /** The text that decorations insert before or after words. */
  async getInlineTexts(): Promise<Line[]> {
    return (await this.captureScreen()).inlineTexts;
  }

  /** Moves the mouse over `word` and returns the hover's text. The hover stays open. */
  hover(word: string, lineSelector?: LineSelector): Promise<string> {
    const hover = this.page.locator('.monaco-editor .monaco-hover:not(.hidden):visible').first();
    return waitUntil(async () => {
      await this.page.mouse.move(0, 0);
      await hover.waitFor({ state: 'hidden', timeout: 3000 });
      const { x, y } = await this.locateWord(word, lineSelector);
      await this.page.mouse.move(x, y, { steps: 2 });
      const text = await hover.innerText({ timeout: 3000 });
      assert.doesNotMatch(text, /^\s*$|Loading\.\.\./);
      // A code lens added meanwhile shifts the lines down, which puts another word under the mouse.
      assert.equal((await this.locateWord(word, lineSelector)).y, y);
      return text;
    });
  }

  async click(word: string, lineSelector?: LineSelector): Promise<void> {
    const { x, y } = await waitUntil(() => this.locateWord(word, lineSelector));
    await this.page.mouse.click(x, y);
  }

  private async locateWord(
    word: string,
    lineSelector: LineSelector = '',
  ): Promise<{ x: number; y: number }> {
    for (const { line, text, y, characterXs } of (await this.captureScreen()).lines) {
      const start = ` ${text} `.indexOf(` ${word} `);
      if (
        start >= 0 &&
        (typeof lineSelector === 'number' ? line === lineSelector : text.includes(lineSelector))
      ) {
        return { x: characterXs[start + Math.floor(word.length / 2)], y };
      }
    }
    assert.fail(`"${word}" is not on screen`);
  }

  private captureScreen(): Promise<Screen> {
    return this.page.evaluate(readScreen, DECORATION_SELECTOR);
  }
}
