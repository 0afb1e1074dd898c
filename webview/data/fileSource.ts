import type { QueryName, ReportSource, QueryResult } from './source.ts';

/** Browsers reject history updates at the rate of key repeat, so saving is debounced. */
const SAVE_DELAY_MS = 150;

/** The source of an exported file: the report's data as gzipped JSON in Base64. */
export function readSnapshot(base64: string): ReportSource {
  const snapshotQuery = decompressSnapshot(base64).then((snapshot) =>
    storedReport.openSnapshot(snapshot),
  );
  let timer: number | undefined;
  let latestState = history.state as { readonly view: string } | null;
  return {
    query: async <Name extends QueryName>(name: Name, args: unknown[]) =>
      (await snapshotQuery)(name, args) as QueryResult<Name>,
    save(fileName, text) {
      const link = document.createElement('a');
      link.href = URL.createObjectURL(new Blob([text]));
      link.download = fileName;
      link.click();
      URL.revokeObjectURL(link.href);
      return Promise.resolve();
    },
    loadState: () => history.state as unknown,
    saveState(state) {
      clearTimeout(timer);
      if (latestState && latestState.view !== state.view) {
        history.replaceState(latestState, '');
        history.pushState(state, '');
      } else {
        timer = window.setTimeout(() => history.replaceState(state, ''), SAVE_DELAY_MS);
      }
      latestState = state;
    },
    setHistoryListener(listener) {
      window.addEventListener('popstate', ({ state }) => {
        clearTimeout(timer);
        latestState = state as typeof latestState;
        listener(state);
      });
    },
  };
}

function decompressSnapshot(base64: string): Promise<unknown> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')),
  ).json();
}
