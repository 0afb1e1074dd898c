import assert from 'node:assert/strict';
import { parseTranscriptText, getEntryWords } from '../../support/transcriptText.ts';

describe('character references in captions', () => {
  const parseCueWords = (cue: string) =>
    getEntryWords(parseTranscriptText(`WEBVTT\n\n00:01.000 --> 00:02.000\n${cue}\n`, 'a.vtt'), 0);

  it('are read by name and by number', () => {
    const words = parseCueWords(
      '&Eacute;t&eacute; R&AMP;D it&apos;s gar&#231;on&nbsp;&lrm;&#x4e2d;',
    );
    assert.deepEqual(words, ['Été', 'R&D', "it's", 'garçon', '中']);
  });

  it('stay as written when the name is unknown', () => {
    assert.deepEqual(parseCueWords('Q&A; rock&roll;'), ['Q&A;', 'rock&roll;']);
  });
});
