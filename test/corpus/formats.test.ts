import assert from 'node:assert/strict';
import { basename, dirname } from 'node:path';
import { InputError } from '../../src/core/base/problem.ts';
import { discoverInputs } from '../../src/core/inputs/discovery/discoverInputs.ts';
import { isTranscriptFile } from '../../src/core/inputs/discovery/isTranscriptFile.ts';
import { loadInputs } from '../../src/core/inputs/loading/loadInputs.ts';
import {
  FIRST_WORD_ID,
  getWordSpan,
  getWordSpelling,
} from '../../src/core/transcript/transcript.ts';
import { DiskFileSystem } from '../../src/node/diskFileSystem.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';

const fileSystem = new DiskFileSystem();
const loadSystem = (path: string) =>
  loadInputs(fileSystem, { systems: [getSharedDataPath(path)] }).systems[0];

/** Counted with Python's json, csv and str.split; in JSON from the running text, not the word lists. */
const WORD_COUNTS = {
  'assemblyai-json/assemblyai_transcription.json': 60,
  'aws-transcribe-json/aws_transcribe.json': 47,
  'azure-json/realtimeresult.json': 3,
  'azure-json/transcriptSample.json': 11,
  'azure-json/whatstheweatherlike.json': 4,
  'crowd-tsv/toloka.tsv': 3202,
  'ctm/demo1.ctm': 1498,
  'ctm/mand_hyp.ctm': 37,
  'ctm/test.arb2004.txt.ctm': 204,
  'deepgram-json/dg_transcription.json': 62,
  'espnet-nbest': 19463,
  'faster-whisper-json/dosparlants.json': 89,
  'google-stt-json/gcpSttPunctuation.sample.json': 1767,
  'google-stt-json/pulled_google_transcription.json': 28,
  'htk-mlf/gps.words.test.mlf': 104,
  'htk-mlf/output.mlf': 119,
  'ibm-json/ibmTedTalkTranscript.sample.json': 1780,
  'kaldi-data-dir': 790,
  'pocketsphinx/test-lm.match': 71,
  'pocketsphinx/test-main.json': 73,
  'pocketsphinx/transcription': 81,
  'speechmatics-json/speechmaticsTedTalkTranscript.sample.json': 1791,
  'srt/dosparlants.srt': 89,
  'stm/mand_ref.stm': 37,
  'stm/test.arb2004.txt.stm': 218,
  'vtt/dosparlants.vtt': 89,
  'whisper-cpp-json/jfk.json': 22,
  'whisper-json/audio.json': 4120,
  'whisper-timestamped-json/whisper_timestamped.json': 59,
  'whisperx-json/aligned_transcript.json': 13,
};

describeWithData('formats, on real files', function () {
  this.timeout(30_000);

  it('count the published numbers of reference words', () => {
    assert.equal(loadSystem('an4/test/ref.ctm').transcript.words.ids.length, 4566);
    assert.equal(loadSystem('librispeech/test-clean/ref.txt').transcript.words.ids.length, 52_576);
    assert.equal(loadSystem('earnings21/test/ref.txt').transcript.words.ids.length, 87_631);
  });

  it("infer an4's acoustic scale of 1/16 from the ranks", () => {
    const readFirstCost = (path: string) =>
      Number(fileSystem.readText(getSharedDataPath(path)).split(/\s/)[1]);
    for (const system of ['an4/train/m1', 'an4/train/m2', 'an4/train/m3']) {
      const cost = -loadSystem(`${system}.ctm`).loadNbest()!.entries.list!.logScores![0];
      const scale =
        (cost - readFirstCost(`${system}.nbest.lm_cost`)) /
        readFirstCost(`${system}.nbest.ac_cost`);
      assert.ok(Math.abs(scale - 0.0625) < 1e-4, String(scale));
    }
  });

  for (const [path, expected] of Object.entries(WORD_COUNTS)) {
    it(`read the ${expected} words of ${path}, each with its source span`, () => {
      const options = { encoding: path.includes('mand_') ? 'gb2312' : undefined };
      const { transcript } = loadInputs(
        fileSystem,
        { systems: [getSharedDataPath('formats', path)] },
        options,
      ).systems[0];
      const words = [...transcript.words.ids.keys()].filter(
        (word) => transcript.words.ids[word] >= FIRST_WORD_ID,
      );
      assert.equal(words.length, expected);
      for (const word of words) {
        const { source, start, end } = getWordSpan(transcript, word);
        const sourceText = source.text.slice(start, end);
        const unescaped = /json/.test(path)
          ? JSON.parse(`"${sourceText}"`)
          : sourceText.replaceAll('""', '"');
        assert.ok(
          getWordSpelling(transcript, word).startsWith(unescaped) && unescaped !== '',
          sourceText,
        );
      }
    });
  }

  it('reject files that are not transcripts', () => {
    for (const path of [
      'glm/ar20040907.glm',
      'kaldi-data-dir/segments',
      'kaldi-data-dir/utt2dur',
      'kaldi-lattice/words.txt',
    ]) {
      assert.throws(() => loadSystem(`formats/${path}`), InputError, path);
    }
  });

  it('read a crowd table as seven transcriptions for each clip', () => {
    const { list } = loadSystem('crowdspeech/dev-clean/crowd.tsv').transcript.entries;
    assert.equal(list?.transcribers?.length, 7 * new Set(list?.utteranceIds).size);
  });

  it('discover sibling systems first, then those of a directory with an identical reference', () => {
    const getPath = (path: string) => getSharedDataPath('librispeech', path);
    const { references, systems } = discoverInputs(fileSystem, getPath('test-clean/rnnt.txt'));
    assert.deepEqual(references, [getPath('test-clean/ref.txt')]);
    assert.deepEqual(
      systems.slice(0, 3),
      ['rnnt', 'espnet', 'rnnt-lm'].map((name) => getPath(`test-clean/${name}.txt`)),
    );
    const otherDirectories = new Set(systems.slice(3).map((path) => basename(dirname(path))));
    assert.deepEqual([...otherDirectories], ['test-clean-modern']);
    assert.ok(!systems.some((path) => basename(path) === 'ref.txt'));
  });

  const LAYOUTS = [
    ['an4/test/m2.ctm', 'ref.txt', 'm2.ctm m1.ctm m3.ctm'],
    ['prompts/test/ref.txt', 'ref.txt', 'ps.ctm'],
    ['crowdspeech/test-clean/published/t5.txt', 'ref.txt', 't5.txt rover.txt crowd.tsv'],
    ['aishell/hyp.txt', 'ref.txt', 'hyp.txt'],
    ['nist/csrnab.hyp', 'csrnab.ref', 'csrnab.hyp'],
    ['nist/sys1.ctm', '', 'sys1.ctm rover.ctm sys2.ctm sys3.ctm'],
    [
      'earnings21/test/native/rev-kaldi/4330115.ctm',
      'ref',
      'rev-kaldi amazon google kaldi-libri microsoft rev-espnet speechmatics',
    ],
  ];
  for (const [path, references, systems] of LAYOUTS) {
    it(`discover the reference and systems for ${path}`, () => {
      const discovered = discoverInputs(fileSystem, getSharedDataPath(path));
      const joinBaseNames = (paths: string[]) =>
        paths.map((filePath) => basename(filePath)).join(' ');
      assert.deepEqual(
        [joinBaseNames(discovered.references), joinBaseNames(discovered.systems)],
        [references, systems],
      );
      assert.equal(isTranscriptFile(fileSystem, getSharedDataPath(path)), true);
    });
  }
});
