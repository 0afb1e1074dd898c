import { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Problem } from '../../base/problem.ts';
import type { Source } from '../../base/source.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import type { FileSystem } from '../../base/fileSystem.ts';
import type { Format, PartSelector, TranscriptParts, ReadSettings } from '../../formats/format.ts';
import { withDetectedNbestList, withRanksFromIds } from '../../formats/nbest/nbestDetection.ts';
import { findScoreFiles, withScores } from '../../formats/nbest/scoreFiles.ts';
import { espnetFormat, listEspnetFiles } from '../../formats/readers/espnet.ts';
import { resolveSourceFormat } from '../../formats/readTranscript.ts';
import { listInputDirectory, withDistinctFileIds } from './listInputDirectory.ts';
import { isKaldiText } from './listTranscriptFiles.ts';
import { toPlainLines } from './numberedLines.ts';
import { TranscriptCache } from './transcriptCache.ts';

export interface LoadOptions extends ReadSettings {
  /** If reused between calls, unchanged files are not parsed again. */
  readonly cache?: TranscriptCache;
  /**
   * The format of the systems: one of `FORMAT_NAMES`. By default it is detected from the content.
   */
  readonly format?: string;
  readonly refFormat?: string;
  /** The encoding of files without a byte-order mark. */
  readonly encoding?: string;
}

/** A file or directory whose text has been read. */
export class TranscriptInput {
  readonly sources: readonly Source[];
  /** Explicit or detected from this input alone, until `setFormat` revises it. */
  format: Format;
  /** Warnings about the input as a whole. Those about its lines are in its transcripts. */
  readonly problems: Problem[] = [];
  /** For a table: the id column, if the settings or a comparison have chosen it. */
  idColumn: string | undefined;
  /** For plain lines: the line count of the other inputs. */
  minLines = 0;
  /** Whether its ids are the line numbers of another input. */
  isNumberedByLine = false;
  private reason: string;
  private readonly cache: TranscriptCache;
  private readonly cacheKeys: readonly string[];
  private readonly fileSystem: FileSystem;
  readonly path: string;
  private readonly options: LoadOptions;
  /** The format that the user specified. */
  readonly explicitFormat: string | undefined;

  constructor(fileSystem: FileSystem, path: string, options: LoadOptions, explicitFormat?: string) {
    this.fileSystem = fileSystem;
    this.path = path;
    this.options = options;
    this.explicitFormat = explicitFormat;
    const entries = fileSystem.listDirectory(path);
    const hasKaldiText =
      entries?.some(({ name }) => isKaldiText(name)) && explicitFormat !== espnetFormat.name;
    const espnetFiles = entries && !hasKaldiText ? listEspnetFiles(fileSystem, path) : [];
    const directory =
      entries && espnetFiles.length === 0 ? listInputDirectory(fileSystem, path) : undefined;
    const files = directory?.files ?? (entries ? espnetFiles : [path]);
    const format = espnetFiles.length > 0 ? espnetFormat.name : explicitFormat;
    const isDirectory = entries !== undefined && !isKaldiText(fileSystem.getBaseName(files[0]));
    this.sources = files.map((file) => this.readSource(file));
    this.cacheKeys = getCacheKeys(this.sources);
    this.cache = options.cache ?? new TranscriptCache();
    this.format = this.cache.getOrCompute(
      path,
      'format',
      [explicitFormat, ...this.columnKeys, ...this.cacheKeys],
      () =>
        resolveSourceFormat(this.sources, {
          ...options,
          format,
          directory: isDirectory ? path : undefined,
        }),
    );
    this.reason = explicitFormat ? 'named in the settings' : 'detected from the content';
    this.idColumn = options.idColumn;
    if (directory?.omittedFiles.length) {
      const { length, 0: example } = directory.omittedFiles;
      const subject = length > 1 ? `${example} and ${length - 1} more files are` : `${example} is`;
      this.addWarning(`${subject} not read, being of another type than ${files[0]}.`);
    }
  }

  get formatReason(): string {
    const { columns } = this.parts;
    return columns ? `${this.reason} (${columns.description})` : this.reason;
  }

  get parts(): TranscriptParts {
    const { path, format, sources, settings } = this;
    return this.cache.getOrCompute(
      path,
      'parts',
      [format, ...this.columnKeys, ...this.cacheKeys],
      () => format.listParts?.(sources, settings) ?? { hasReference: false, systems: [''] },
    );
  }

  private get settings(): LoadOptions {
    return { ...this.options, idColumn: this.idColumn };
  }

  private get columnKeys(): unknown[] {
    return [this.idColumn, this.options.refColumn, this.options.hypColumns?.join()];
  }

  setFormat(format: Format, reason: string): void {
    this.format = format;
    this.reason = reason;
  }

  addWarning(message: string): void {
    this.problems.push({ severity: 'warning', message, file: this.path });
  }

  /** Keeps every id as written, without parsing rank suffixes. */
  readPart(requestedPart: PartSelector = 0): Transcript {
    const { path, format, minLines, settings: options } = this;
    const part = format.listParts || requestedPart === 'alternatives' ? requestedPart : 0;
    const step = `${minLines > 0 ? 'filled lines' : format.name} ${part} ${this.idColumn}`;
    // Only the editor keeps a cache.
    const request = { ...options, minLines, part, needsWordOffsets: options.cache !== undefined };
    const transcript = this.cache.getOrCompute(
      path,
      step,
      [
        options.stmLabels,
        options.nist,
        options.acousticScale,
        minLines,
        ...this.columnKeys,
        ...this.cacheKeys,
      ],
      () =>
        withDistinctFileIds(
          this.fileSystem,
          format.read(new TranscriptBuilder(path, this.sources), request),
        ),
    );
    return this.isNumberedByLine
      ? this.cache.getOrCompute(path, `numbered ${part}`, [transcript], () =>
          toPlainLines(transcript),
        )
      : transcript;
  }

  /** Returns an N-best list if the file name, the words or sibling score files indicate one. */
  readAsHypotheses(system = 0): Transcript {
    const transcript = this.readPart(system);
    const list = withRanksFromIds(transcript)?.entries.list;
    if (!list || list.logScores || this.format.listParts || this.format === espnetFormat) {
      return transcript;
    }
    const files = findScoreFiles(this.fileSystem, this.path).map((file) => this.readSource(file));
    const cacheKeys = [transcript, this.options.acousticScale, ...getCacheKeys(files)];
    return this.cache.getOrCompute(this.path, 'list', cacheKeys, () =>
      files.length > 0
        ? withScores(transcript, list, files, this.options)
        : withDetectedNbestList(transcript),
    );
  }

  private readSource(path: string): Source {
    return { path, text: this.fileSystem.readText(path, this.options.encoding) };
  }
}

function getCacheKeys(sources: readonly Source[]): string[] {
  return sources.flatMap(({ path, text }) => [path, text]);
}
