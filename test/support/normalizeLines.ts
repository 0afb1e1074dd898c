import { createTestEvaluation } from './createTestEvaluation.ts';

/** The evaluation of these lines as a TRN reference. `files` are rule files that settings name. */
export function analyzeReferenceLines(lines: string[], { files = {}, ...settings } = {}) {
  const trn = lines.map((line, index) => `${line} (u-${index})\n`).join('');
  const inputs = { 'ref.trn': trn, 'hyp.trn': 'x (u-0)\n', ...files };
  return createTestEvaluation(inputs, { systems: ['hyp.trn'], unit: 'word', ...settings });
}

/**
 * Formats each utterance of a tokenized transcript, with `?` after an optional token and `~` after
 * a fragment.
 */
export function formatUtterances({ offsets, tokens, marks }, { words }) {
  const tokenTexts = Array.from(
    tokens,
    (id, index) => words[id] + ['', '?', '~', '?~'][marks?.[index] ?? 0],
  );
  return Array.from(offsets.subarray(1), (end, index) =>
    tokenTexts.slice(offsets[index], end).join(' '),
  );
}

export function normalizeLines(lines: string[], settings = {}) {
  const { reference, vocabulary } = analyzeReferenceLines(lines, settings);
  return formatUtterances(reference, vocabulary);
}

export function normalizeLine(line: string, settings = {}) {
  return normalizeLines([line], settings)[0];
}
