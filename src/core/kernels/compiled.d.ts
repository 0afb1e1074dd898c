// The build writes compiled.js from src/assembly.
export function scanningCode(): Uint8Array;
export function alignmentCode(): Uint8Array;
export function acousticsCode(): Uint8Array;
export function learningCode(): Uint8Array;
