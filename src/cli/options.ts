import { InvalidArgumentError, Option, type Command } from 'commander';
import * as v from 'valibot';
import { SETTING_GROUPS, type ExplicitSettings, type SettingGroup } from '../core/index.ts';

/** The flags that several commands share. */
export type CommonFlags = ExplicitSettings & {
  readonly ref?: readonly string[];
  readonly config?: string | false;
  readonly output?: string;
  readonly json?: boolean;
  readonly details?: boolean;
};

const GROUP_HEADINGS: Readonly<Record<SettingGroup, string>> = {
  reading: 'Reading:',
  text: 'Text:',
  alignment: 'Alignment:',
  evidence: 'Evidence:',
  voting: 'Voting:',
  metrics: 'Metrics:',
  statistics: 'Statistics:',
};

/** The groups that decide which words are compared, and how. */
export const SCORING_GROUPS: readonly SettingGroup[] = ['reading', 'text', 'alignment'];

/**
 * Creates a subcommand of `parent` that evaluations systems, with a flag for each setting in `groups`.
 */
export function createAnalysisCommand(
  parent: Command,
  name: string,
  groups: readonly SettingGroup[],
): Command {
  const command = parent
    .command(name)
    .argument(
      '[system...]',
      'a transcript or N-best file, or a directory with a file for each recording',
    )
    .option('-r, --ref <file>', 'the reference: what was said', appendValue);
  return addSettingOptions(addConfigOptions(command), groups);
}

export function addConfigOptions(command: Command): Command {
  return command
    .option('--config <file>', 'instead of the nearest misheard.json')
    .option('--no-config', 'ignore misheard.json');
}

function appendValue(value: string, previous: readonly string[] = []): string[] {
  return [...previous, value];
}

/** Makes it a usage error to repeat a flag that takes one value, in `command` and its subcommands. */
export function rejectRepeatedOptions(command: Command): void {
  for (const option of command.options.filter(({ required }) => required)) {
    let count = 0;
    command.on(`option:${option.name()}`, () => {
      if (++count > 1 && !Array.isArray(command.getOptionValue(option.attributeName()))) {
        command.error(`error: option '${option.flags}' takes one value, and is given twice`);
      }
    });
  }
  command.commands.forEach(rejectRepeatedOptions);
}

export function addSettingOptions(command: Command, groups: readonly SettingGroup[]): Command {
  for (const group of groups) {
    const settings: Record<string, { wrapped: v.GenericSchema }> = SETTING_GROUPS[group];
    for (const [name, { wrapped }] of Object.entries(settings)) {
      for (const option of createSettingOptions(name, wrapped)) {
        command.addOption(option.helpGroup(GROUP_HEADINGS[group]));
      }
    }
  }
  return command;
}

function createSettingOptions(name: string, schema: v.GenericSchema): Option[] {
  const flagName = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const description = v.getDescription(schema);
  if (schema.type === 'boolean') {
    // The negation overrides misheard.json.
    return [new Option(`--${flagName}`, description), new Option(`--no-${flagName}`).hideHelp()];
  }
  const placeholder = v.getTitle(schema);
  const isList = schema.type === 'array';
  const option = new Option(`--${flagName} <${placeholder}${isList ? 's' : ''}>`, description);
  if ('options' in schema) {
    return [option.choices(schema.options as string[])];
  }
  const convertValue = (text: string): string | number =>
    placeholder === 'number' ? Number(text.trim() || NaN) : text;
  const parseArgument = (text: string, previous: unknown = []): unknown => {
    const value = isList
      ? [...(previous as unknown[]), ...text.split(',').map(convertValue)]
      : convertValue(text);
    const { issues } = v.safeParse(schema, value);
    if (issues) {
      throw new InvalidArgumentError(issues[0].message);
    }
    return value;
  };
  return [option.argParser(parseArgument)];
}

export function createJsonOption(): Option {
  return new Option('--json', 'print the result as JSON');
}

export function createResultFileOption(): Option {
  return new Option(
    '-o, --output <file>',
    'write the result to a file: .json, .csv, .tsv, .md, or text',
  );
}

/** The required `-o` of a command whose output's extension picks its format. */
export function createOutputOption(extensions: readonly string[]): Option {
  const description = `where to write it: ${extensions.join(', ')}`;
  return new Option('-o, --output <file>', description).makeOptionMandatory();
}

/** Parses a comma-separated flag that may be repeated. */
export function appendNames(text: string, previousNames: readonly string[] = []): string[] {
  return [...previousNames, ...text.split(',').map((name) => name.trim().toLowerCase())];
}
