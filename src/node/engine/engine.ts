import {
  benchmarkDocument,
  DocumentSession,
  TranscriptCache,
  isTranscriptFile,
  listPendingRequests,
  createQuickQueries,
  createEnsembleQueries,
  getDiscoveryOptions,
} from '../../core/index.ts';
import type { EngineListener, Engine } from '../../protocol/engine.ts';
import type { ReportQueries } from '../../protocol/report.ts';
import { createSessionHost } from '../sessionHost.ts';
import { EditorFileSystem } from './editorFileSystem.ts';
import { JobProgressReporter } from './jobProgressReporter.ts';

export function createEngine(listener: EngineListener): Engine {
  const progress = new JobProgressReporter(listener);
  const unsavedTexts = new Map<string, string>();
  const documents = new Map<string, DocumentSession>();

  const setText: Engine['setText'] = (path, text) => {
    if (text === undefined) {
      unsavedTexts.delete(path);
    } else {
      unsavedTexts.set(path, text);
    }
    documents.forEach((document) => document.handleEdit(path));
  };

  const openDocument = (path: string): DocumentSession => {
    const fileSystem = new EditorFileSystem(unsavedTexts, progress);
    const host = createSessionHost({ progress, transcriptCache: new TranscriptCache() });
    const document = new DocumentSession({ ...host, fileSystem }, path);
    documents.set(path, document);
    return document;
  };

  return {
    query(job, request, method, args) {
      progress.beginJob(job);
      if (method === 'isDecode') {
        return isTranscriptFile(
          new EditorFileSystem(unsavedTexts),
          request.path,
          getDiscoveryOptions(request),
        );
      }
      const document = documents.get(request.path) ?? openDocument(request.path);
      // Some file systems emit no change events, so `getStatus` checks the disk itself.
      const evaluations = document.applyChanges(request, method === 'getStatus');
      const queries = {
        ...createQuickQueries(document, evaluations),
        ...createEnsembleQueries(document.path, evaluations),
        queryReport: (name: keyof ReportQueries, reportArgs: unknown[]) =>
          invokeMethod(evaluations.report, name, reportArgs),
        listPendingRequests: (verifier: string) => {
          const { allSystems } = evaluations;
          const transcripts = allSystems.systems.map(({ transcript }) => transcript);
          return listPendingRequests(allSystems, transcripts, verifier);
        },
        // Other test sets are not watched, so their files are read again for each query.
        getBenchmark(metric: string) {
          const fileSystem = new EditorFileSystem(unsavedTexts, progress);
          const host = { ...createSessionHost({ progress }), fileSystem };
          return benchmarkDocument(host, request, evaluations.documentPlan, metric);
        },
        runCommand: document.runCommand.bind(document),
        writeOutput: document.writeOutput.bind(document),
      };
      return invokeMethod(queries, method, args);
    },
    setText,
    editText(path, edits) {
      let text = unsavedTexts.get(path) ?? '';
      for (const edit of edits) {
        text = text.slice(0, edit.offset) + edit.text + text.slice(edit.offset + edit.length);
      }
      setText(path, text);
    },
    handleFileChanges: (paths) => documents.forEach((document) => document.handleDiskChange(paths)),
    release: (path) => void documents.delete(path),
  };
}

/** Calls the method that a message names. `args` is type-checked at the sender only. */
function invokeMethod<Target>(target: Target, method: keyof Target, args: unknown[]): unknown {
  return (target[method] as (...args: unknown[]) => unknown).apply(target, args);
}
