import assert from 'node:assert/strict';
import { getWordSpeaker, getWordSpelling } from '../../../src/core/transcript/transcript.ts';
import {
  readSegments,
  toSegmentedTranscript,
} from '../../../src/core/inputs/loading/kaldiSegments.ts';
import { parseTranscriptText } from '../../support/transcriptText.ts';

function formatSpeakers(transcript) {
  const formatWord = (word) =>
    `${getWordSpelling(transcript, word)}:${getWordSpeaker(transcript, word)}`;
  return Array.from(transcript.words.ids.keys(), formatWord).join(' ');
}

describe('word speakers', () => {
  it('are read from a CTM, and follow words that are sorted by entry and time', () => {
    const lines = [
      'a 1 2.0 0.5 two 0.9 lex bob',
      'b 1 0.0 0.5 other NA lex cy',
      'a 1 1.0 0.5 one 0.9 lex ann',
      'a 1 3.0 0.5 three 0.9 fp bob',
      'a 1 4.0 0.5 four 0.9 lex <NA>',
      'a 1 5.0 0.5 five 0.9 ;; comment',
      'a 1 6.0 0.5 six 0.9',
    ];
    for (const lineBreak of ['\n', '\r\n', '\r']) {
      assert.equal(
        formatSpeakers(parseTranscriptText(lines.join(lineBreak), 'a.ctm')),
        'one:ann two:bob three:bob four: five: six: other:cy',
      );
    }
  });

  it('are read from an NLP file', () => {
    const text = 'token|speaker|ts|endTs\nhi|0||\nnew york|1||\num|||\nbye|0||\n';
    assert.equal(formatSpeakers(parseTranscriptText(text, 'a.nlp')), 'hi:0 new:1 york:1 um: bye:0');
  });

  it('are kept when Kaldi segments reorder the utterances', () => {
    const transcript = parseTranscriptText(
      'u1 1 0 1 late 1 lex ann\nu2 1 0 1 early 1 lex bob\n',
      'a.ctm',
    );
    const segments = readSegments({ path: 'segments', text: 'u1 call 5 6\nu2 call 1 2\n' });
    assert.equal(formatSpeakers(toSegmentedTranscript(transcript, segments)), 'early:bob late:ann');
  });

  it("have no column in a file without them, and default to the entry's speaker", () => {
    assert.equal('speakers' in parseTranscriptText('a 1 0.0 0.5 go 0.9\n', 'a.ctm').words, false);
    const transcript = parseTranscriptText('a 1 ann 0 2 go on\n', 'a.stm');
    assert.equal(transcript.words.speakers, undefined);
    assert.equal(formatSpeakers(transcript), 'go:ann on:ann');
  });
});
