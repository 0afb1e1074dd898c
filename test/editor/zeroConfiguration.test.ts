import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { evaluateFiles } from '../../scripts/evaluateFiles.ts';
import { countTotalErrors } from '../../src/core/alignment/errorCounts.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';
import {
  copySample,
  describeInEditor,
  waitUntil,
  openEditor,
  type Editor,
} from './support/index.ts';

interface DecodeCase {
  getDirectory: () => string;
  file: string;
  /** A misrecognised word on the first screen. */
  wrongWord: { utterance: string; word: string; line: number; referencePattern: RegExp };
  sibling: string;
}

function describeZeroConfiguration({
  getDirectory: getDirectory,
  file,
  wrongWord,
  sibling,
}: DecodeCase) {
  describeInEditor(`${file}, opened with no configuration`, () => {
    let editor: Editor;
    let line: string;
    let rate: string;

    before(async () => {
      const directory = getDirectory();
      const paths = {
        reference: path.join(directory, 'ref.txt'),
        systems: [path.join(directory, file)],
      };
      const { alignment } = evaluateFiles(paths).systems[0];
      rate = `WER ${(100 * countTotalErrors(alignment!).errorRate!).toFixed(2)}%`;
      line = readFileSync(paths.systems[0], 'utf8').split('\n')[wrongWord.line - 1];
      editor = await openEditor({ directory, file, viewport: { width: 1400, height: 1100 } });
    });
    after(() => editor?.close());

    it('shows the WER and its reference', () =>
      waitUntil(async () =>
        assert.match(await editor.getStatusBarText(), RegExp(`${rate} \\| against ref.txt`)),
      ));

    it('colours a low-confidence word and shows the reference word next to it', () =>
      waitUntil(async () => {
        const wordDecorations = (await editor.text.getDecorations()).filter(
          (decoration) => decoration.line === wrongWord.line && decoration.text === wrongWord.word,
        );
        assert.ok(
          wordDecorations.some(({ backgroundColor }) => backgroundColor !== 'rgba(0, 0, 0, 0)'),
        );
        assert.ok(
          wordDecorations.some(({ textDecoration }) =>
            /underline|line-through/.test(textDecoration),
          ),
        );
        const inlineTexts = (await editor.text.getInlineTexts()).filter(
          (inlineText) => inlineText.line === wrongWord.line,
        );
        assert.match(inlineTexts.map(({ text }) => text).join(' '), wrongWord.referencePattern);
      }));

    it('explains the word in a hover', async () => {
      const [, , begin, , , confidence] = line.split(' ');
      await editor.text.hover(wrongWord.word, wrongWord.line);
      const hoverElement = editor.page.locator('.monaco-hover:not(.hidden)', {
        hasText: 'Predicted',
      });
      const hover = (await hoverElement.innerText()).replace(/\s+/g, ' ');
      assert.match(hover, /Substitution: the reference has/);
      assert.match(hover, wrongWord.referencePattern);
      for (const fact of [
        `${Number(confidence).toFixed(2)} decoder confidence`,
        `${Number(begin).toFixed(2)}–`,
        sibling,
        'N-best entries',
      ]) {
        assert.ok(hover.includes(fact), `"${fact}" is not in: ${hover}`);
      }
    });

    it('scores from the palette', async () => {
      await editor.runCommand('Misheard: Score');
      await waitUntil(async () =>
        assert.match(
          (await editor.getNotifications()).join(),
          RegExp(`${rate} against ref.txt.*${sibling} \\d`),
        ),
      );
    });

    it('leads from a row of the report back to the word', async () => {
      await editor.runCommand('Notifications: Clear All Notifications');
      await editor.runCommand('Misheard: Show Report');
      const report = editor.getWebview();
      await report.getByRole('tab', { name: 'Utterances' }).click();
      await report.locator('.search-field input').fill(wrongWord.utterance);
      await report.getByRole('rowheader', { name: wrongWord.utterance, exact: true }).click();
      const slots = report.getByRole('grid', { name: `Alignment of ${wrongWord.utterance}.` });
      await slots
        .locator('.system .substitution', { hasText: RegExp(`^${wrongWord.word}$`, 'i') })
        .first()
        .click();
      const selected = wrongWord.word.length;
      const column = line.indexOf(` ${wrongWord.word} `) + 2 + selected;
      await waitUntil(async () =>
        assert.deepEqual(await editor.getCursor(), { line: wrongWord.line, column, selected }),
      );
      assert.equal(await editor.getActiveTab(), file);
    });
  });
}

describeZeroConfiguration({
  getDirectory: copySample,
  file: 'baseline.ctm',
  wrongWord: { utterance: 'awb_23', word: 'with', line: 39, referencePattern: /put/ },
  sibling: 'warped',
});

describeWithData('AN4', () =>
  describeZeroConfiguration({
    getDirectory: () => getSharedDataPath('an4', 'test'),
    file: 'm2.ctm',
    wrongWord: { utterance: 'fcaw_an406_c', word: 'ENTER', line: 1, referencePattern: /RUBOUT/ },
    sibling: 'm1',
  }),
);
