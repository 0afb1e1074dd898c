import assert from 'node:assert/strict';
import path from 'node:path';
import { createTempDirectory, runCli } from '../support/cli.ts';
import { openExportedReport } from './support/exportedReport.ts';
import { describeInEditor, openEditor, waitUntil, type Editor } from './support/index.ts';

const FILES = {
  'ref.stm': `standup 1 ann 0 3 Is the Zephyrine release ready?
standup 1 bob 3 5 Not yet.
standup 1 ann 5 7 What is Zephyrine missing?
standup 1 bob 7 10 Only the manual.
`,
  'hyp.stm': `standup 1 s1 0 7 Is the saffron release ready? Not yet. What is saffron missing?
standup 1 s2 7 10 only the manual
`,
  '.vscode/settings.json': '{ "misheard.marks.punctuation": true, "misheard.marks.case": true }',
};

describeInEditor('a meeting', () => {
  let editor: Editor;
  let directory: string;

  before(async () => {
    directory = createTempDirectory(FILES);
    editor = await openEditor({ directory, file: 'hyp.stm' });
  });
  after(() => editor?.close());

  it('has marks for speakers, punctuation and case', () =>
    waitUntil(async () => {
      const texts = (await editor.text.getInlineTexts()).map(({ text }) => text);
      for (const label of ['⟨bob⟩', '→Only', '[−.]']) {
        assert.ok(texts.includes(label), `${label} is not in ${texts.join(' ')}`);
      }
    }));

  it('is scored by a metric from the palette', async () => {
    await editor.runCommand('Misheard: Score by Metric');
    await editor.pickItem(/^cpWER/);
    await editor
      .getWebview()
      .getByRole('table', { name: 'Speaker mapping' })
      .getByText('s2')
      .waitFor();
  });

  it('is exported with its lanes and its missed words', async () => {
    assert.equal(runCli(directory, 'report --ref ref.stm hyp.stm -o report.html').status, 0);
    const report = await openExportedReport(path.join(directory, 'report.html'));
    try {
      await report.showView('Errors');
      assert.equal(await report.download('Save as a list for biasing'), 'Zephyrine\n');
      await report.showView('Speakers');
      const labels = await report.page.locator('.lane-labels .lane-pair > *').allInnerTexts();
      assert.deepEqual(labels, ['ann', 's1', 'bob', 's2']);
      await report.page.locator('rect.misattributed').click();
      assert.equal(await report.page.locator('.slots .active').innerText(), 'not');
      assert.deepEqual(report.unexpectedEvents, []);
    } finally {
      await report.close();
    }
  });
});
