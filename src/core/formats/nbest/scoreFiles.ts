import { ProblemList } from '../../base/problemList.ts';
import type { Problem } from '../../base/problem.ts';
import type { Source } from '../../base/source.ts';
import type { HypothesisList, Transcript } from '../../transcript/transcript.ts';
import type { FileSystem } from '../../base/fileSystem.ts';
import { getStem, stripGzipExtension } from '../fileNames.ts';
import type { ReadSettings } from '../format.ts';
import { LineScanner } from '../scanning/lineScanner.ts';
import { parseNumber } from '../scanning/numbers.ts';
import { withNbestList } from './nbestDetection.ts';
import { inferAcousticScale, toLogScores } from './scoreScale.ts';

const SCORE_EXTENSIONS = [['.ac_cost', '.lm_cost'], ['.score'], ['.scores']];
/** ESPnet prints PyTorch's `tensor(-4.06)` or `tensor(-4.06, device='cuda:0')`. */
const TENSOR = /^tensor\((.*?)[,)]$/;
const SCORES_UNUSED_MESSAGE = "The list's scores are not used.";

/** The sibling score files of `listPath`: one file, or the acoustic costs and then the LM costs. */
export function findScoreFiles(fileSystem: FileSystem, listPath: string): string[] {
  const siblings = fileSystem.listDirectory(fileSystem.getParent(listPath)) ?? [];
  const stem = getStem(listPath);
  for (const extensions of SCORE_EXTENSIONS) {
    const paths = extensions.flatMap(
      (extension) =>
        siblings.find(({ name }) => stripGzipExtension(name) === stem + extension)?.path ?? [],
    );
    if (paths.length === extensions.length) {
      return paths;
    }
  }
  return [];
}

/** If the scores are invalid, adds a warning and keeps only the ranks. */
export function withScores(
  transcript: Transcript,
  list: HypothesisList,
  files: readonly Source[],
  settings: ReadSettings,
): Transcript {
  const problems = [...transcript.problems];
  const columns = files.map((file) => readScores(file, transcript.entries.ids, problems));
  const [scores, lmCosts] = columns;
  let logScores: Float64Array | undefined;
  if (!columns.some((column) => column.some(Number.isNaN))) {
    if (!lmCosts) {
      logScores = toLogScores(list, scores);
    } else {
      const scale = settings.acousticScale ?? inferAcousticScale(list, scores, lmCosts);
      if (scale === undefined) {
        const message = `The order of the entries does not tell the acoustic scale. ${SCORES_UNUSED_MESSAGE}`;
        problems.push({ severity: 'warning', message, file: files[0].path });
      } else {
        logScores = scores.map((acoustic, entry) => -(lmCosts[entry] + scale * acoustic));
      }
    }
  }
  const scoreFields = logScores && { logScores, scoreFiles: files.map((file) => file.path) };
  return { ...withNbestList(transcript, { ...list, ...scoreFields }), problems };
}

/** The score of each id, or NaN. */
export function readScores(
  source: Source,
  ids: readonly string[],
  problems: Problem[],
): Float64Array {
  const lineProblems = new ProblemList(source.path);
  const scoresById = new Map<string, number>();
  const line = new LineScanner(source.text);
  while (line.nextRecord()) {
    const id = line.getField();
    const { start } = line;
    line.nextField();
    let score = line.parseNumber();
    if (Number.isNaN(score)) {
      score = parseNumber(TENSOR.exec(line.getField())?.[1]);
    }
    const isDuplicate = scoresById.has(id);
    if (isDuplicate || Number.isNaN(score)) {
      const message = isDuplicate ? `Duplicate id "${id}".` : 'Expected "id score".';
      lineProblems.add({ source, start, end: line.lineEnd }, 'warning', message);
    }
    scoresById.set(id, isDuplicate ? NaN : score);
  }
  problems.push(...lineProblems.finish());

  const scores = Float64Array.from(ids, (id) => scoresById.get(id) ?? NaN);
  const missingIndex = scores.findIndex(Number.isNaN);
  if (missingIndex >= 0) {
    const message = `No score for "${ids[missingIndex]}". ${SCORES_UNUSED_MESSAGE}`;
    problems.push({ severity: 'warning', message, file: source.path });
  }
  return scores;
}
