import { Uri, type Webview } from 'vscode';
import { renderPageShell } from '../../node/report/pageShell.ts';

/** The class of the page's body, which selects what it shows. */
export type PageKind = 'report' | 'transcript-editor';

/** Renders the empty page. User text is never written into it: that arrives in messages. */
export function renderPanelPage(
  webview: Webview,
  bundleDirectory: Uri,
  pageKind: PageKind,
): string {
  const getBundleUrl = (name: string): string =>
    webview.asWebviewUri(Uri.joinPath(bundleDirectory, name)).toString();
  return renderPageShell((nonce) => ({
    style: `<link rel="stylesheet" nonce="${nonce}" href="${getBundleUrl('webview.css')}">`,
    body: `<body class="${pageKind}"><script nonce="${nonce}" src="${getBundleUrl('webview.js')}"></script></body>`,
  }));
}
