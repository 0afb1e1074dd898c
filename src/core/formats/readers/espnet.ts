import type { Problem } from '../../base/problem.ts';
import type { Source } from '../../base/source.ts';
import type { FileSystem } from '../../base/fileSystem.ts';
import { getFileName, stripGzipExtension } from '../fileNames.ts';
import type { Format } from '../format.ts';
import { createRankedList } from '../nbest/nbestRanks.ts';
import { readScores } from '../nbest/scoreFiles.ts';
import { toLogScores } from '../nbest/scoreScale.ts';
import { addKaldiLines } from './kaldiText.ts';

const RANK_DIRECTORY = /^(\d+)best_recog$/;
const JOB_DIRECTORY = /^(logdir|output\.\d+)$/;
const MAX_DEPTH = 3;

/** ESPnet's `1best_recog/{text,score}`, `2best_recog/...`. The score files are among the sources. */
export const espnetFormat: Format = {
  name: 'espnet',
  matchesSample: () => false,
  read(builder) {
    const ranks: number[] = [];
    const scores: number[] = [];
    const problems: Problem[] = [];
    const scoreFiles = builder.sources.filter(isScoreFile);
    const scoreFileByDirectory = new Map(scoreFiles.map((file) => [getDirectory(file), file]));
    builder.forEachSource((source) => {
      if (isScoreFile(source)) {
        return;
      }
      const firstEntry = builder.ids.length;
      addKaldiLines(builder, source.text);
      const ids = builder.ids.slice(firstEntry);
      const scoreFile = scoreFileByDirectory.get(getDirectory(source));
      const sourceScores = scoreFile && readScores(scoreFile, ids, problems);
      const rank = Number(RANK_DIRECTORY.exec(getFileName(getDirectory(source)))?.[1] ?? 1);
      ids.forEach((_, line) => {
        ranks.push(rank);
        scores.push(sourceScores?.[line] ?? NaN);
      });
    });
    builder.validateUniqueKeys(builder.ids.map((id, entry) => `${id} ${ranks[entry]}`));
    const list = createRankedList(builder.ids, (entry) => ranks[entry]);
    const missingBestIndex = ranks.findIndex((rank, entry) => rank > 1 && list.ranks[entry] === 0);
    if (missingBestIndex >= 0) {
      const message = `1best_recog has no line for "${builder.ids[missingBestIndex]}". Where it has none, the next best is used.`;
      problems.push({ severity: 'warning', message, file: builder.path });
    }
    const scoreFields = !scores.some(Number.isNaN) && {
      logScores: toLogScores(list, Float64Array.from(scores)),
      scoreFiles: scoreFiles.map(({ path }) => path),
    };
    const transcript = builder.finish(espnetFormat.name, 'id', {
      list: { ...list, ...scoreFields },
    });
    return { ...transcript, problems: [...transcript.problems, ...problems] };
  },
};

function isScoreFile({ path }: Source): boolean {
  return stripGzipExtension(getFileName(path)) === 'score';
}

function getDirectory({ path }: Source): string {
  return path.slice(0, -getFileName(path).length - 1);
}

/** The `text` and `score` files of all ranks and jobs under a decode directory. */
export function listEspnetFiles(fileSystem: FileSystem, directory: string, depth = 0): string[] {
  const subdirectories = (
    depth < MAX_DEPTH ? (fileSystem.listDirectory(directory) ?? []) : []
  ).filter((entry) => entry.isDirectory);
  return subdirectories.flatMap(({ name, path }) => {
    if (!RANK_DIRECTORY.test(name)) {
      return JOB_DIRECTORY.test(name) ? listEspnetFiles(fileSystem, path, depth + 1) : [];
    }
    const files = fileSystem.listDirectory(path) ?? [];
    return files
      .filter((file) => /^(text|score)$/.test(stripGzipExtension(file.name)))
      .map((file) => file.path);
  });
}

/**
 * The directory of the N-best lists for `textPath`: its parent, or the one above that if the parent
 * is `1best_recog`.
 */
export function findEspnetDirectory(fileSystem: FileSystem, textPath: string): string | undefined {
  const parentDirectory = fileSystem.getParent(textPath);
  const directory =
    fileSystem.getBaseName(parentDirectory) === '1best_recog'
      ? fileSystem.getParent(parentDirectory)
      : parentDirectory;
  return listEspnetFiles(fileSystem, directory).length > 0 ? directory : undefined;
}
