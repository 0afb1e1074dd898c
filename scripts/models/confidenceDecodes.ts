// The training decodes by older recognisers and crowds: slices of the public corpora, chosen so
// that the error rate, the number of systems and the file size all vary widely.
import path from 'node:path';
import type { Decode, InputKind } from './confidenceInputs.ts';
import { DATA_DIRECTORY, readLinesById, CorpusSlice, type Sampler } from './confidenceSlices.ts';

export class DecodeGenerator {
  private readonly sampler: Sampler;

  constructor(sampler: Sampler) {
    this.sampler = sampler;
  }

  createDecodes(): Decode[] {
    const repeat = (count: number, createDecode: (index: number) => Decode): Decode[] =>
      Array.from({ length: count }, (_, index) => createDecode(index));
    return [
      ...repeat(18, (index) => this.createAn4Decode(index)),
      ...repeat(6, (index) => this.createPromptsDecode(index)),
      ...repeat(26, (index) => this.createLibrispeechDecode(index % 2 ? 'dev-other' : 'dev-clean')),
      ...repeat(10, (index) => this.createEarningsDecodeWithConfidences(index)),
      ...repeat(18, () => this.createEarningsDecode()),
      ...repeat(10, (index) =>
        this.createCrowdDecode(index % 2 ? 'dev-other' : 'dev-clean', false),
      ),
      ...repeat(14, (index) => this.createCrowdDecode(index % 4 ? 'dev-clean' : 'dev-other', true)),
    ];
  }

  private createAn4Decode(index: number): Decode {
    const part = 'an4/train';
    const condition = [/^m.*_c$/, /./, /_c$/, /^m/, /^m.*_c$/, /^f|_n/][index % 6];
    const speakers = readLinesById(`${part}/utt2spk`);
    const matchesCondition = (id: string): boolean =>
      condition.test(speakers.get(id)![0].split(' ')[1] + id.slice(id.lastIndexOf('_')));
    const slice = new CorpusSlice(
      this.sampler.sampleConsecutiveIds([...speakers.keys()].filter(matchesCondition), 100, 400),
    );
    const names = this.sampler
      .shuffle(['m1', 'm2', 'm3'])
      .slice(0, this.sampler.sampleLogUniform(2, 3));
    const systems = names.map((name) =>
      slice.copy(`${part}/${name}`, '.ctm', '.nbest.txt', '.nbest.ac_cost', '.nbest.lm_cost'),
    );
    const inputs: InputKind[] = [
      'bare',
      'confidences',
      'ctm',
      'unscored',
      'nbest',
      'nbest',
      'ctmAndNbest',
      'systems',
      'systems',
      'doubts',
      'all',
      'all',
    ];
    if (index % 5 < 1) {
      slice.link(`${part}/${names[0]}.lat.txt.gz`);
      inputs.splice(0, inputs.length, 'lattice', 'lattice', 'latticeOnly', 'latticeAndNbest');
    }
    return {
      corpora: ['an4'],
      reference: slice.copy(`${part}/ref`, '.txt'),
      systems,
      lexicon: path.join(DATA_DIRECTORY, part, 'lexicon.txt'),
      inputs,
    };
  }

  private createPromptsDecode(index: number): Decode {
    const part = 'prompts/train';
    const ids = [...readLinesById(`${part}/ref.txt`).keys()];
    const slice = new CorpusSlice(index < 3 ? ids : ids.filter((id) => id.endsWith('_c')));
    const ctm = slice.copy(`${part}/ps`, '.ctm');
    const nbest = slice.copy(`${part}/ps`, '.nbest.txt', '.nbest.score');
    const inputs: InputKind[][] = [
      ['nbest', 'nbest', 'unscored'],
      ['ctm', 'confidences', 'ctmAndNbest', 'ctmAndNbest'],
      ['lattice', 'latticeOnly', 'latticeAndNbest', 'ctm'],
    ];
    if (index % 3 === 2) {
      slice.link(`${part}/ps.slf`);
    }
    const reference = slice.copy(`${part}/ref`, '.txt');
    return {
      corpora: ['prompts'],
      reference,
      systems: [index % 3 ? ctm : nbest],
      inputs: inputs[index % 3],
    };
  }

  private createLibrispeechDecode(part: string): Decode {
    const directory = `librispeech/${part}`;
    const slice = new CorpusSlice(
      this.sampler.sampleConsecutiveIds([...readLinesById(`${directory}/ref.txt`).keys()], 20, 300),
    );
    return {
      corpora: ['librispeech'],
      reference: slice.copy(`${directory}/ref`, '.txt'),
      systems: [slice.copy(`${directory}/espnet`, '.nbest.txt', '.nbest.score')],
      inputs: ['nbest', 'nbest', 'nbest', 'nbest', 'nbest', 'unscored', 'bare'],
    };
  }

