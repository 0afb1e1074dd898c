// The two 32-bit halves of a token's sketch. See src/core/text/spellingSimilarity.ts.
export declare function getLetterMask(token: i32): i32;
export declare function getLetterPairMask(token: i32): i32;

export declare function hasPrefix(token: i32, prefix: i32): bool;

/** Whether one token's spelling sorts before another's. */
export declare function sortsBefore(first: i32, second: i32): bool;

/** Called periodically during a long job. The host throws from it to cancel the job. */
export declare function reportProgress(fraction: f64): void;
