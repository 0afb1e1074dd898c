/**
 * Tests in a real VS Code. `npm test -- editor` runs both kinds. UI tests
 * (`test/editor/NAME.test.ts`) drive the packaged .vsix in a new profile with Playwright: inside
 * `describeInEditor`, call `openEditor({ directory: copySample(), file })`, use the methods of
 * `Editor` and of `editor.text` (or Playwright's `editor.page`), and call `close` afterwards.
 * Getters return what is on screen now, so wrap assertions on them in `waitUntil`. Extension host
 * tests (`test/editor/host/NAME.test.ts`) are plain mocha files that import `vscode`, not this
 * module. Their workspace folder is a copy of the sample, and `npm test -- editor/host` runs them.
 */
export { createTempDirectory } from '../../../scripts/project.ts';
export { Editor } from './editor.ts';
export { waitUntil } from './waitUntil.ts';
export { openEditor } from './openEditor.ts';
export { copySample } from './sample.ts';
export { describeInEditor } from './testEditor.ts';