  private sampleEarningsCall(): CorpusSlice {
    return new CorpusSlice(
      this.sampler.shuffle([...readLinesById('earnings21/train/ref.txt').keys()]).slice(0, 1),
    );
  }

  private createEarningsDecode(): Decode {
    const slice = this.sampleEarningsCall();
    const names = [
      'amazon',
      'google',
      'microsoft',
      'rev-espnet',
      'rev-kaldi',
      'speechmatics',
      'kaldi-libri',
    ];
    const systems = this.sampler
      .shuffle(names)
      .slice(0, this.sampler.sampleLogUniform(2, 7))
      .map((name) => slice.copy(`earnings21/train/${name}`, '.txt'));
    const inputs: InputKind[] = ['systems', 'bare'];
    return {
      corpora: ['earnings21'],
      reference: slice.copy('earnings21/train/ref', '.txt'),
      systems,
      maxWordCount: 1500,
      inputs,
    };
  }

  private createEarningsDecodeWithConfidences(index: number): Decode {
    const slice = this.sampleEarningsCall();
    const writeCtm = (name: string): string =>
      slice.write(`${name}.ctm`, (id) =>
        readLinesById(`earnings21/train/native/${name}/${id}.ctm`).get(id)!,
      );
    const timedSystems = (index % 4 ? ['rev-kaldi', 'kaldi-libri'] : ['kaldi-libri', 'rev-kaldi'])
      .slice(0, 1 + (index % 2))
      .map(writeCtm);
    const otherSystems = this.sampler
      .shuffle(['amazon', 'google', 'microsoft', 'speechmatics'])
      .slice(0, this.sampler.sampleLogUniform(1, 3));
    return {
      corpora: ['earnings21'],
      reference: slice.copy('earnings21/train/ref', '.txt'),
      systems: [
        ...timedSystems,
        ...otherSystems.map((name) => slice.copy(`earnings21/train/${name}`, '.txt')),
      ],
      inputs: ['ctm', 'ctm', 'confidences', 'all', 'all', 'timedSystems'],
    };
  }

  /**
   * CrowdSpeech transcribes LibriSpeech's utterances, so a recogniser's output can be added to it.
   */
  private createCrowdDecode(part: string, withRecogniser: boolean): Decode {
    const directory = `crowdspeech/${part}`;
    const references = readLinesById(`${directory}/ref.txt`);
    const slice = new CorpusSlice(
      this.sampler.sampleConsecutiveIds([...references.keys()], 20, 200),
    );
    const transcriberWriters = [0, 1, 2, 3, 4, 5, 6].map(
      (transcriberIndex) => () =>
        slice.write(`answer${transcriberIndex}.txt`, (id) => [
          `${id} ${readLinesById(`${directory}/crowd.tsv`).get(id)![transcriberIndex].split('\t')[2]}`,
        ]),
    );
    const reference = slice.copy(`${directory}/ref`, '.txt');
    if (!withRecogniser) {
      const systems = this.sampler
        .shuffle(transcriberWriters)
        .slice(0, this.sampler.sampleLogUniform(2, 7))
        .map((write) => write());
      return {
        corpora: ['crowdspeech'],
        reference,
        systems,
        inputs: ['systems'],
      };
    }
    const getSentence = ([line]: readonly string[]): string => line.slice(line.indexOf(' '));
    const originalIdsBySentence = new Map(
      Array.from(readLinesById(`librispeech/${part}/ref.txt`), ([id, lines]) => [
        getSentence(lines),
        id,
      ]),
    );
    const writeWithCrowdIds = (name: string): string =>
      slice.write(name, (id) => {
        const originalId = originalIdsBySentence.get(getSentence(references.get(id)!)) ?? '';
        return (readLinesById(`librispeech/${part}/${name}`).get(originalId) ?? []).map((line) =>
          line.replace(originalId, id),
        );
      });
    const [espnet] = ['espnet.txt', 'espnet.nbest.txt', 'espnet.nbest.score'].map(
      writeWithCrowdIds,
    );
    const fusedSystems = ['t5', 'rover'].map((name) =>
      slice.copy(`${directory}/published/${name}`, '.txt'),
    );
    const accurateSystems = this.sampler.shuffle([
      espnet,
      ...this.sampler.shuffle(fusedSystems).slice(0, this.sampler.sampleLogUniform(1, 3)),
    ]);
    const systems = [
      ...accurateSystems,
      ...this.sampler
        .shuffle(transcriberWriters)
        .slice(0, this.sampler.sampleLogUniform(1, 3) - 1)
        .map((write) => write()),
    ];
    return {
      corpora: ['crowdspeech', 'librispeech'],
      reference,
      systems,
      inputs: ['systems', 'doubts', 'all'],
    };
  }
}
