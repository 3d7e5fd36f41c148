import { Alert, Button } from '@mantine/core';
import { Component } from 'react';
import type { ReactNode } from 'react';
import { messageOf } from '../../core/errors';

interface ContainedState {
  failure: string | null;
}

/** Keeps a part's failure from blanking the whole window. React has no hook for this. */
export class Contained extends Component<{ children: ReactNode }, ContainedState> {
  override state: ContainedState = { failure: null };

  static getDerivedStateFromError(error: unknown): ContainedState {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.failure === null) return this.props.children;
    return (
      <Alert color="red" title="This part of the window failed" m="sm">
        <p>{this.state.failure} Your work is not affected.</p>
        <Button variant="default" onClick={() => this.setState({ failure: null })}>
          Try again
        </Button>
      </Alert>
    );
  }
}
