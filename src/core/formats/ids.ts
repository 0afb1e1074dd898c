/** Numbers that may start a sentence: `20`, `3.5`, `10:30`, `1st`, `90s`, `5-year`, `$4`. */
const SPOKEN_NUMBER =
  /^[-$£€#("']?(0|[1-9]\d{0,3})([.,:]\d+)*(%|st|nd|rd|th|'?s|[ap]m|-[a-z\u00c0-\uffff]+)?[.,:;?!)]?$/i;
const ASCII_ID = /^[\w.:/\\#+@=|~()[\]-]*[\w)\]:]$/;
const JOINED_ID = /[\p{L}\p{N}]_[\p{L}\p{N}]|[\p{L}\p{N}]-\d+$|^\p{L}{1,12}\d+$|\.(wav|flac|mp3)$/u;

/** Whether a field is far likelier an id than a word: `u1`, `0001`, `spk_a`, `1089-134686-0000`. */
export function looksLikeId(field: string): boolean {
  if (SPOKEN_NUMBER.test(field)) {
    return false;
  }
  return (/\d/.test(field) && ASCII_ID.test(field)) || JOINED_ID.test(field);
}

const RANKED_ID = /^(.+)-(0|[1-9]\d{0,5})$/;

/** `utt-3` is rank 3 of `utt`. A zero-padded number, as in LibriSpeech's ids, is not a rank. */
export function splitRank(id: string): { utteranceId: string; rank: number } | undefined {
  const match = RANKED_ID.exec(id);
  return match ? { utteranceId: match[1], rank: Number(match[2]) } : undefined;
}
