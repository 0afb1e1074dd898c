/**
 * Returns the id of the word at these window offsets. The result is cached, so this is called once
 * per word.
 */
export declare function internNewWord(start: i32, end: i32): i32;

/** Like `internNewWord`, for a word that is not cached. */
export declare function internUncachedWord(start: i32, end: i32): i32;
