import { createSeededRandom } from '../../../src/core/numeric/random.ts';

const WORDS = 'north south east west left right red green blue one two three stop go'.split(' ');

/**
 * A reference and three systems. The first has informative confidences, always recognises "zebra"
 * as "cobra", and has more errors on every other speaker, who is far from the microphone.
 */
export function createSyntheticDecodes(seed: number, utteranceCount = 160): Record<string, string> {
  const random = createSeededRandom(seed);
  const sampleWord = () => WORDS[Math.floor(random() * WORDS.length)];
  const files = {
    'ref.txt': '',
    'a.ctm': '',
    'b.txt': '',
    'c.txt': '',
    utt2spk: '',
    'conditions.tsv': 'utt\tplace\tlanguage\n',
  };
  for (let utterance = 0; utterance < utteranceCount; utterance++) {
    const id = `u${utterance}`;
    const isFar = utterance % 2 === 1;
    const referenceWords = Array.from({ length: 6 }, () =>
      random() < 0.06 ? 'zebra' : sampleWord(),
    );
    const createHypothesis = (errorRate: number) =>
      referenceWords.map((word) =>
        word === 'zebra' ? 'cobra' : random() < errorRate ? sampleWord() : word,
      );
    createHypothesis(isFar ? 0.3 : 0.1).forEach((word, index) => {
      const confidence = (word === referenceWords[index] ? 0.5 : 0.2) + 0.5 * random();
      files['a.ctm'] += `${id} 1 ${index} ${isFar ? 0.8 : 0.4} ${word} ${confidence.toFixed(3)}\n`;
    });
    files['ref.txt'] += `${id} ${referenceWords.join(' ')}\n`;
    files['b.txt'] += `${id} ${createHypothesis(0.05).join(' ')}\n`;
    files['c.txt'] += `${id} ${createHypothesis(0.4).join(' ')}\n`;
    files.utt2spk += `${id} s${utterance % 16}\n`;
    files['conditions.tsv'] += `${id}\t${isFar ? 'far' : 'near'}\ten\n`;
  }
  return { ...files, 'lexicon.txt': [...WORDS, 'cobra'].join('\n') };
}
