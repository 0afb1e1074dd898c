/** Maps key sequences to values. Every node is itself a trie. */
export class Trie<Key, Value> {
  value: Value | undefined;
  private children: Map<Key, Trie<Key, Value>> | undefined;

  findChild(key: Key): Trie<Key, Value> | undefined {
    return this.children?.get(key);
  }

  getOrCreateNode(keys: readonly Key[]): Trie<Key, Value> {
    return keys.reduce<Trie<Key, Value>>((node, key) => {
      const child = node.findChild(key) ?? new Trie<Key, Value>();
      (node.children ??= new Map()).set(key, child);
      return child;
    }, this);
  }
}
