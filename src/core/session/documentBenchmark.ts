import type { FileSystem } from '../base/fileSystem.ts';
import { describeProblem } from '../base/problem.ts';
import { findCheckpointSeries, type CheckpointSeries } from '../benchmark/checkpointSeries.ts';
import { isReferenceName } from '../inputs/discovery/fileRoles.ts';
import { isInDirectory } from '../inputs/discovery/searchScope.ts';
import type { DocumentPlan, DocumentRequest } from '../inputs/documentSelection.ts';
import { getMetric } from '../metrics/metricRegistry.ts';
import { findProject } from '../settings/project.ts';
import { Benchmark, type BenchmarkResult } from './benchmark.ts';
import type { SessionHost } from './host.ts';

export interface BenchmarkSummary extends Pick<BenchmarkResult, 'testSets' | 'systems'> {
  readonly warnings: readonly string[];
  readonly rateName: string;
  readonly series: readonly CheckpointSeries[];
}

/** Benchmarks the test sets of `misheard.json`, or else the document's set and those beside it. */
export function benchmarkDocument(
  host: SessionHost,
  request: DocumentRequest,
  plan: DocumentPlan,
  metric: string,
): BenchmarkSummary {
  const { fileSystem } = host;
  const project = findProject(fileSystem, fileSystem.getParent(request.path));
  const setDirectory = fileSystem.getParent(plan.reference ?? plan.system);
  // A directory does not tell which of several references to use.
  const usesProject = project?.testSets ?? (plan.references.length > 1 && project?.systems);
  const paths = usesProject ? [] : listAdjacentSets(fileSystem, setDirectory, request);
  const benchmark = new Benchmark(host, { paths, config: project?.path, metric }, request.settings);
  const { testSets, systems, problems, settings } = benchmark.result;
  return {
    testSets,
    systems,
    warnings: problems.map(describeProblem),
    rateName: getMetric(metric).getHeadings(settings).errorRate,
    series: findCheckpointSeries(systems.map(({ name }) => name)),
  };
}

/** Returns `setDirectory` and the directories beside it that hold a reference, within the workspace. */
function listAdjacentSets(
  fileSystem: FileSystem,
  setDirectory: string,
  { workspaceDirectory }: DocumentRequest,
): string[] {
  const parent = fileSystem.getParent(setDirectory);
  const isParentInWorkspace =
    parent !== setDirectory &&
    workspaceDirectory !== undefined &&
    isInDirectory(fileSystem, parent, workspaceDirectory);
  if (!isParentInWorkspace) {
    return [setDirectory];
  }
  const hasReference = (path: string): boolean =>
    fileSystem.listDirectory(path)?.some(({ name }) => isReferenceName(name)) ?? false;
  return (fileSystem.listDirectory(parent) ?? [])
    .map(({ path }) => path)
    .filter((path) => path === setDirectory || hasReference(path));
}
