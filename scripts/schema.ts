// Usage: npm run schema. Writes the JSON schema of misheard.json from the settings' declarations.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import { PROJECT_SCHEMA } from '../src/core/settings/project.ts';
import { ROOT } from './project.ts';

export const SCHEMA_FILE = path.join(ROOT, 'media', 'misheard.schema.json');

export function createProjectJsonSchema(): object {
  // A title only names a flag's value in the usage text.
  const text = JSON.stringify(toJsonSchema(PROJECT_SCHEMA), (key, value: unknown) =>
    key === 'title' ? undefined : value,
  );
  return { title: 'Misheard project', ...(JSON.parse(text) as object) };
}

if (import.meta.main) {
  writeFileSync(SCHEMA_FILE, `${JSON.stringify(createProjectJsonSchema(), null, 2)}\n`);
}
