const { builtinModules } = require('node:module');

/** Each may import only those before it. */
const CORE_DIRECTORIES = [
  'base',
  'kernels',
  'settings',
  'transcript',
  'numeric',
  'audio',
  'formats',
  'text',
  'inputs',
  'alignment',
  'corpus',
  'metrics',
  'learning',
  'evidence',
  'confidence',
  'fusion',
  'diversity',
  'rescoring',
  'benchmark',
  'quality',
  'review',
  'views',
  'session',
];

/** What each layer may import besides itself. */
const LAYERS = {
  'src/assembly': [],
  'src/core': [],
  'src/protocol': ['src/core'],
  'src/node': ['src/protocol', 'src/core'],
  'src/library': ['src/node', 'src/core'],
  'src/cli': ['src/node', 'src/protocol', 'src/core'],
  'src/extension': ['src/node', 'src/protocol', 'src/core'],
  webview: ['src/protocol'],
};

const matchDirectories = (directories) => `^(${directories.join('|')})/`;
const createRule = (name, from, to) => ({ name, severity: 'error', from, to });
const coreDirectories = CORE_DIRECTORIES.map((directory) => `src/core/${directory}`);

const layerRules = Object.entries(LAYERS).map(([layer, allowed]) =>
  createRule(
    `layer-order:${layer}`,
    { path: matchDirectories([layer]) },
    {
      path: matchDirectories(['src', 'webview', 'test', 'scripts']),
      pathNot: matchDirectories([layer, ...allowed]),
    },
  ),
);

const coreRules = coreDirectories.map((directory, index) =>
  createRule(
    `core-order:${directory}`,
    { path: matchDirectories([directory]) },
    { path: '^src/core/', pathNot: matchDirectories(coreDirectories.slice(0, index + 1)) },
  ),
);

module.exports = {
  forbidden: [
    ...layerRules,
    ...coreRules,
    createRule('no-cycles', {}, { circular: true }),
    createRule(
      'directory-is-in-the-layer-order',
      {},
      {
        path: `^src/(?!(assembly|core|protocol|node|library|cli|extension)/)|^src/core/.+/`,
        pathNot: matchDirectories(coreDirectories),
      },
    ),
    createRule(
      'protocol-takes-only-types',
      { path: '^src/protocol/' },
      { path: '^src/core/', dependencyTypesNot: ['type-only'] },
    ),
    createRule(
      'no-node',
      { path: matchDirectories(['src/core', 'src/protocol', 'webview']) },
      { path: `^(node:.*|${builtinModules.join('|')})$` },
    ),
    createRule('no-vscode', { pathNot: '^src/extension/' }, { path: '^vscode$|/@types/vscode/' }),
    createRule('resolvable', {}, { couldNotResolve: true, pathNot: '^vscode$' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
      mainFields: ['module', 'main', 'types'],
    },
  },
};
