import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { loadWordFrequencies, UNLISTED_ZIPF } from '../../../src/core/text/wordFrequency.ts';
import { InMemoryFileSystem } from '../../support/inMemoryFileSystem.ts';

const fileSystem = new InMemoryFileSystem({});

function getZipf(language: string, word: string) {
  return loadWordFrequencies(fileSystem, language)!.getZipf(word);
}

describe('word frequencies', () => {
  it("agree with the examples in wordfreq's documentation", () => {
    assert.equal(getZipf('en', 'the'), 7.7);
    assert.equal(getZipf('en', 'word'), 5.3);
    assert.equal(getZipf('en-GB', 'frequency'), 4.4);
    assert.equal(getZipf('en', 'zipf'), UNLISTED_ZIPF);
  });

  it('find every listed word, whole or in two parts, and no other', () => {
    const lines = fileSystem.readAsset('media/frequencies/de.txt.br').split('\n');
    const expected = new Map(
      lines
        .map((line) => line.split(' '))
        .flatMap(([zipf, ...words]) => words.map((word) => [word, Number(zipf)] as const)),
    );
    const frequencies = loadWordFrequencies(fileSystem, 'de')!;
    for (const [word, zipf] of expected) {
      const stem = word.slice(0, -1);
      assert.equal(frequencies.getListedZipf(stem, word.slice(-1)), zipf);
      assert.equal(frequencies.getListedZipf(stem), expected.get(stem) ?? UNLISTED_ZIPF);
    }
  });

  it('attest rare words, and few strings that are no words', () => {
    const wordsByLanguage = {
      en: ['Quixotic,', 'the', 'rock-hewn', '1984'],
      de: ['Fahrradschloss', 'Gießkanne'],
      ru: ['чайника'],
    };
    for (const [language, words] of Object.entries(wordsByLanguage)) {
      const frequencies = loadWordFrequencies(fileSystem, language)!;
      assert.deepEqual(
        words.filter((word) => !frequencies.isAttested(word)),
        [],
      );
      const strings = Array.from({ length: 2000 }, (_, index) =>
        `zqx${index}`.replace(/\d/g, (digit) => 'bcdfghjklm'[digit]),
      );
      assert.ok(strings.filter((text) => frequencies.isAttested(text)).length < strings.length / 5);
    }
    assert.equal(loadWordFrequencies(fileSystem, 'tr')!.isAttested('ışık'), undefined);
  });

  it('ignore case, punctuation and vowel marks', () => {
    assert.equal(getZipf('en', 'Don’t,'), getZipf('en', "don't,"));
    assert.equal(getZipf('de', 'Straße.'), getZipf('de', 'strasse'));
    assert.equal(getZipf('tr', 'IŞIK'), getZipf('tr', 'ışık'));
    assert.equal(getZipf('ar', 'كَلِمَة'), getZipf('ar', 'كلمة'));
    assert.ok(getZipf('de', 'Straße') > 4 && getZipf('ar', 'كلمة') > 4);
  });

  it('give an unlisted compound the frequency of its rarest part, and digits none', () => {
    assert.equal(getZipf('fr', "l'homme"), getZipf('fr', 'homme'));
    assert.equal(getZipf('zh', '的猫'), getZipf('zh', '猫'));
    assert.ok(getZipf('zh', '國') > 6);
    assert.ok(Number.isNaN(getZipf('en', '1984')));
  });

  it('load every shipped table, and nothing for another language', () => {
    const files = readdirSync('media/frequencies').filter((name) => name.endsWith('.br'));
    for (const [language] of files.map((name) => name.split('.'))) {
      assert.equal(loadWordFrequencies(fileSystem, language)?.language, language);
    }
    for (const [language] of files.map((name) => name.split('.'))) {
      assert.equal(
        loadWordFrequencies(fileSystem, language)!.isAttested('a') !== undefined,
        existsSync(`media/frequencies/${language}.bloom`),
      );
    }
    assert.equal(loadWordFrequencies(fileSystem, 'th'), undefined);
    assert.equal(loadWordFrequencies(fileSystem, undefined), undefined);
  });
});
