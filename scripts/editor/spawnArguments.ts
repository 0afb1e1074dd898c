export interface SpawnArguments {
  readonly program: string;
  readonly args: string[];
  readonly shell: boolean;
}

/** Windows runs a `.cmd` file only through a shell, which splits unquoted arguments at spaces. */
export function createSpawnArguments(program: string, args: readonly string[]): SpawnArguments {
  const shell = program.endsWith('.cmd');
  const quote = (text: string): string => (shell ? `"${text}"` : text);
  return { program: quote(program), args: args.map(quote), shell };
}
