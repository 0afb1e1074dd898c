import { readAsset } from '../assets.ts';
import { renderPageShell } from './pageShell.ts';

/** Returns the report as one self-contained HTML page. */
export function renderReportPage(snapshotChunks: Iterable<string>): string {
  const { gzipSync } = process.getBuiltinModule('node:zlib');
  const chunks = Array.from(snapshotChunks, (chunk) => Buffer.from(chunk));
  return renderPage(gzipSync(Buffer.concat(chunks), { level: 4 }).toString('base64'));
}

/** No user's text is written into the markup: all of it is in `data`, as Base64. */
function renderPage(data: string): string {
  return renderPageShell((nonce) => ({
    style: `<style nonce="${nonce}">${readAsset('dist/webview.css')}</style>`,
    body: `<body class="standalone">
<noscript>This report needs JavaScript.</noscript>
<script id="snapshot" type="application/gzip">${data}</script>
<script nonce="${nonce}">${readAsset('dist/storedReport.js')}</script>
<script nonce="${nonce}">${readAsset('dist/webview.js')}</script>
</body>`,
  }));
}
