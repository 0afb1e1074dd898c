import type { ComponentChildren, VNode } from 'preact';
import { Button, Spinner } from './controls.tsx';
import { useConnection } from './data/connection.ts';
import type { QueryState } from './data/useQuery.ts';
import { Icon } from './icons.tsx';

export function ErrorMessage({ error }: { readonly error: Error }): VNode {
  const { reload } = useConnection();
  return (
    <div class="failure" role="alert">
      <Icon name="warning" />
      <span>{error.message}</span>
      <Button onClick={reload}>Try Again</Button>
    </div>
  );
}

interface LoadingIndicatorProps {
  readonly task: string;
  readonly query: QueryState<unknown>;
}

/** A placeholder for a section whose query has no result yet. */
export function LoadingIndicator({
  task,
  query: { error, progress },
}: LoadingIndicatorProps): VNode {
  if (error) {
    return <ErrorMessage error={error} />;
  }
  return (
    <p class="waiting" role="status">
      <Spinner />
      {progress?.task ?? task}…
      {progress && <progress aria-label={progress.task} value={progress.done} />}
    </p>
  );
}

/** Names the input that a view requires and, in the panel, shows a button to choose it. */
export function MissingInputNotice({
  input,
  children,
}: {
  input: 'reference' | 'systems';
  children: string;
}): VNode {
  const { source, runAction } = useConnection();
  const command = input === 'reference' ? 'chooseReference' : 'chooseSystems';
  return (
    <p class="needs">
      <span class="quiet">{children}</span>
      {source.editor && (
        <Button onClick={() => runAction(source.editor?.runCommand(command))}>
          {input === 'reference' ? 'Choose Reference' : 'Choose Systems'}
        </Button>
      )}
    </p>
  );
}

export function Warning({ children }: { readonly children: ComponentChildren }): VNode {
  return (
    <p class="caution">
      <Icon name="warning" />
      <span>{children}</span>
    </p>
  );
}
