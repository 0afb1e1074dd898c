// Serialises a recording in each recogniser's JSON format.
import {
  createPerUtteranceFiles,
  splitIntoSegments,
  type FormatFixture,
  type Segment,
  type Word,
} from './readerFiles.ts';

const confidence = 0.9375;
const getWords = (segments: Segment[]) => segments.flatMap(({ words }) => words);
const joinText = (segments: Segment[]) => segments.map(({ text }) => text).join(' ');
const withConfidence = (word: Word) => ({ ...word, confidence });
const toMillisecondWord = ({ word, start, end }: Word) => ({
  text: word,
  start: 1000 * start,
  end: 1000 * end,
  confidence,
});
const toTicks = ({ start, end }: Word | Segment) => ({
  offsetInTicks: 1e7 * start,
  durationInTicks: 1e7 * (end - start),
});
const toOffsets = ({ start, end }: Word | Segment) => ({ from: 1000 * start, to: 1000 * end });
const withAlternatives = ({ word, start, end }: Word) => ({
  start_time: start,
  end_time: end,
  alternatives: [{ content: word, confidence }],
});

/** By the vendor's name. An array is a stream of documents, one on each line. */
const DOCUMENT_BUILDERS: Record<string, (segments: Segment[]) => object> = {
  whisper: (segments) => ({
    text: joinText(segments),
    segments: segments.map((segment, id) => ({
      id,
      ...segment,
      tokens: segment.words.map((_, index) => 50364 + index),
      avg_logprob: -0.25,
      words: segment.words.map((timedWord) => ({
        ...timedWord,
        word: ` ${timedWord.word}`,
        probability: confidence,
      })),
    })),
  }),
  'whisper.cpp': (segments) => ({
    transcription: segments.map((segment) => ({
      offsets: toOffsets(segment),
      text: ` ${segment.text}`,
      tokens: segment.words.flatMap((timedWord) =>
        ` ${timedWord.word}`
          .match(/.{1,7}/g)!
          .map((text) => ({ text, offsets: toOffsets(timedWord), p: confidence })),
      ),
    })),
  }),
  transformers: (segments) => ({
    text: joinText(segments),
    chunks: getWords(segments).map(({ word, start, end }) => ({
      text: ` ${word}`,
      timestamp: [start, end],
    })),
  }),
  vosk: (segments) =>
    segments.map(({ text, words }) => ({
      result: words.map((word) => ({ ...word, conf: confidence })),
      text,
    })),
  pocketsphinx: (segments) =>
    segments.map(({ text, start, end, words }) => ({
      b: start,
      d: end - start,
      t: text,
      w: words.map((timedWord) => ({
        b: timedWord.start,
        d: timedWord.end - timedWord.start,
        p: confidence,
        t: timedWord.word,
      })),
    })),
  aws: (segments) => ({
    results: {
      transcripts: [{ transcript: joinText(segments) }],
      items: getWords(segments).map(withAlternatives),
    },
  }),
  speechmatics: (segments) => ({ results: getWords(segments).map(withAlternatives) }),
  google: (segments) => ({
    results: segments.map(({ text, words }) => {
      const wordEntries = words.map(({ word, start, end }) => ({
        word,
        startTime: `${start}s`,
        endTime: `${end}s`,
        confidence,
      }));
      return { alternatives: [{ transcript: text, words: wordEntries }] };
    }),
  }),
  azure: (segments) => ({
    recognizedPhrases: segments.map((segment) => {
      const words = segment.words.map((timedWord) => ({
        word: timedWord.word,
        ...toTicks(timedWord),
        confidence,
      }));
      return { ...toTicks(segment), nBest: [{ lexical: segment.text, words }] };
    }),
  }),
  deepgram: (segments) => {
    const best = { transcript: joinText(segments), words: getWords(segments).map(withConfidence) };
    return { results: { channels: [{ alternatives: [best] }] } };
  },
  assemblyai: (segments) => ({
    text: joinText(segments),
    words: getWords(segments).map(toMillisecondWord),
  }),
  elevenlabs: (segments) => ({
    text: joinText(segments),
    words: getWords(segments).map(({ word, ...times }) => ({ text: word, ...times, type: 'word' })),
  }),
  ibm: (segments) => ({
    results: segments.map(({ text, words }) => {
      const timestamps = words.map(({ word, start, end }) => [word, start, end]);
      const scores = words.map(({ word }) => [word, confidence]);
      return {
        final: true,
        alternatives: [{ transcript: text, timestamps, word_confidence: scores }],
      };
    }),
  }),
  'openai stream': (segments) => [
    ...getWords(segments).map(({ word }) => ({ type: 'transcript.text.delta', delta: ` ${word}` })),
    { type: 'transcript.text.done', text: joinText(segments) },
  ],
  'assemblyai stream': (segments) =>
    segments.map(({ text, words }, turn) => ({
      turn_order: turn,
      turn_is_formatted: false,
      transcript: text,
      words: words.map(toMillisecondWord),
    })),
  'deepgram flux': (segments) =>
    segments.map(({ text, words }, turn) => ({
      type: 'TurnInfo',
      turn_index: turn,
      transcript: text,
      words: words.map(withConfidence),
    })),
  'aws stream': (segments) =>
    segments.map(({ text, words }, id) => {
      const Items = words.map(({ word, start, end }) => ({
        Content: word,
        StartTime: start,
        EndTime: end,
      }));
      return {
        Transcript: {
          Results: [{ ResultId: `r${id}`, Alternatives: [{ Transcript: text, Items }] }],
        },
      };
    }),
};

function createVendorFixture(vendor: string, isLongForm: boolean): FormatFixture {
  const formatJson = (_: string, words: string[]) =>
    [DOCUMENT_BUILDERS[vendor](splitIntoSegments(words))]
      .flat()
      .map((document) => JSON.stringify(document))
      .join('\n');
  return {
    format: `${vendor} json`,
    isLongForm,
    createFiles: (hypothesis) => createPerUtteranceFiles(hypothesis, '.json', formatJson),
  };
}

export const VENDOR_FIXTURES: Record<string, FormatFixture> = {
  ...Object.fromEntries(
    Object.keys(DOCUMENT_BUILDERS).map((vendor) => [
      `JSON: ${vendor}`,
      createVendorFixture(vendor, true),
    ]),
  ),
  'JSON: whisper, a file for each utterance': createVendorFixture('whisper', false),
};
