import type { PhraseRule, Rewrite } from './stages/phraseStage.ts';
import { Trie } from './trie.ts';

export type PhrasePair = readonly [from: readonly string[], to: readonly string[]];

/** Replaces whole words and phrases. The longest match applies; among duplicates, the first. */
export function createPhraseTableRule(pairs: readonly PhrasePair[]): PhraseRule {
  const trie = new Trie<string, readonly string[]>();
  for (const [from, to] of pairs) {
    trie.getOrCreateNode(from).value ??= to;
  }
  return {
    isTrigger: (word) => trie.findChild(word) !== undefined,
    rewrite: (getWord) => {
      let longestMatch: Rewrite | undefined;
      let node = trie.findChild(getWord(0));
      for (let length = 1; node; node = node.findChild(getWord(length++))) {
        longestMatch = node.value ? { length, words: node.value } : longestMatch;
      }
      return longestMatch;
    },
  };
}

/** Splits `text` on white space. */
export function splitWords(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

/** Reads a table written as `from words = to words, ...`. */
export function parsePhrasePairs(table: string): PhrasePair[] {
  return table.split(',').map((pair) => {
    const [from, to] = pair.split('=');
    return [splitWords(from), splitWords(to)];
  });
}

/** Reads a table written as `word = to words, ...`. */
export function parseWordTable(table: string): Map<string, readonly string[]> {
  return new Map(parsePhrasePairs(table).map(([[from], to]) => [from, to]));
}
