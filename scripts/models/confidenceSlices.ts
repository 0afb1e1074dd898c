import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createPermutation, type Random } from '../../src/core/numeric/random.ts';

export const DATA_DIRECTORY =
  process.env.MISHEARD_DATA ?? path.resolve(import.meta.dirname, '../../../shared/data');
export const TEMPORARY_DIRECTORY = mkdtempSync(path.join(tmpdir(), 'misheard-confidence-'));
process.on('exit', () => rmSync(TEMPORARY_DIRECTORY, { recursive: true }));

type LinesById = ReadonlyMap<string, readonly string[]>;

const linesByFile = new Map<string, LinesById>();

/** Groups the lines of `file` by utterance id. N-best entries have a rank suffix after the id. */
export function readLinesById(file: string): LinesById {
  if (!linesByFile.has(file)) {
    const lines = new Map<string, string[]>();
    for (const line of readFileSync(path.join(DATA_DIRECTORY, file), 'utf8')
      .split('\n')
      .filter(Boolean)) {
      const [field] = line.split(/\s/, 1);
      const id = file.includes('.nbest.') ? field.replace(/-\d+$/, '') : field;
      lines
        .set(id, lines.get(id) ?? [])
        .get(id)!
        .push(line);
    }
    linesByFile.set(file, lines);
  }
  return linesByFile.get(file)!;
}

/** A temporary directory with copies of corpus files, restricted to the utterances in `ids`. */
export class CorpusSlice {
  private readonly directory: string;
  private readonly ids: readonly string[];

  constructor(ids: readonly string[]) {
    this.ids = ids;
    this.directory = mkdtempSync(path.join(TEMPORARY_DIRECTORY, 'slice-'));
  }

  write(name: string, getLines: (id: string) => readonly string[]): string {
    const file = path.join(this.directory, name);
    writeFileSync(file, `${this.ids.flatMap(getLines).join('\n')}\n`);
    return file;
  }

  /** Returns the path of the first copy. */
  copy(stem: string, ...extensions: string[]): string {
    const copies = extensions.map((extension) =>
      this.write(
        path.basename(stem + extension),
        (id) => readLinesById(stem + extension).get(id) ?? [],
      ),
    );
    return copies[0];
  }

  link(file: string): void {
    symlinkSync(path.resolve(DATA_DIRECTORY, file), path.join(this.directory, path.basename(file)));
  }
}

/** Draws the systems and utterances of training decodes. */
export class Sampler {
  private readonly random: Random;

  constructor(random: Random) {
    this.random = random;
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    return Array.from(createPermutation(items.length, this.random), (index) => items[index]);
  }

  sampleLogUniform(min: number, max: number): number {
    return Math.round(min * (max / min) ** this.random());
  }

  /**
   * Samples consecutive utterances, which share a speaker and a topic as those of a user's file do.
   */
  sampleConsecutiveIds(ids: readonly string[], min: number, max: number): string[] {
    const length = Math.min(ids.length, this.sampleLogUniform(min, max));
    const start = Math.floor(this.random() * (ids.length - length + 1));
    return ids.slice(start, start + length);
  }
}
