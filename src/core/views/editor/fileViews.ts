import type { Position } from '../../base/source.ts';
import { Evaluation } from '../../corpus/evaluation.ts';
import { cachePerOwner, ResultCache } from '../../base/resultCache.ts';
import { FileView, type Side } from './fileView.ts';

const getViewCache = cachePerOwner((_: Evaluation) => new ResultCache());

/** Creates a view of every hypothesis in the systems' transcript files. */
export function createHypothesisViews(evaluation: Evaluation, path: string): FileView[] {
  return evaluation.systems.flatMap((system, systemIndex) => {
    const rankCount = system.transcript.entries.list ? Math.max(1, system.nbest.length) : 1;
    return Array.from(
      { length: rankCount },
      (_, rank) => new FileView(evaluation, path, 'hypothesis', { systemIndex, rank }),
    );
  });
}

/**
 * Returns the views that are marked in a file: the reference, or each of its hypotheses (a table
 * has several).
 */
export function getFileViews(evaluation: Evaluation, path: string, side: Side): FileView[] {
  return getViewCache(evaluation).getOrCompute(`${side} ${path}`, () => {
    const views =
      side === 'reference'
        ? [new FileView(evaluation, path, side)]
        : createHypothesisViews(evaluation, path);
    return views.filter(({ sourceIndex }) => sourceIndex >= 0);
  });
}

/**
 * With the setting `adapt` and a reference, returns the views of a file's hypotheses that have the
 * adapted confidences. They include the utterances that the reference lacks.
 */
export function getAdaptedViews(
  labelled: Evaluation,
  path: string,
  side: Side,
): FileView[] | undefined {
  const corpus = labelled.settings.adapt && side === 'hypothesis' && labelled.corpus;
  if (!(corpus instanceof Evaluation) || corpus === labelled) {
    return undefined;
  }
  return getViewCache(labelled).getOrCompute(`adapted ${path}`, () =>
    getFileViews(corpus, path, side).map(
      ({ hypothesisId }) => new FileView(corpus, path, side, hypothesisId, labelled),
    ),
  );
}

/**
 * Finds the view that has a word at `position`. A reference embedded in a table is not marked, but
 * can be queried.
 */
export function findViewAtPosition(
  evaluation: Evaluation,
  path: string,
  side: Side,
  position: Position,
): FileView | undefined {
  const mayEmbedReference = side === 'hypothesis' && evaluation.reference !== undefined;
  const embeddedReferenceViews = mayEmbedReference
    ? getFileViews(evaluation, path, 'reference')
    : [];
  const views = [...getFileViews(evaluation, path, side), ...embeddedReferenceViews];
  return views.length === 1 ? views[0] : views.find((view) => view.findWord(position));
}
