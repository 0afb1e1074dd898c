import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { TranscriptMatch, TranscriptPosition } from '../../src/protocol/report.ts';
import { SearchField } from '../controls.tsx';
import { useQuery } from '../data/useQuery.ts';

/** Word indices, by paragraph index. */
export type MatchedWords = ReadonlyMap<number, ReadonlySet<number>>;

interface Props {
  readonly onMatch: (matchedWords: MatchedWords) => void;
  readonly onSelect: (position: TranscriptPosition) => void;
  readonly onClose: () => void;
}

function indexMatches(matches: readonly TranscriptMatch[]): MatchedWords {
  const matchedWords = new Map<number, Set<number>>();
  for (const { paragraph, word, wordCount } of matches) {
    const words = matchedWords.get(paragraph) ?? new Set();
    for (let offset = 0; offset < wordCount; offset++) {
      words.add(word + offset);
    }
    matchedWords.set(paragraph, words);
  }
  return matchedWords;
}

export function Search({ onMatch, onSelect, onClose }: Props): VNode {
  const [searchText, setSearchText] = useState('');
  const [matchIndex, setMatchIndex] = useState(0);
  const { value: result, isStale } = useQuery('searchTranscript', searchText);
  const matches = result?.matches ?? [];
  function selectMatch(index: number): void {
    setMatchIndex(index);
    if (index < matches.length) {
      onSelect({ paragraph: matches[index].paragraph, word: matches[index].word });
    }
  }
  useEffect(() => {
    onMatch(indexMatches(matches));
    selectMatch(0);
  }, [result]);
  function onKeyDown({ key, shiftKey }: KeyboardEvent): void {
    if (key === 'Enter' && matches.length > 0) {
      selectMatch((matchIndex + (shiftKey ? matches.length - 1 : 1)) % matches.length);
    } else if (key === 'Escape') {
      onClose();
    }
  }
  const countText = result?.totalCount ? `${matchIndex + 1} of ${result.totalCount}` : 'No matches';
  return (
    <div class="transcript-search" role="search" onKeyDown={onKeyDown}>
      <span class="quiet" role="status">
        {searchText && !isStale && countText}
      </span>
      <SearchField label="Search the transcript" value={searchText} onChange={setSearchText} />
    </div>
  );
}
