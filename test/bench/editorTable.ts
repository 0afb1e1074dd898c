import type { Samples } from './editorSamples.ts';
import { printHeading, printRow } from './measure.ts';

const FILE_TITLES = {
  small: '53,000 words',
  hour: 'an hour-long recording',
  crowd: "a crowd's table of 19,000 answers",
  large: '1M words',
};

const METHOD_DESCRIPTION = `Times are medians, unless they are called the longest. Each system lies beside its
reference and two other systems. Marks are timed in the extension host, from its event for the shown
editor or the edit until they are handed over, so VS Code's loading of the file and its drawing are
left out. A hover is timed from its request, which comes 300 ms after the marks as it would under a
resting mouse; that delay is VS Code's. The panel is timed in the window.`;

export function printEditorTable(samples: Samples): void {
  const formatMedian = (name: string) => `${samples.getMedian(name)} ms`;
  const formatMax = (name: string) => `${samples.getMax(name)} ms`;
  const formatMegabytes = (name: string) => `${samples.getMedian(`memory ${name}`)} MB`;
  const formatMarkCells = (name: string) => [
    formatMedian(`${name} getErrorMarks`),
    `Error marks. Predictions: ${formatMedian(`${name} getConfidenceMarks`)}`,
  ];
  const formatHoverCells = (name: string) => [
    formatMedian(`${name} getWordFacts`),
    `The observed part. With predictions: ${formatMedian(`${name} whole`)}`,
  ];
  const printFileRows = (createRow: (name: string, title: string) => string[]) =>
    Object.entries(FILE_TITLES).forEach(([name, title]) => printRow(...createRow(name, title)));

  printHeading('In the editor', 'Target', 'Measured', 'What is timed');
  printRow(
    'Activation',
    '50 ms',
    formatMedian('activation'),
    "VS Code's figure, with loading the code",
  );
  printRow('Unrelated files', 'no work', `${samples.getMax('unrelated')} queries`, 'To a worker');
  printRow(
    `Open ${FILE_TITLES.small}, starting the workers`,
    '300 ms',
    ...formatMarkCells('cold open'),
  );
  printRow(`Open ${FILE_TITLES.small}`, '300 ms', ...formatMarkCells('small open'));
  printRow(`Open ${FILE_TITLES.large}`, '1,500 ms', ...formatMarkCells('large open'));
  printFileRows((name, title) => [`Edit ${title}`, '80 ms', ...formatMarkCells(`${name} edit`)]);
  printRow(
    `First hover after opening ${FILE_TITLES.small}`,
    '30 ms',
    ...formatHoverCells('small first'),
  );
  printFileRows((name, title) => [
    `First hover after editing ${title}`,
    '30 ms',
    ...formatHoverCells(`${name} edited`),
  ]);
  printFileRows((name, title) => [
    `Next hover in ${title}`,
    '30 ms',
    ...formatHoverCells(`${name} again`),
  ]);
  printFileRows((name, title) => [
    `Longest stall, opening and editing ${title}`,
    '50 ms',
    formatMax(`${name} stall`),
    "The host's main thread, with VS Code's own work",
  ]);
  printRow(
    'Open the panel on 102,000 utterances',
    '1,000 ms',
    formatMedian('panel open'),
    'Click to totals',
  );
  printRow('Show its utterances', '1,000 ms', formatMedian('panel table'), 'Click to rows');
  printRow('Sort them', '200 ms', formatMedian('panel sort'), 'Click to rows');
  printRow('Filter them', '200 ms', formatMedian('panel filter'), 'Keystroke to rows');
  printRow(
    'Longest to cancel a fusion of 1M words',
    '200 ms',
    formatMax('cancel runCommand'),
    'To its end',
  );
  printRow(
    'Longest to cancel a query on them',
    '200 ms',
    formatMax('cancel getFindings'),
    'To its end',
  );
  printRow(
    `Memory over 500 edits of ${FILE_TITLES.small}`,
    'no growth',
    `${formatMegabytes('before')} to ${formatMegabytes('after')}`,
    "The workers' live heaps and buffers",
  );
  printRow(
    'Memory after closing',
    'freed',
    formatMegabytes('closed'),
    'Code, models and dictionary stay',
  );
  console.log(`\n${METHOD_DESCRIPTION}`);
}
