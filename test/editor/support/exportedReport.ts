import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { findChromium } from '../../../scripts/editor/find.ts';

export const VIEWS = [
  'Overview',
  'Utterances',
  'Errors',
  'Diversity',
  'Confidence',
  'Estimate',
  'Compare',
];

/**
 * Opens an exported file in offline Chromium. `unexpectedEvents` collects console messages, errors
 * and requests.
 */
export async function openExportedReport(file: string, options = {}) {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-gpu'],
  });
  const page = await browser.newPage({ offline: true, ...options });
  const url = pathToFileURL(file).href;
  const unexpectedEvents: string[] = [];
  page.on('console', (message) => unexpectedEvents.push(message.text()));
  page.on('pageerror', (error) => unexpectedEvents.push(error.message));
  page.on('request', (request) => request.url() !== url && unexpectedEvents.push(request.url()));
  await page.goto(url);
  return {
    page,
    unexpectedEvents,
    async showView(view: string) {
      await page.getByRole('tab', { name: view }).click();
      await page.locator('.view :is(.section, .slot-line, .needs)').first().waitFor();
    },
    getIds: () => page.locator('.grid').getByRole('rowheader').allInnerTexts(),
    async download(label: string) {
      const [download] = await Promise.all([
        page.waitForEvent('download'),
        page.getByRole('button', { name: label }).click(),
      ]);
      return readFileSync(await download.path(), 'utf8');
    },
    close: () => browser.close(),
  };
}

export type ExportedReport = Awaited<ReturnType<typeof openExportedReport>>;
