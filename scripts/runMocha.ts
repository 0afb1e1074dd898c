import settings from '../.mocharc.json' with { type: 'json' };

export interface TestTotals {
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
}

export interface TestSelection {
  readonly files: readonly string[];
  /** Only tests whose titles match. */
  readonly grep?: string;
}

/** Runs mocha in this process, which may be an extension host. */
export async function runMocha({ files, grep }: TestSelection): Promise<TestTotals> {
  const { default: Mocha } = await import('mocha');
  const mocha = new Mocha({ timeout: settings.timeout, grep, forbidOnly: Boolean(process.env.CI) });
  for (const file of files) {
    mocha.addFile(file);
  }
  return new Promise((resolve) => {
    const runner = mocha.run((failed) => {
      resolve({ passed: runner.stats?.passes ?? 0, failed, skipped: runner.stats?.pending ?? 0 });
    });
  });
}
