export interface PageParts {
  readonly style: string;
  readonly body: string;
}

/**
 * Renders the HTML document around the report, for the panel and for export. Only elements with the
 * nonce may run.
 */
export function renderPageShell(createParts: (nonce: string) => PageParts): string {
  const nonce = crypto.randomUUID();
  const { style, body } = createParts(nonce);
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; media-src blob:; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta property="csp-nonce" content="${nonce}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Misheard Report</title>
${style}
</head>
${body}
</html>
`;
}
