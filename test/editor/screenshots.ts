// Usage: node test/editor/screenshots.ts
// Retakes the screenshots of the README and the manual, in a real editor.
import assert from 'node:assert/strict';
import path from 'node:path';
import { copySample, waitUntil, openEditor, type Editor } from './support/index.ts';
import { TranscriptPage } from './support/transcriptPage.ts';
import { ROOT, SHIPPED_SAMPLE_DIRECTORY } from '../../scripts/project.ts';

const SETTINGS = {
  'workbench.activityBar.location': 'hidden',
  'breadcrumbs.enabled': false,
  'editor.minimap.enabled': false,
  'editor.hover.above': false,
  'editor.wordWrap': 'wordWrapColumn',
  'editor.wordWrapColumn': 48,
};

async function showHover(editor: Editor, word: string): Promise<void> {
  await editor.text.hover(word);
  await editor.page.locator('.monaco-hover', { hasText: 'Predicted' }).waitFor();
  // The hover fades in.
  await editor.page.waitForTimeout(500);
}

async function main(): Promise<void> {
  const viewport = { width: 1400, height: 860 };
  const editor = await openEditor({
    directory: copySample(SHIPPED_SAMPLE_DIRECTORY),
    file: 'moonshine.txt',
    settings: SETTINGS,
    viewport,
  });
  try {
    await editor.setTheme('light');
    await editor.runCommand('View: Show Misheard');
    await editor.page.locator('.codelens-decoration a').first().waitFor();
    await editor.goTo(1);
    await waitUntil(async () =>
      assert.ok((await editor.text.getInlineTexts()).some(({ text }) => text.endsWith('?'))),
    );
    await editor.page.getByRole('treeitem', { name: /whisper-base/ }).waitFor();
    await editor.takeScreenshot(path.join(ROOT, 'docs', 'images', 'marks.png'));

    await editor.setTheme('dark');
    await editor.runCommand('View: Close Primary Side Bar');
    await waitUntil(async () => assert.match(await editor.getStatusBarText(), /WER/));
    await editor.goTo(1);
    await editor.runCommand('Misheard: Show Report');
    const report = editor.getWebview();
    await report.getByRole('tab', { name: 'Utterances' }).click();
    await report.locator('.search-field input').fill('clinic_02');
    await report.getByRole('rowheader', { name: 'clinic_02' }).click();
    await report.getByRole('grid', { name: 'Alignment of clinic_02' }).waitFor();
    await showHover(editor, 'arrive');
    await editor.takeScreenshot(path.join(ROOT, 'docs', 'images', 'editor.png'));

    await editor.setTheme('light');
    const transcript = new TranscriptPage(editor);
    await transcript.open('moonshine.txt');
    await editor.runCommand('Notifications: Clear All Notifications');
    await transcript.text.locator('.cause-label').first().waitFor();
    await editor.takeScreenshot(path.join(ROOT, 'docs', 'images', 'transcript.png'));

    await editor.page.setViewportSize({ width: 1000, height: 580 });
    await transcript.text.press('r');
    await transcript.field.waitFor();
    await editor.takeScreenshot(path.join(ROOT, 'docs', 'images', 'review.png'));
  } finally {
    await editor.close();
  }
}

void main();
