import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const hostGlobals = Object.keys({ ...globals.node, ...globals.browser });

export default defineConfig(
  globalIgnores(['dist', 'out', '.vscode-test', 'src/core/kernels/compiled.js']),
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
  { files: ['**/*.{js,cjs}'], languageOptions: { globals: globals.node } },
  { files: ['**/*.{ts,tsx}'], extends: [typescript.configs.recommended] },
  {
    files: ['{src,webview,scripts}/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }] },
  },
  {
    // Globals need no import, so the import rules cannot keep these out of the core.
    files: ['src/core/**/*.ts'],
    rules: { 'no-restricted-globals': ['error', ...hostGlobals] },
  },
);
