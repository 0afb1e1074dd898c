import type { DirectoryEntry, FileSystem } from '../../base/fileSystem.ts';
import { InputError } from '../../base/problem.ts';
import type { Source } from '../../base/source.ts';
import { isIgnoredFile } from '../../formats/fileNames.ts';
import { createFileSample } from '../../formats/fileSample.ts';
import { isLatticeSample } from '../../formats/fileValidation.ts';
import { KaldiLatticeReader } from '../../formats/lattices/kaldiLatticeReader.ts';
import type { LatticeSet } from '../../formats/lattices/lattice.ts';
import { LatticeCollector } from '../../formats/lattices/latticeCollector.ts';
import { readSlf } from '../../formats/lattices/slf.ts';
import { findSymbolTable, readSymbolTable } from '../../formats/lattices/symbolTable.ts';
import { FIRST_WORD_ID } from '../../transcript/transcript.ts';
import { readParsableHead } from '../discovery/fileHead.ts';
import { listTranscriptFiles, getSystemStem } from './listTranscriptFiles.ts';

const LATTICE_EXTENSION = /\.(lats?|slf|lattices?)(\.txt|\.ark)?(\.gz)?$/i;
/** Within a directory, also matches Kaldi's `lat.1.gz`. */
const LATTICE_FILE_NAME = /(^|\.)(lats?|slf|lattices?|htk)(\.|$)/i;
const BINARY_KALDI = /(compact)?lattice4/;
const SLF_START = /^\s*(#|\w+=)/;
const HEAD_LENGTH = 4096;

/** The lattice file or directory with the stem of `hypothesisPath`: `m2.lat.txt.gz`, `m2.slf/`. */
export function findLattices(fileSystem: FileSystem, hypothesisPath: string): string | undefined {
  const stem = getSystemStem(fileSystem.getBaseName(hypothesisPath));
  const matches = (fileSystem.listDirectory(fileSystem.getParent(hypothesisPath)) ?? []).filter(
    (entry) =>
      LATTICE_EXTENSION.test(entry.name) && entry.name.replace(LATTICE_EXTENSION, '') === stem,
  );
  // Prefers a text file, which is usually the user's conversion of a binary archive.
  return (matches.find((entry) => entry.name.includes('.txt', stem.length)) ?? matches[0])?.path;
}

/**
 * Whether a file holds lattices, judged by its name or head, or a directory holds only lattices.
 */
export function containsLattices(fileSystem: FileSystem, path: string): boolean {
  const latticeFiles = listLatticeFiles(fileSystem, path);
  if (latticeFiles) {
    return latticeFiles.length > 0 && listTranscriptFiles(fileSystem, path).length === 0;
  }
  const text = readParsableHead(fileSystem, path);
  return (
    LATTICE_EXTENSION.test(fileSystem.getBaseName(path)) ||
    (text.includes('\0') && BINARY_KALDI.test(text)) ||
    isLatticeSample(createFileSample({ path, text }))
  );
}

/** Undefined for a file. */
function listLatticeFiles(fileSystem: FileSystem, path: string): DirectoryEntry[] | undefined {
  return fileSystem
    .listDirectory(path)
    ?.filter(
      ({ name, isDirectory }) =>
        !isDirectory && !isIgnoredFile(name) && LATTICE_FILE_NAME.test(name),
    );
}

/**
 * Reads a file or directory of lattices. `symbolTablePath` is used if the labels are numbers.
 * Throws an `InputError` if no lattice is valid.
 */
export function readLattices(
  fileSystem: FileSystem,
  path: string,
  symbolTablePath?: string,
): LatticeSet {
  const latticeFiles = listLatticeFiles(fileSystem, path);
  const collector = new LatticeCollector(path);
  const formats = new Set<LatticeSet['format']>();
  for (const filePath of latticeFiles?.map((entry) => entry.path) ?? [path]) {
    const source = { path: filePath, text: fileSystem.readText(filePath) };
    validateTextLattice(source, fileSystem.getBaseName(filePath));
    if (SLF_START.test(source.text.slice(0, HEAD_LENGTH))) {
      const id = fileSystem
        .getBaseName(filePath)
        .replace(/\.(lat|slf|lattice|htk)(\.txt)?(\.gz)?$/i, '');
      readSlf(
        source,
        latticeFiles || !/^\s*U(TTERANCE)?=/m.test(source.text) ? id : undefined,
        collector,
      );
      formats.add('slf');
    } else {
      new KaldiLatticeReader(source, collector).read();
      formats.add('kaldi');
    }
  }
  if (formats.size > 1) {
    throw InputError.fromMessage(path, "This directory mixes Kaldi's lattices with SLF.");
  }
  if (collector.lattices.size === 0) {
    const problem = {
      severity: 'error',
      message: 'No usable lattice is here.',
      file: path,
    } as const;
    throw new InputError([problem, ...collector.problems.finish()]);
  }
  const labels = collector.labels.words.slice(FIRST_WORD_ID);
  const areNumbers = labels.length > 0 && labels.every((label) => /^\d+$/.test(label));
  return formats.has('kaldi') && areNumbers
    ? applySymbolTable(
        fileSystem,
        collector,
        path,
        symbolTablePath ?? findSymbolTable(fileSystem, path),
      )
    : collector.finish([...formats][0]);
}

function applySymbolTable(
  fileSystem: FileSystem,
  collector: LatticeCollector,
  path: string,
  symbolTablePath: string | undefined,
): LatticeSet {
  if (symbolTablePath === undefined) {
    const message = 'These lattices have numbers for words. Name their words.txt with --words.';
    throw InputError.fromMessage(path, message);
  }
  const symbols = readSymbolTable(fileSystem, symbolTablePath);
  const spellings = collector.labels.words.map((label, id) => {
    const symbol = id < FIRST_WORD_ID ? label : symbols.get(label);
    if (symbol === undefined) {
      const message = `${symbolTablePath} has no word ${label}. Name the right table with --words.`;
      throw InputError.fromMessage(path, message);
    }
    return symbol;
  });
  return { ...collector.finish('kaldi', spellings), files: [path, symbolTablePath] };
}

function validateTextLattice({ path, text }: Source, name: string): void {
  const head = text.slice(0, HEAD_LENGTH);
  if (!head.includes('\0')) {
    return;
  }
  const input = name.endsWith('.gz') ? `ark:gunzip -c ${name} |` : `ark:${name}`;
  const output = `ark,t:${name.replace(/(\.txt|\.ark)?(\.gz)?$/, '')}.txt`;
  throw InputError.fromMessage(
    path,
    BINARY_KALDI.test(head)
      ? `This Kaldi lattice is binary. Convert it with: lattice-copy "${input}" "${output}"`
      : 'This file is binary. Lattices are read as Kaldi text or HTK SLF.',
  );
}
