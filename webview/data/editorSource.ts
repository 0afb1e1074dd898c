import type { HostMessage, WebviewRequest } from '../../src/protocol/webviewMessages.ts';
import type { EditorListener, ReportSource, RequestOptions } from './source.ts';

interface PendingRequest extends RequestOptions {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export function connectToEditor(): ReportSource {
  const vscodeApi = acquireVsCodeApi();
  const pendingRequests = new Map<number, PendingRequest>();
  let listener: EditorListener | undefined;
  // Ids start from the current time, so that a reloaded page ignores replies to the previous page's
  // requests.
  let nextId = Date.now() * 1000;

  window.addEventListener('message', ({ data: message }: MessageEvent<HostMessage>) => {
    switch (message.type) {
      case 'changed':
      case 'targetChanged':
        return listener?.[message.type]();
      case 'cursor':
        return listener?.cursor(message.word);
      case 'progress':
        return pendingRequests.get(message.id)?.onProgress?.(message);
      case 'result':
        pendingRequests.get(message.id)?.resolve(message.result);
        return pendingRequests.delete(message.id);
      case 'failure':
        pendingRequests.get(message.id)?.reject(new Error(message.message));
        return pendingRequests.delete(message.id);
    }
  });

  function sendRequest<Result>(
    method: WebviewRequest['method'],
    args: unknown[],
    options: RequestOptions = {},
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      const id = nextId++;
      pendingRequests.set(id, { ...options, resolve, reject });
      vscodeApi.postMessage({ id, method, args });
      options.signal?.addEventListener('abort', () => {
        if (pendingRequests.delete(id)) {
          vscodeApi.postMessage({ cancel: id });
        }
      });
    });
  }

  return {
    editor: {
      getPanelContext: () => sendRequest('getPanelContext', []),
      revealWord: (word) => sendRequest('reveal', [word]),
      revealTranscriptWord: (position) => sendRequest('revealTranscriptWord', [position]),
      getHoverText: (position, detailLevel) => sendRequest('getHoverText', [position, detailLevel]),
      followUtterance: (id) => sendRequest('follow', [id]),
      openBenchmarkCell: (system, testSet) => sendRequest('openBenchmarkCell', [system, testSet]),
      review: (request, action) => sendRequest('review', [request, action]),
      listCorrections: () => sendRequest('listCorrections', []),
      fuseSystems: (systems) => sendRequest('fuse', [systems]),
      runCommand: (command) => sendRequest('run', [command]),
      setListener: (newListener) => void (listener = newListener),
    },
    query: sendRequest,
    save: (fileName, text) => sendRequest('save', [fileName, text]),
    loadState: () => vscodeApi.getState(),
    saveState: (state) => vscodeApi.setState(state),
  };
}
