import { catchInputError } from '../../base/catchInputError.ts';
import type { FileSystem } from '../../base/fileSystem.ts';
import { InputError, type Problem } from '../../base/problem.ts';
import { readConditions } from '../../formats/conditions.ts';
import { validateText } from '../../formats/fileValidation.ts';
import type { TranscriptCache } from '../loading/transcriptCache.ts';

const SIDECAR_FILE_NAMES = { lexicon: 'lexicon.txt', conditions: 'conditions.tsv' } as const;
type SidecarKind = keyof typeof SIDECAR_FILE_NAMES;

/** Optional files that are used to classify errors. They do not change error counts. */
export interface SidecarFiles {
  readonly settings: Partial<Record<SidecarKind, string>>;
  /** The user did not request these files, so an invalid one gives a warning, not an error. */
  readonly problems: Problem[];
}

/** Searches the siblings of `path` for the sidecar files that `explicitSettings` does not name. */
export function findSidecarFiles(
  fileSystem: FileSystem,
  path: string,
  explicitSettings: SidecarFiles['settings'] & { readonly encoding?: string },
  cache: TranscriptCache,
): SidecarFiles {
  const sidecarFiles: SidecarFiles = { settings: {}, problems: [] };
  for (const kind of Object.keys(SIDECAR_FILE_NAMES) as SidecarKind[]) {
    const sidecarPath = fileSystem.resolve(fileSystem.getParent(path), SIDECAR_FILE_NAMES[kind]);
    if (explicitSettings[kind] !== undefined || !fileSystem.exists(sidecarPath)) {
      continue;
    }
    const error = catchInputError(() => {
      const text = fileSystem.readText(sidecarPath, explicitSettings.encoding);
      if (text.trim() !== '') {
        cache.getOrCompute(sidecarPath, kind, [text], () =>
          kind === 'lexicon'
            ? validateText({ path: sidecarPath, text })
            : void readConditions(fileSystem, sidecarPath, explicitSettings.encoding),
        );
        sidecarFiles.settings[kind] = sidecarPath;
      }
    });
    if (error instanceof InputError) {
      const [problem] = error.problems;
      sidecarFiles.problems.push({
        ...problem,
        severity: 'warning',
        message: `${problem.message} The file is not used.`,
      });
    }
  }
  return sidecarFiles;
}
