import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { useConnection } from './data/connection.ts';
import { formatCountWithNoun } from './format.ts';
import { useReport } from './viewState.ts';

export function Heading(): VNode {
  const { source, runAction, isUpdating } = useConnection();
  const { systems, referenceFile, settings, utterances, tokenNoun } = useReport().totals;
  const [{ file, counts, words }] = systems;
  useLayoutEffect(() => void (document.title = `${file} · Misheard Report`), [file]);
  const details = [
    formatCountWithNoun(utterances, 'utterance'),
    counts
      ? formatCountWithNoun(counts.referenceLength, `reference ${tokenNoun}`)
      : formatCountWithNoun(words, tokenNoun),
    `normalisation: ${new Map(settings).get('normalize')}`,
  ];
  return (
    <header class="heading">
      <h1>
        <bdi>{file}</bdi>
        <span class="quiet">{referenceFile === null ? ' without a reference' : ' against '}</span>
        <bdi>{referenceFile}</bdi>
      </h1>
      <p class="updating" role="status">
        {isUpdating && 'Updating…'}
      </p>
      <p class="quiet">{details.join(' · ')}</p>
      {source.editor && (
        <button class="link" onClick={() => runAction(source.editor?.runCommand('exportReport'))}>
          Export…
        </button>
      )}
    </header>
  );
}
