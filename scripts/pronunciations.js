import { renameSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const resolveModule = (name) => fileURLToPath(import.meta.resolve(name));

const FIRST_HAN = 0x4e00;
const LAST_HAN = 0x9fff;

const TABLES = [
  {
    name: 'pronunciations.txt',
    source: 'cmu-pronouncing-dictionary',
    listEntries: listEnglishEntries,
  },
  { name: 'pinyin.txt', source: 'pinyin-pro', listEntries: listMandarinEntries },
];

/** The modules whose data is shipped, although they are not bundled. */
export const PRONUNCIATION_SOURCES = TABLES.map(({ source }) => resolveModule(source));

/** Without stress marks. */
function listEnglishEntries({ dictionary }) {
  return Object.entries(dictionary).map(([word, phones]) => [
    word.replace(/\(\d+\)$/, ''),
    phones.replace(/\d| *#.*/g, ''),
  ]);
}

/** Without tones, and with each letter as a phone. */
function listMandarinEntries({ pinyin }) {
  const entries = [];
  for (let code = FIRST_HAN; code <= LAST_HAN; code++) {
    const character = String.fromCharCode(code);
    const readings = pinyin(character, {
      multiple: true,
      toneType: 'none',
      type: 'array',
      v: true,
    });
    for (const reading of readings.filter((text) => /^[a-z]+$/.test(text))) {
      entries.push([character, [...reading].join(' ')]);
    }
  }
  return entries;
}

function formatSortedLines(entries) {
  const fieldsByWord = new Map();
  for (const [word, phones] of entries) {
    fieldsByWord.set(word, (fieldsByWord.get(word) ?? new Set([word])).add(phones));
  }
  return Array.from(fieldsByWord.values(), (fields) => `${[...fields].join('\t')}\n`).sort();
}

const getChangeTime = (file) => statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;

/**
 * Each table is sorted lines of a word and its pronunciations, separated by tabs. They are searched
 * in place, whereas CMUdict's package takes half a second to load.
 */
export async function writePronunciations(directory) {
  for (const { name, source, listEntries } of TABLES) {
    const file = path.join(directory, name);
    if (
      getChangeTime(file) <=
      Math.max(getChangeTime(resolveModule(source)), getChangeTime(import.meta.filename))
    ) {
      // An interrupted build must not leave a partial file with a current change time.
      const partial = `${file}.${process.pid}`;
      writeFileSync(partial, formatSortedLines(listEntries(await import(source))).join(''));
      renameSync(partial, file);
    }
  }
}
