declare module '*.css';

/** VS Code puts this into every webview. It may be called once. */
declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): unknown;
  setState(state: unknown): void;
};

/** The script before this one in an exported file. */
declare const storedReport: {
  openSnapshot(snapshot: unknown): (name: string, args: unknown[]) => unknown;
};
